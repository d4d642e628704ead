//! Netpbm's PBM, PGM, PPM and PAM.

use gpuvision_samples::Samples;
use image::codecs::pnm::PnmDecoder;

use super::{Image, decoder};
use crate::error::Result;

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let pnm = PnmDecoder::new(bytes);
    let white = pnm.as_ref().map_or(1.0, |pnm| pnm.header().maximal_sample().into());
    let mut image = decoder::run("PNM", pnm, 8 * bytes.len() as u64)?;
    // The decoder stretches the values over their type's range, which rounding undoes exactly.
    if white < image.full_scale {
        let shrink = white / image.full_scale;
        let stored = |value: f64| (value * shrink).round();
        match &mut image.samples {
            Samples::U8(array) => array.mapv_inplace(|value| stored(value.into()) as u8),
            Samples::U16(array) => array.mapv_inplace(|value| stored(value.into()) as u16),
            _ => unreachable!("PNM has 8 or 16 bits"),
        }
    }
    Ok(Image { full_scale: white, ..image })
}
