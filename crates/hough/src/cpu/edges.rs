//! Thin edges with sub-pixel positions (Canny's ridges, with Devernay's correction).

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::gradients::{Gradient, RowFilter};
use super::shrink::Planes;
use crate::noise::BIN_SHIFT;
use crate::pyramid::Size;

const STRIP_ROWS: usize = 32;

/// What 1 is stored as in [`Edge::normal`].
const UNIT: f32 = 127.0;

/// What crosses one pixel.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Edge {
    /// Towards the brighter side.
    pub(super) normal: [i8; 2],
    /// From the pixel's centre to the edge, in 1/256 pixel along the normal's longer axis.
    offset: i8,
    /// 1 at the threshold, and 8 more for each doubling of the power; 0 if there is no edge.
    pub(super) strength: u8,
}

impl Edge {
    fn is_upright(self) -> bool {
        self.normal[0].abs() >= self.normal[1].abs()
    }

    /// From the pixel's centre to the edge, in 1/256 pixel.
    pub(super) fn shift(self) -> [i32; 2] {
        if self.is_upright() { [self.offset.into(), 0] } else { [0, self.offset.into()] }
    }

    /// From `origin` to the edge, if it is that of pixel `(x, y)`.
    pub(super) fn seen_from(self, origin: [f32; 2], x: i32, y: i32) -> [f32; 2] {
        let [dx, dy] = self.shift().map(|shift| shift as f32 * (1.0 / 256.0));
        [(x as f32 - origin[0]) + dx, (y as f32 - origin[1]) + dy]
    }

    pub(super) fn unit_normal(self) -> [f32; 2] {
        self.normal.map(|part| f32::from(part) * (1.0 / UNIT))
    }
}

/// The edges of one level.
pub(crate) struct EdgeMap {
    pub(super) size: Size,
    edges: Vec<Edge>,
    /// A bit for each pixel that has an edge, in whole words a row.
    present: Vec<u64>,
}

impl EdgeMap {
    pub(super) fn get(&self, x: i32, y: i32) -> Option<Edge> {
        let inside = (x as u32) < self.size.width && (y as u32) < self.size.height;
        let edge = inside.then(|| self.edges[y as usize * self.size.width as usize + x as usize]);
        edge.filter(|edge| edge.strength > 0)
    }

    /// Visits the edges in a rectangle, which may leave the level.
    pub(super) fn visit(&self, xs: Range<i32>, ys: Range<i32>, mut visit: impl FnMut(i32, i32, Edge)) {
        let clip = |range: Range<i32>, side: u32| {
            range.start.max(0) as usize..range.end.clamp(0, side as i32) as usize
        };
        let (xs, width) = (clip(xs, self.size.width), self.size.width as usize);
        for y in clip(ys, self.size.height) {
            for word in xs.start / 64..xs.end.div_ceil(64) {
                let mut bits = self.present[y * width.div_ceil(64) + word];
                bits &= u64::MAX << xs.start.saturating_sub(64 * word);
                bits &= u64::MAX >> (64 * word + 64).saturating_sub(xs.end);
                while bits != 0 {
                    let x = 64 * word + bits.trailing_zeros() as usize;
                    visit(x as i32, y as i32, self.edges[y * width + x]);
                    bits &= bits - 1;
                }
            }
        }
    }
}

pub(super) fn edges(planes: &Planes, threshold: f32) -> EdgeMap {
    let size = planes.size;
    let (width, height) = (size.width as usize, size.height as usize);
    let words = width.div_ceil(64);
    let (mut edges, mut present) = (bytemuck::zeroed_vec(size.pixels()), vec![0; words * height]);

    let strips =
        edges.par_chunks_mut(STRIP_ROWS * width).zip(present.par_chunks_mut(STRIP_ROWS * words));
    strips.enumerate().for_each(|(strip, (edges, present))| {
        let top = strip * STRIP_ROWS;
        let rows = top.max(1)..(top + STRIP_ROWS).min(height - 1);
        let (mut filter, mut powers) = (RowFilter::new(planes), [(); 3].map(|()| vec![0.0; width]));
        let mut is_ridge = vec![0; 64 * words];
        filter.powers(rows.start - 1, &mut powers[1]);
        filter.powers(rows.start, &mut powers[2]);
        for y in rows {
            powers.rotate_left(1);
            filter.powers(y + 1, &mut powers[2]);
            mark_ridges(&powers, threshold, &mut is_ridge);
            for x in marked(&is_ridge) {
                let [above, row, below] = &powers;
                let profiles = [[row[x - 1], row[x], row[x + 1]], [above[x], row[x], below[x]]];
                if let Some(edge) = locate(&Gradient::at(planes, x, y), profiles, threshold) {
                    edges[(y - top) * width + x] = edge;
                    present[(y - top) * words + x / 64] |= 1 << (x % 64);
                }
            }
        }
    });
    EdgeMap { size, edges, present }
}

fn is_peak([before, power, after]: [f32; 3]) -> bool {
    (power > before) & (power >= after)
}

/// Marks with 1 the strong pixels of the middle row that are a peak along either axis.
fn mark_ridges([above, row, below]: &[Vec<f32>; 3], threshold: f32, marks: &mut [u8]) {
    let neighbours = row.windows(3).zip(&above[1..]).zip(&below[1..]);
    for (mark, ((row, &above), &below)) in marks[1..].iter_mut().zip(neighbours) {
        let peaks = is_peak([row[0], row[1], row[2]]) | is_peak([above, row[1], below]);
        *mark = u8::from(peaks & (row[1] >= threshold));
    }
}

/// The places of the bytes that are 1, eight at a time since few are.
fn marked(marks: &[u8]) -> impl Iterator<Item = usize> {
    marks.as_chunks::<8>().0.iter().enumerate().flat_map(|(chunk, &bytes)| {
        let nonzero = |bits: u64| (bits != 0).then_some(bits);
        std::iter::successors(nonzero(u64::from_le_bytes(bytes)), move |bits| nonzero(bits & (bits - 1)))
            .map(move |bits| 8 * chunk + bits.trailing_zeros() as usize / 8)
    })
}

/// The edge of a pixel, given the powers through it along x and along y.
fn locate(gradient: &Gradient, profiles: [[f32; 3]; 2], threshold: f32) -> Option<Edge> {
    let round = |value: f32| (value + 0.5_f32.copysign(value)) as i8;
    let normal = gradient.normal();
    let edge = Edge { normal: normal.map(|part| round(part * UNIT)), offset: 0, strength: 0 };
    let profile = profiles[usize::from(!edge.is_upright())];
    let [before, peak, after] = profile.map(f32::sqrt);
    let offset = 0.5 * (after - before) / ((peak - before) + (peak - after));
    let bins = (profile[1].to_bits() - threshold.to_bits()) >> BIN_SHIFT;
    (is_peak(profile) && (offset + normal[0] + peak).is_finite()).then(|| Edge {
        offset: round((offset * 256.0).clamp(-UNIT, UNIT)),
        strength: (bins + 1).min(255) as u8,
        ..edge
    })
}
