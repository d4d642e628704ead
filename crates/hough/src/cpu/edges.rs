//! Thin edges with sub-pixel positions (Canny's ridges, with Devernay's correction).

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;

use super::gradients::{Gradient, RowFilter};
use super::shrink::{Level, Planes, STRIP_ROWS};
use crate::constants::{BIN_SHIFT, SHARPNESS, UNIT};
use crate::edge::Edge;
use crate::noise::Threshold;
use crate::pyramid::Size;

/// The edges of one level.
pub(crate) struct EdgeMap {
    pub(super) size: Size,
    pub(super) leeway: f32,
    rows: Vec<Row>,
}

/// The edges of a row from left to right, and where they lie.
#[derive(Clone)]
struct Row {
    edges: Vec<Edge>,
    words: Vec<Word>,
}

/// 32 pixels of a row.
#[derive(Clone, Copy, Default)]
struct Word {
    /// A bit for each one that has an edge.
    present: u32,
    /// The index of the first of those edges.
    first: u32,
}

impl Word {
    /// The index of the first edge at or after this bit.
    fn index(self, bit: usize) -> usize {
        (self.first + (self.present & !(u32::MAX << bit)).count_ones()) as usize
    }
}

impl Row {
    fn empty(size: Size) -> Self {
        Self { edges: Vec::new(), words: vec![Word::default(); size.width.div_ceil(32) as usize] }
    }

    fn push(&mut self, x: usize, edge: Edge) {
        let word = &mut self.words[x / 32];
        word.first = self.edges.len() as u32 - word.present.count_ones();
        word.present |= 1 << (x % 32);
        self.edges.push(edge);
    }
}

impl EdgeMap {
    pub(super) fn count(&self) -> usize {
        self.rows.iter().map(|row| row.edges.len()).sum()
    }

    /// A bit for each of `count` pixels from `(x, y)` rightwards, set if it has an edge.
    #[inline]
    pub(super) fn along_row(&self, x: i32, y: i32, count: i32) -> u32 {
        let pair =
            u64::from(self.present(x >> 5, y)) | u64::from(self.present((x >> 5) + 1, y)) << 32;
        (pair >> (x & 31)) as u32 & !(u32::MAX << count)
    }

    /// The same downwards.
    #[inline]
    pub(super) fn along_column(&self, x: i32, y: i32, count: i32) -> u32 {
        (0..count).map(|step| (self.present(x >> 5, y + step) >> (x & 31) & 1) << step).sum()
    }

    /// There is no edge outside the level.
    #[inline]
    fn present(&self, word: i32, y: i32) -> u32 {
        let word = self.rows.get(y as usize).and_then(|row| row.words.get(word as usize));
        word.map_or(0, |word| word.present)
    }

    /// The edge of a pixel that has one.
    #[inline]
    pub(super) fn get(&self, x: i32, y: i32) -> Edge {
        let row = &self.rows[y as usize];
        row.edges[row.words[x as usize / 32].index(x as usize % 32)]
    }

    /// Visits the edges in a rectangle, which may leave the level.
    #[inline(always)]
    pub(super) fn visit(
        &self,
        xs: Range<i32>,
        ys: Range<i32>,
        mut visit: impl FnMut(i32, i32, Edge),
    ) {
        let clip = |range: Range<i32>, side: u32| {
            range.start.max(0) as usize..range.end.clamp(0, side as i32) as usize
        };
        let xs = clip(xs, self.size.width);
        for y in clip(ys, self.size.height) {
            let row = &self.rows[y];
            for left in (xs.start & !31..xs.end).step_by(32) {
                let (word, skipped) = (row.words[left / 32], xs.start.saturating_sub(left));
                let mut bits = word.present & u32::MAX << skipped;
                bits &= u32::MAX >> (left + 32).saturating_sub(xs.end);
                let mut index = word.index(skipped);
                while bits != 0 {
                    visit(left as i32 + bits.trailing_zeros() as i32, y as i32, row.edges[index]);
                    (bits, index) = (bits & (bits - 1), index + 1);
                }
            }
        }
    }
}

pub(super) fn edges(level: &Level, Threshold { power, leeway }: Threshold) -> EdgeMap {
    let size = level.size();
    let mut rows = vec![Row::empty(size); size.height as usize];
    // The outermost pixels have no neighbours to be a ridge between.
    let strips = rows[1..size.height as usize - 1].par_chunks_mut(STRIP_ROWS).enumerate();
    strips.for_each(|(strip, rows)| {
        let top = 1 + strip * STRIP_ROWS;
        find_edges(&level.around(top - 1..top + rows.len() + 1), top, power, rows);
    });
    EdgeMap { size, leeway, rows }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn find_edges(planes: &Planes, top: usize, threshold: f32, rows: &mut [Row]) {
    let width = planes.size.width as usize;
    let (mut filter, mut powers) = (RowFilter::new(planes), [(); 3].map(|()| vec![0.0; width]));
    let mut is_ridge = vec![0; width.next_multiple_of(8)];
    filter.powers(top - 1, &mut powers[1]);
    filter.powers(top, &mut powers[2]);
    for (y, found) in (top..).zip(rows) {
        powers.rotate_left(1);
        filter.powers(y + 1, &mut powers[2]);
        mark_ridges(&powers, threshold, &mut is_ridge);
        let [above, row, below] = &powers;
        let channels: Vec<_> = (0..planes.channels).map(|it| planes.rows_around(it, y)).collect();
        for x in marked(&is_ridge) {
            let profiles = [[row[x - 1], row[x], row[x + 1]], [above[x], row[x], below[x]]];
            if let Some(edge) = locate(&Gradient::at(&channels, x), profiles, threshold) {
                found.push(x, edge);
            }
        }
    }
}

fn is_peak([before, power, after]: [f32; 3]) -> bool {
    (power > before) & (power >= after)
}

/// Marks with 1 the strong pixels of the middle row that are a peak along either axis.
#[inline(always)]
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
        std::iter::successors(nonzero(u64::from_le_bytes(bytes)), move |bits| {
            nonzero(bits & (bits - 1))
        })
        .map(move |bits| 8 * chunk + bits.trailing_zeros() as usize / 8)
    })
}

/// The edge of a pixel, given the powers through it along x and along y.
#[inline(always)]
fn locate(gradient: &Gradient, profiles: [[f32; 3]; 2], threshold: f32) -> Option<Edge> {
    let round = |value: f32| (value + 0.5_f32.copysign(value)) as i8;
    let normal = gradient.normal();
    let along = usize::from(normal[0].abs() < normal[1].abs());
    let mut edge = Edge { normal: normal.map(|part| round(part * UNIT)), offset: 0, strength: 0 };
    // Rounding must not hide which axis is the longer.
    if edge.normal[0].abs() == edge.normal[1].abs() {
        edge.normal[1 - along] -= edge.normal[1 - along].signum();
    }
    let profile = profiles[along];
    let [before, peak, after] = profile.map(f32::sqrt);
    let relief = (peak - before) + (peak - after);
    let offset = 0.5 * (after - before) / relief;
    // A slanted ridge looks broader along an axis.
    let slant = normal[along] * normal[along];
    let bins = (profile[1].to_bits() - threshold.to_bits()) >> BIN_SHIFT;
    (is_peak(profile)
        && relief >= SHARPNESS * peak * slant
        && (offset + normal[0] + peak).is_finite())
    .then(|| Edge {
        offset: round((offset * 256.0).clamp(-UNIT, UNIT)),
        strength: (bins + 1).min(255) as u8,
        ..edge
    })
}
