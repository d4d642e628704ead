//! A mask, which is a picture if it can be read as one, and else a volume.

use std::path::Path;

use gpuvision_samples::with_samples;

use super::Input;
use crate::error::Result;
use crate::model::{Geometry, Image, Purpose, Request, Selection, Volume};
use crate::raster::{self, SampleType};
use crate::{image, npy, tiff};

/// Stored values, of which some are foreground.
pub struct Mask {
    /// Its samples are indexed `(z, y, x)` in a volume, where a colour is `0xRRGGBB`.
    pub image: Image,
    /// Whether it has more than one slice.
    pub is_volume: bool,
    /// Where the voxels lie.
    pub geometry: Geometry,
}

/// Reads a picture, or anything that [`read`](super::read) does.
pub fn read_mask(path: &Path, selection: Selection) -> Result<Mask> {
    let (input, mut full_scale) = (Input::open(path)?, None);
    if let Input::File(_, source) = &input {
        let (may_be_picture, mut picture) = (selection == Selection::default(), None);
        if npy::is_npy(source)? {
            let array = npy::Array::open(source)?;
            full_scale = Some(array.full_scale);
            let is_picture = may_be_picture && array.picture_dim().is_some();
            picture = is_picture.then(|| image::read_npy(source)).transpose()?;
        } else if tiff::has_magic(&source.stream_from(0, false)?.head(4)?) {
            let (is_picture, bits) = tiff::is_picture_of_bits(source)?;
            full_scale = (bits < 8).then(|| f64::from((1 << bits) - 1));
            picture =
                (may_be_picture && is_picture).then(|| tiff::read_image(source)).transpose()?;
        } else if may_be_picture && !crate::nifti::is_data_file(path) {
            picture = image::decode(source)?;
        }
        if let Some(image) = picture {
            return Ok(Mask { image, is_volume: false, geometry: Geometry::flat() });
        }
    }

    let volume = input.read(Request { selection, purpose: Purpose::Labels })?;
    let Volume { mut samples, geometry, .. } = volume.into_unscaled_labels();
    let (depth, height, width) = samples.dim();
    if depth == 1 {
        samples =
            with_samples!(samples, array => raster::into_raster_order(array, (height, width, 1))?);
    }
    let full_scale = full_scale.unwrap_or(SampleType::of(&samples).full_scale());
    Ok(Mask { image: Image { full_scale, ..Image::new(samples) }, is_volume: depth > 1, geometry })
}
