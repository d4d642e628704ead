//! Row prefix sums of the moments in a visit's window, and their sums along an outline's sides.

use multiversion::multiversion;

use super::Picture;
use super::canvas::Canvas;
use super::layer::{View, blocks_of};
use super::simd::{LANES, dot};
use crate::outline::{Crossing, Point, Rect, SUBPIXELS, for_each_crossing};
use crate::price::{MOMENTS, Sums};
use crate::round::Visit;

/// For each row, the sums of the moments left of each pixel boundary.
#[derive(Default)]
pub(super) struct Table {
    window: Rect,
    /// The column of each row's first cell.
    origin: i32,
    stride: i32,
    cells: Vec<[i32; MOMENTS]>,
}

#[inline(always)]
fn moments(view: &View) -> [[i32; LANES]; MOMENTS] {
    let View { below: b, transmittance: t, residual: r } = *view;
    let tt = t * t;
    [
        (tt * b[0]).to_fixed(),
        (tt * b[1]).to_fixed(),
        (tt * b[2]).to_fixed(),
        tt.to_fixed(),
        (t * r[0]).to_fixed(),
        (t * r[1]).to_fixed(),
        (t * r[2]).to_fixed(),
        (t * dot(&r, &b)).to_fixed(),
        (tt * dot(&b, &b)).to_fixed(),
    ]
}

#[multiversion(targets("x86_64+avx2"))]
pub(super) fn tabulate(table: &mut Table, picture: &Picture, visit: &Visit) {
    let (window, blocks) = (visit.window, blocks_of(visit.window));
    let stride = blocks.len() * LANES + 1;
    (table.window, table.origin, table.stride) =
        (window, (blocks.start * LANES) as i32, stride as i32);
    table.cells.resize(table.cells.len().max(stride * window.height() as usize), [0; MOMENTS]);

    let mut canvas = Canvas::new(picture, window, visit.depth, visit.subject);
    for (row, cells) in (window.top..window.bottom).zip(table.cells.chunks_mut(stride)) {
        let mut sums = [0; MOMENTS];
        cells[0] = sums;
        for (view, cells) in canvas.view(row).iter().zip(cells[1..].as_chunks_mut::<LANES>().0) {
            let moments = moments(view);
            for (lane, cell) in cells.iter_mut().enumerate() {
                for (sum, moment) in sums.iter_mut().zip(&moments) {
                    *sum += moment[lane];
                }
                *cell = sums;
            }
        }
    }
}

impl Table {
    /// One side's part of an outline's sums: by Green's theorem, those of all its sides add up to
    /// the moments inside it.
    #[inline(always)]
    pub(super) fn sum_along(&self, side: [Point; 2]) -> Sums {
        let mut sums = [0; MOMENTS];
        for_each_crossing(
            side,
            self.window,
            #[inline(always)]
            |Crossing { row, x, weight }| {
                let column = x.div_euclid(SUBPIXELS).min(self.window.right - 1);
                let right_weight = weight * (x - column * SUBPIXELS);
                let left_weight = weight * SUBPIXELS - right_weight;
                let cell = ((row - self.window.top) * self.stride + column - self.origin) as usize;
                let [left, right] = &self.cells[cell..cell + 2] else { unreachable!() };
                for moment in 0..MOMENTS {
                    sums[moment] += i64::from(left_weight) * i64::from(left[moment])
                        + i64::from(right_weight) * i64::from(right[moment]);
                }
            },
        );
        sums
    }
}
