//! What a folder holds: a Zarr, or pictures as the slices of a volume or as frames.

use std::fs;
use std::path::{Path, PathBuf};

use crate::content::{Content, read_picture};
use crate::error::{Error, Result, invalid};
use crate::model::{Axis, Geometry, Part, Request, Unmixed};
use crate::raster::SampleType;
use crate::source::{self, Source};
use crate::tiff;
use crate::zarr::{Store, is_zarr};

const SLICE_EXTENSIONS: [&str; 13] =
    ["png", "jpg", "jpeg", "tif", "tiff", "bmp", "webp", "pnm", "pbm", "pgm", "ppm", "pam", "npy"];

pub(crate) enum Folder {
    /// A Zarr, or the files of one OME-TIFF.
    Whole(Content),
    Slices(Vec<PathBuf>),
    Frames(Vec<PathBuf>),
}

impl Folder {
    pub(crate) fn open(folder: &Path, request: Request) -> Result<Self> {
        if is_zarr(folder) {
            return Ok(Self::Whole(Content::Store(Store::open(folder, request)?.into())));
        }
        let paths = list_slices(folder)?;
        let path = paths.first().ok_or_else(|| no_pictures(folder))?;
        request.level(1)?;
        let source = Source::open(path).map_err(|error| error.in_companion(path))?;
        if is_tiff(&source)?
            && let Some(set) = tiff::open_set(&source, &paths, request)?
        {
            return Ok(Self::Whole(set.into()));
        }
        let axis = match request.selection.axes.as_deref() {
            Some([axis @ (Axis::Frame | Axis::Z), Axis::Y, Axis::X, ..]) => *axis,
            Some(_) if !request.is_beside_another() => {
                return Err(invalid!("a folder's --axes are tyx or zyx"));
            }
            _ => request.unnamed_axis(),
        };
        Ok(if axis == Axis::Frame { Self::Frames(paths) } else { Self::Slices(paths) })
    }
}

fn no_pictures(folder: &Path) -> Error {
    let mut members = fs::read_dir(folder).into_iter().flatten().flatten();
    if members.any(|member| is_zarr(&member.path())) {
        let all = folder.join("*.zarr");
        invalid!("the folder holds Zarr stores: name them, as in {}", all.display())
    } else if source::extension(folder).is_some_and(|extension| extension == "zarr") {
        invalid!("the folder has no zarr.json, .zarray or .zgroup, and no pictures to stack")
    } else {
        invalid!("the folder has no pictures to stack")
    }
}

pub(crate) fn read_slices(paths: &[PathBuf], mut request: Request) -> Result<Unmixed> {
    request.selection.axes = None;
    let roi = request.selection.roi.take();
    let first = read_slice(&paths[0], request).map_err(|error| error.in_companion(&paths[0]))?;
    let part = Part::new((paths.len(), first.dim.1, first.dim.2), roi)?;
    let pixels = part.of_slices(&first.pixels, |z| {
        let slice = read_slice(&paths[z], request);
        let alike = slice.and_then(|slice| check_alike(&slice, &first).map(|()| slice.pixels));
        alike.map_err(|error| error.in_companion(&paths[z]))
    })?;
    Ok(Unmixed { scale: first.scale, ..part.holding(pixels, first.geometry) })
}

fn is_tiff(source: &Source) -> Result<bool> {
    Ok(tiff::has_magic(&source.stream_from(0, false)?.head(4)?))
}

fn read_slice(path: &Path, request: Request) -> Result<Unmixed> {
    let source = Source::open(path)?;
    if is_tiff(&source)? {
        return tiff::read_slice(&source, request);
    }
    request.frame(1)?;
    request.slice_of(read_picture(path)?, Geometry::from_spacing([1.0; 3]))
}

fn check_alike(slice: &Unmixed, first: &Unmixed) -> Result<()> {
    let (found, expected) = (describe(slice), describe(first));
    if found != expected {
        return Err(invalid!("it is {found}, but the first slice is {expected}"));
    }
    if slice.scale != first.scale {
        return Err(invalid!("its values have another calibration than the first slice's"));
    }
    if slice.geometry.has_other_pixels_than(&first.geometry) {
        return Err(invalid!("its pixels have another size than the first slice's"));
    }
    Ok(())
}

/// Whether a file of this name in a folder would be read as one of its slices.
pub fn is_slice_name(path: &Path) -> bool {
    source::extension(path).is_some_and(|extension| SLICE_EXTENSIONS.contains(&extension.as_str()))
}

/// The pictures in natural order. Hidden files, such as macOS's `._slice1.tif`, are not pictures.
pub(crate) fn list_slices(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut slices = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, path) = (entry.file_name().to_string_lossy().to_lowercase(), entry.path());
        let extension = source::extension(&path).unwrap_or_default();
        if !name.starts_with('.') && SLICE_EXTENSIONS.contains(&&*extension) && !path.is_dir() {
            slices.push((without_leading_zeros(&name), path));
        }
    }
    slices.sort_by(|a, b| natord::compare(&a.0, &b.0).then_with(|| a.1.cmp(&b.1)));
    Ok(slices.into_iter().map(|(_, path)| path).collect())
}

/// `natord` reads digits after a zero as a fraction, which would put `010` before `9`.
fn without_leading_zeros(name: &str) -> String {
    let mut plain = String::new();
    let mut characters = name.chars().peekable();
    while let Some(character) = characters.next() {
        let leads = character == '0' && !plain.ends_with(|last: char| last.is_ascii_digit());
        if !(leads && characters.peek().is_some_and(char::is_ascii_digit)) {
            plain.push(character);
        }
    }
    plain
}

fn describe(slice: &Unmixed) -> String {
    let ((_, height, width), (.., channels)) = (slice.dim, slice.pixels.dim());
    format!("{width} x {height} with {channels} x {} a pixel", SampleType::of(&slice.pixels))
}
