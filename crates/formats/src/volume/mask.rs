//! A mask, which is a picture if it can be read as one, and else a volume.

use std::path::Path;

use gpuvision_samples::{Samples, with_samples};

use super::{Input, folder};
use crate::error::Result;
use crate::model::{Geometry, Image, Purpose, Request, Selection, Volume};
use crate::raster::{self, SampleType};
use crate::{image, nifti, npy, tiff};

/// Stored values, of which some are foreground.
pub struct Mask {
    /// Its samples are indexed `(z, y, x)` in a volume, where a colour is `0xRRGGBB`.
    pub image: Image,
    /// Whether it has more than one slice.
    pub is_volume: bool,
    /// Whether its samples stand for colours in that way, and so have no order.
    pub has_colour_codes: bool,
    /// Where the voxels lie.
    pub geometry: Geometry,
}

/// Reads a picture, or anything that [`read`](super::read) does.
pub fn read_mask(path: &Path, selection: Selection) -> Result<Mask> {
    let (input, may_be_picture) = (Input::open(path)?, selection == Selection::default());
    let picture =
        |image, geometry| Ok(Mask { image, is_volume: false, has_colour_codes: false, geometry });
    // White, where a file has other bits than its samples' type.
    let full_scale = match &input {
        Input::Folder(path) => {
            let first = folder::list_slices(path)?.first().and_then(|path| image::read(path).ok());
            first.map(|slice| slice.full_scale)
        }
        Input::File(_, source) if npy::is_npy(source)? => match npy::Array::open(source)? {
            array if may_be_picture && array.picture_dim().is_some() => {
                return picture(image::read_npy(source)?, Geometry::flat());
            }
            array => Some(array.full_scale),
        },
        Input::File(_, source) if tiff::has_magic(&source.stream_from(0, false)?.head(4)?) => {
            match tiff::glance(source)? {
                seen if may_be_picture && seen.is_picture => {
                    return picture(tiff::read_image(source)?, seen.geometry);
                }
                seen => (seen.bits <= 8).then(|| f64::from((1 << seen.bits) - 1)),
            }
        }
        Input::File(_, source) if may_be_picture && !nifti::is_data_file(path) => {
            match image::decode(source)? {
                Some(image) => return picture(image, Geometry::flat()),
                None => None,
            }
        }
        Input::File(..) => None,
    };

    let volume = input.read(Request { selection, purpose: Purpose::Labels })?;
    let full_scale = full_scale.filter(|_| volume.scale.is_none());
    let Volume { mut samples, geometry, .. } = volume.into_unscaled_labels();
    let (depth, height, width) = samples.dim();
    if depth == 1 {
        samples =
            with_samples!(samples, array => raster::into_raster_order(array, (height, width, 1))?);
    }
    let of_type = SampleType::of(&samples).full_scale();
    let has_colour_codes = full_scale == Some(255.0) && matches!(samples, Samples::U32(_));
    let image = Image {
        full_scale: full_scale.map_or(of_type, |white| white.min(of_type)),
        ..Image::new(samples)
    };
    Ok(Mask { image, is_volume: depth > 1, has_colour_codes, geometry })
}
