//! A folder of pictures as one volume.

use std::fs;
use std::path::{Path, PathBuf};

use gpuvision_samples::with_samples;

use crate::error::{Error, Result, invalid};
use crate::model::{Geometry, Request, Unmixed, Volume};
use crate::raster::{self, SampleType};
use crate::source::{self, Source};
use crate::{image, tiff};

const SLICE_EXTENSIONS: [&str; 13] =
    ["png", "jpg", "jpeg", "tif", "tiff", "bmp", "webp", "pnm", "pbm", "pgm", "ppm", "pam", "npy"];

pub(super) fn read(folder: &Path, request: Request) -> Result<Volume> {
    let paths = list_slices(folder)?;
    let path = paths.first().ok_or_else(|| invalid!("the folder has no pictures to stack"))?;
    let source = Source::open(path).map_err(|error| error.in_companion(path))?;
    if is_tiff(&source)?
        && let Some(volume) = tiff::read_set(&source, &paths, request)?
    {
        return Ok(volume);
    }
    let first = read_slice(&source, request).map_err(|error| error.in_companion(path))?;
    let ((_, height, width), (.., channels)) = (first.dim, first.pixels.dim());
    raster::check_points(&[width, height, paths.len()])?;

    let copy_slice = |path: &Path, slot: &mut [u8]| {
        let slice = read_slice(&Source::open(path)?, request)?;
        check_alike(&slice, &first)?;
        with_samples!(&slice.pixels, array => {
            slot.copy_from_slice(bytemuck::cast_slice(&gpuvision_samples::raster_order(array)));
        });
        Ok(())
    };
    let dim = (paths.len(), height * width, channels);
    let pixels = SampleType::of(&first.pixels).stacked(dim, |z, slot| {
        copy_slice(&paths[z], slot).map_err(|error: Error| error.in_companion(&paths[z]))
    })?;
    request.mix(Unmixed { pixels, dim: (paths.len(), height, width), ..first })
}

fn is_tiff(source: &Source) -> Result<bool> {
    Ok(tiff::has_magic(&source.stream_from(0, false)?.head(4)?))
}

fn read_slice(source: &Source, request: Request) -> Result<Unmixed> {
    if is_tiff(source)? {
        return tiff::read_slice(source, request);
    }
    request.slice_of(image::read_from(source)?, Geometry::from_spacing([1.0; 3]))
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
pub(super) fn list_slices(folder: &Path) -> Result<Vec<PathBuf>> {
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
