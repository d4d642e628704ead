//! Which way up a picture is stored.

use image::metadata::Orientation;

/// What marks EXIF in a JPEG. Converters carry it over into WebP and PNG, where it does not belong.
const JPEG_PREFIX: &[u8] = b"Exif\0\0";

pub(super) fn orientation(exif: Option<&[u8]>) -> Orientation {
    exif.and_then(|exif| {
        Orientation::from_exif_chunk(exif.strip_prefix(JPEG_PREFIX).unwrap_or(exif))
    })
    .unwrap_or(Orientation::NoTransforms)
}
