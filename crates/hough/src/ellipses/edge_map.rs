//! The edges of one level, numbered in raster order and found by their pixels.

use bytemuck::Zeroable;
use rayon::prelude::*;

use crate::edge::Edge;
use crate::listing::{Listed, Listing};
use crate::pyramid::Size;

/// An edge and its pixel.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Point {
    pub(super) pixel: [i32; 2],
    pub(super) edge: Edge,
}

impl Point {
    pub(super) fn place(&self) -> [f32; 2] {
        self.edge.seen_from([0.0; 2], self.pixel[0], self.pixel[1])
    }

    pub(super) fn normal(&self) -> [f32; 2] {
        self.edge.unit_normal()
    }
}

pub(super) struct EdgeMap {
    pub(super) size: Size,
    pub(super) points: Vec<Point>,
    /// A bit for each pixel, set if it has an edge. Each row starts a word.
    present: Vec<u64>,
    /// For each word, the number of its first edge.
    firsts: Vec<u32>,
    words_a_row: usize,
}

impl EdgeMap {
    /// The level whose top row has this number in the listing.
    pub(super) fn new<'a>(listing: &'a Listing, top: usize, size: Size) -> Self {
        let words_a_row = size.width.div_ceil(64) as usize;
        let mut present = vec![0; words_a_row * size.height as usize];
        let rows = (top..top + size.height as usize).map(|row| listing.row(row));
        let mut firsts = vec![0; present.len()];
        let mut points = vec![Point::zeroed(); rows.clone().map(<[_]>::len).sum()];

        let (mut rest, mut count) = (&mut points[..], 0);
        let share_out = |row: &'a [Listed]| {
            count += row.len();
            (row, count - row.len(), rest.split_off_mut(..row.len()).expect("they were counted"))
        };
        let rows = rows.map(share_out).collect::<Vec<_>>().into_par_iter().enumerate();
        let words = present.par_chunks_mut(words_a_row).zip(firsts.par_chunks_mut(words_a_row));
        rows.zip(words).with_min_len(64).for_each(
            |((y, (row, first, points)), (present, firsts))| {
                for (point, &Listed { x, edge }) in points.iter_mut().zip(row) {
                    *point = Point { pixel: [x, y as i32], edge };
                    present[x as usize / 64] |= 1 << (x % 64);
                }
                firsts.iter_mut().zip(present).fold(first as u32, |next, (first, word)| {
                    *first = next;
                    next + u64::count_ones(*word)
                });
            },
        );
        Self { size, points, present, firsts, words_a_row }
    }

    /// Visits the numbers of the edges from `(x - reach, y)` to `(x + reach, y)`, around a pixel of
    /// the level.
    #[inline(always)]
    pub(super) fn along_row(&self, [x, y]: [i32; 2], reach: i32, mut visit: impl FnMut(u32)) {
        let [left, right] = [(x - reach).max(0), (x + reach).min(self.size.width as i32 - 1)];
        let (last, is_present) = self.rank([right, y]);
        for number in self.rank([left, y]).0..last + u32::from(is_present) {
            visit(number);
        }
    }

    /// The same for an outline that is upright here, and downwards for one that is not.
    #[inline(always)]
    pub(super) fn across(
        &self,
        [x, y]: [i32; 2],
        reach: i32,
        is_upright: bool,
        mut visit: impl FnMut(u32),
    ) {
        if is_upright {
            return self.along_row([x, y], reach, visit);
        }
        for y in (y - reach).max(0)..(y + reach + 1).min(self.size.height as i32) {
            if let (number, true) = self.rank([x, y]) {
                visit(number);
            }
        }
    }

    /// How many edges come before a pixel, and whether it has one.
    #[inline(always)]
    fn rank(&self, [x, y]: [i32; 2]) -> (u32, bool) {
        let (word, bit) = (y as usize * self.words_a_row + x as usize / 64, x as usize % 64);
        let present = self.present[word];
        (self.firsts[word] + (present & !(u64::MAX << bit)).count_ones(), present >> bit & 1 == 1)
    }
}
