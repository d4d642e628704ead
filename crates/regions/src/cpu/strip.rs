//! Consecutive rows, which one task labels.

use std::ops::Range;

use multiversion::multiversion;

use super::blocks::{Block, COLUMNS, firsts, pack};
use super::contacts::{AreEqual, Row, for_each_join};
use super::union_find::UnionFind;
use crate::lattice::{Lattice, each};

/// The columns `start..end` of one row.
pub type Run = [u32; 2];

/// Sets a flag for each of some voxels in one row.
pub type Flagger<'a> = &'a (dyn Fn(Range<usize>, &mut [bool]) + Sync);

/// A set of voxels.
#[derive(Clone, Copy)]
pub struct Members<'a> {
    /// Flags those in the set.
    pub flag: Flagger<'a>,
    /// If only equal values join: flags those that differ from the one before, and compares any two.
    pub by_value: Option<(Flagger<'a>, AreEqual<'a>)>,
}

/// Its segments join into pieces, which count from 0 in the raster order of their first voxels.
pub struct Strip {
    pub(super) rows: Range<usize>,
    pub(super) width: usize,
    /// The rows of a band.
    pub(super) band_rows: usize,
    blocks: Vec<Block>,
    pub(super) voxels: u32,
    pub(super) piece_of_segment: Vec<u32>,
    /// For each piece; 0 if its component has been dropped.
    pub label_of_piece: Vec<u32>,
}

impl Strip {
    pub(super) fn new(lattice: Lattice, rows: Range<usize>, members: Members) -> Self {
        let has_pairs = lattice.depth == 1 && lattice.has_diagonals() && members.by_value.is_none();
        let mut strip = Self {
            rows,
            width: lattice.width as usize,
            band_rows: if has_pairs { 2 } else { 1 },
            blocks: Vec::new(),
            voxels: 0,
            piece_of_segment: Vec::new(),
            label_of_piece: Vec::new(),
        };
        let mut sets = UnionFind::new(cut(&mut strip, members) as usize);
        let are_equal = members.by_value.map(|(_, are_equal)| are_equal);
        for row in strip.rows.clone().step_by(strip.band_rows) {
            for (earlier, has_reach) in lattice.earlier_rows(row) {
                if earlier >= strip.rows.start {
                    let rows = [strip.row(earlier), strip.row(row)];
                    for_each_join(rows, has_reach, are_equal, |a, b| sets.unite(a, b));
                }
            }
        }
        let (piece_of_segment, pieces) = sets.into_numbers();
        (strip.piece_of_segment, strip.label_of_piece) = (piece_of_segment, vec![0; pieces]);
        if has_pairs {
            put_in_raster_order(&mut strip);
        }
        strip
    }

    /// Each band's first row, and its blocks.
    pub(super) fn bands(&self) -> impl Iterator<Item = (usize, &[Block])> {
        let bands = self.blocks.chunks(self.width.div_ceil(COLUMNS));
        self.rows.clone().step_by(self.band_rows).zip(bands)
    }

    /// One of the lattice's rows, which must be among the strip's.
    pub(super) fn row(&self, row: usize) -> Row<'_> {
        let (blocks, own) = (self.width.div_ceil(COLUMNS), row - self.rows.start);
        Row {
            band: &self.blocks[own / self.band_rows * blocks..][..blocks],
            within: own % self.band_rows,
            first_voxel: row * self.width,
        }
    }

    /// Calls `visit` with each run's row, its columns and its piece, in raster order. One may continue
    /// the last.
    #[inline]
    pub fn for_each_run(&self, mut visit: impl FnMut(usize, Run, usize)) {
        for row in self.rows.clone() {
            let Row { band, within, .. } = self.row(row);
            for (left, block) in lefts(band) {
                for Range { start, end } in block.runs(within) {
                    let piece = self.piece_of_segment[block.segment(start) as usize];
                    visit(row, [left + start, left + end], piece as usize);
                }
            }
        }
    }

    /// Calls `visit` with parts of components, each in 64 columns of two rows: the `[x, row]` of its
    /// corner, its voxels in each row as bits from there, and one of its pieces. The first column
    /// has a voxel.
    #[inline]
    pub fn for_each_part(&self, mut visit: impl FnMut([u32; 2], [u64; 2], usize)) {
        let piece_of = |segment: u32| self.piece_of_segment[segment as usize] as usize;
        for (row, band) in self.bands() {
            for (left, block) in lefts(band) {
                let mut pieces =
                    block.segments().map(|(segment, column)| (piece_of(segment), column));
                let mut next = pieces.next();
                while let Some((piece, column)) = next {
                    let label = self.label_of_piece[piece];
                    next = pieces.find(|&(other, _)| self.label_of_piece[other] != label);
                    let own = next.map_or(!0, |(_, end)| !(!0 << end));
                    visit(
                        [left + column, row as u32],
                        block.rows.map(|it| (it & own) >> column),
                        piece,
                    );
                }
            }
        }
    }
}

/// A band's blocks that are not empty, each with its first column.
#[inline]
pub(super) fn lefts(band: &[Block]) -> impl Iterator<Item = (u32, &Block)> {
    let numbered = band.iter().enumerate().filter(|(_, block)| block.filled() != 0);
    numbered.map(|(index, block)| ((index * COLUMNS) as u32, block))
}

/// The segments that start in a band.
#[inline]
pub(super) fn segments(band: &[Block]) -> Range<usize> {
    let last = band[band.len() - 1];
    band[0].before as usize..(last.before + last.starts.count_ones()) as usize
}

/// Fills the blocks, and returns the number of segments.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn cut(strip: &mut Strip, members: Members) -> u32 {
    let (width, blocks) = (strip.width, strip.width.div_ceil(COLUMNS));
    let mut flags = vec![[false; COLUMNS]; blocks];
    strip.blocks = vec![Block::default(); strip.rows.len().div_ceil(strip.band_rows) * blocks];
    let (tops, mut count) = (strip.rows.clone().step_by(strip.band_rows), 0);
    for (top, band) in tops.zip(strip.blocks.chunks_mut(blocks)) {
        for row in top..strip.rows.end.min(top + strip.band_rows) {
            (members.flag)(row * width..(row + 1) * width, &mut flags.as_flattened_mut()[..width]);
            for (block, flags) in band.iter_mut().zip(&flags) {
                block.rows[row - top] = pack(flags);
            }
        }
        if let Some((flag_changes, _)) = members.by_value {
            flag_changes(
                top * width + 1..(top + 1) * width,
                &mut flags.as_flattened_mut()[1..width],
            );
            band.iter_mut().zip(&flags).for_each(|(block, flags)| block.starts = pack(flags));
        }
        let mut last = 0;
        for block in band {
            let filled = block.filled();
            block.starts = filled & (block.starts | !(filled << 1 | last >> 63));
            (block.before, last) = (count, filled);
            count += block.starts.count_ones();
            strip.voxels += block.rows[0].count_ones() + block.rows[1].count_ones();
        }
    }
    count
}

/// Of the pieces that begin in a band of two rows, moves those with a voxel in its first row ahead.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn put_in_raster_order(strip: &mut Strip) {
    const UNPLACED: u32 = u32::MAX;

    let (mut places, mut placed) = (vec![UNPLACED; strip.label_of_piece.len()], 0);
    for (_, band) in strip.bands() {
        let begun = strip.piece_of_segment[segments(band)].iter().map(|piece| piece + 1).max();
        let new = placed..begun.unwrap_or(0);
        let mut place = |piece: u32| {
            let place = &mut places[piece as usize];
            (*place, placed) = (placed.min(*place), placed + u32::from(*place == UNPLACED));
        };
        if new.len() > 1 {
            for block in band {
                for column in each(firsts(block.rows[0], block.starts)) {
                    place(strip.piece_of_segment[block.segment(column) as usize]);
                }
            }
        }
        new.for_each(place);
    }
    strip.piece_of_segment.iter_mut().for_each(|piece| *piece = places[*piece as usize]);
}
