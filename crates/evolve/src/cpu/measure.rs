//! The error of the whole picture.

use bytemuck::Zeroable;
use multiversion::multiversion;
use rayon::prelude::*;

use super::Picture;
use super::canvas::Canvas;
use super::layer::View;
use super::simd::{LANES, dot};
use crate::outline::Rect;
use crate::steps::Totals;

const STRIP_ROWS: i32 = 16;

pub(super) fn measure(picture: &mut Picture) -> Totals {
    let frame = picture.scene.frame;
    let mut errors = std::mem::take(&mut picture.errors);
    let strips = errors.par_chunks_mut((STRIP_ROWS * frame.right) as usize).enumerate();
    let sums = strips.map(|(strip, errors)| {
        let top = strip as i32 * STRIP_ROWS;
        let window = Rect { top, bottom: top + STRIP_ROWS, ..frame };
        measure_strip(picture, window, errors)
    });
    let sums =
        sums.reduce(Zeroable::zeroed, |a, b| std::array::from_fn(|index| a[index] + b[index]));
    picture.errors = errors;
    bytemuck::cast(sums)
}

/// The fields of [`Totals`], in order.
#[multiversion(targets("x86_64+avx2"))]
fn measure_strip(picture: &Picture, window: Rect, errors: &mut [i32]) -> [i64; 5] {
    let (mut canvas, mut sums) = (Canvas::new(picture, window, 0, u32::MAX), [0; 5]);
    for (row, errors) in (window.top..).zip(errors.chunks_mut(window.right as usize)) {
        for (view, errors) in canvas.view(row).iter().zip(errors.chunks_mut(LANES)) {
            let View { transmittance: t, residual: r, .. } = *view;
            let terms = [dot(&r, &r), t * t, t * r[0], t * r[1], t * r[2]];
            errors.copy_from_slice(&terms[0].to_fixed()[..errors.len()]);
            for (sum, term) in sums.iter_mut().zip(terms) {
                *sum += i64::from(term.to_fixed()[..errors.len()].iter().sum::<i32>());
            }
        }
    }
    sums
}
