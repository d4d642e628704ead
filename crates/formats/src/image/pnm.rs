//! Netpbm's PBM, PGM, PPM and PAM.

use gpuvision_samples::Samples;
use image::codecs::pnm::PnmDecoder;

use super::decoder;
use crate::error::{Result, invalid};
use crate::model::Image;

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let pnm = PnmDecoder::new(bytes);
    let pam = pnm.as_ref().ok().and_then(|pnm| pnm.header().as_arbitrary());
    if pam.is_some_and(|pam| pam.depth > 2 && pam.tupltype.is_none()) {
        return Err(invalid!(
            "a colour PAM with no TUPLTYPE may be RGB or, from OpenCV, BGR: save it as PPM or PNG"
        ));
    }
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
