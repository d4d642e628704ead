//! Fills in the scattered NaNs and infinities that a sensor's dead pixels leave.
//!
//! Shrinking spreads them, so a few in a thousand would blank the levels that find large circles.

use gpuvision_samples::{CowSamples, Sample};
use ndarray::{ArrayRef3, s};

/// The picture with each such sample replaced by the mean of its finite neighbours, if most are.
pub(super) fn filled(picture: CowSamples) -> CowSamples {
    let mended = match &picture {
        CowSamples::F32(array) => fill(array, |mean| mean as f32),
        CowSamples::F64(array) => fill(array, |mean| mean),
        _ => None,
    };
    mended.unwrap_or(picture)
}

fn fill<'a, T: Sample>(picture: &ArrayRef3<T>, stored: fn(f64) -> T) -> Option<CowSamples<'a>> {
    let is_dead = |sample: &T| !sample.to_f64().is_finite();
    let mut filled =
        picture.fold(false, |any, sample| any | is_dead(sample)).then(|| picture.to_owned())?;
    let (height, width, _) = picture.dim();
    let around = |at: usize, size: usize| at.saturating_sub(1)..(at + 2).min(size);
    for ((y, x, channel), sample) in filled.indexed_iter_mut().filter(|(_, sample)| is_dead(sample))
    {
        let window = picture.slice(s![around(y, height), around(x, width), channel]);
        let live = || window.iter().filter(|sample| !is_dead(sample));
        if 2 * live().count() > window.len() {
            *sample =
                stored(live().map(|sample| sample.to_f64()).sum::<f64>() / live().count() as f64);
        }
    }
    Some(filled.into())
}
