//! A folder of pictures as one volume.

use std::fs;
use std::path::{Path, PathBuf};

use gpuvision_samples::{Samples, with_samples};
use rayon::prelude::*;

use crate::error::{Result, invalid};
use crate::image;
use crate::model::{Request, Volume};
use crate::raster::{self, SampleType};
use crate::source::{self, Source};
use crate::tiff::Calibration;

const SLICE_EXTENSIONS: [&str; 13] =
    ["png", "jpg", "jpeg", "tif", "tiff", "bmp", "webp", "pnm", "pbm", "pgm", "ppm", "pam", "npy"];

pub(super) fn read(folder: &Path, request: Request) -> Result<Volume> {
    request.frame(1)?;
    let slices = list_slices(folder)?;
    let first = slices.first().ok_or_else(|| invalid!("the folder has no pictures to stack"))?;
    let Calibration { geometry, scale, palette_is_colour } = Source::open(first)
        .and_then(|source| Calibration::read(&source))
        .map_err(|error| error.in_companion(first))?;
    let wants_colours = palette_is_colour && !request.labels;
    let pixels = |path: &Path| -> Result<Samples> {
        let picture = image::read(path).map_err(|error| error.in_companion(path))?;
        Ok(if wants_colours { picture.into_colours() } else { picture }.samples)
    };
    let model = pixels(first)?;
    let (height, width, channels) = model.dim();
    raster::check_points(&[width, height, slices.len()])?;

    let stacked = SampleType::of(&model).filled((slices.len(), height * width, channels), |all| {
        let copy_slice = |(slot, path): (&mut [u8], &PathBuf)| {
            let slice = pixels(path)?;
            let (found, expected) = (describe(&slice), describe(&model));
            if found != expected {
                let error = invalid!("it is {found}, but the first slice is {expected}");
                return Err(error.in_companion(path));
            }
            with_samples!(&slice, array => {
                slot.copy_from_slice(bytemuck::cast_slice(&gpuvision_samples::raster_order(array)));
            });
            Ok(())
        };
        let slots = all.par_chunks_mut(all.len() / slices.len());
        slots.zip(&slices).map(copy_slice).find_first(Result::is_err).unwrap_or(Ok(()))
    })?;
    let samples = request.one_channel(stacked, true, (slices.len(), height, width))?;
    Ok(Volume { samples, scale, geometry })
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

fn describe(pixels: &Samples) -> String {
    let (height, width, channels) = pixels.dim();
    format!("{width} x {height} with {channels} x {} a pixel", SampleType::of(pixels))
}
