//! Connected components: strips of rows are labelled in parallel, then joined along their seams.

use std::ops::Range;

use super::contacts::for_each_join;
use super::paint::paint;
use super::strip::{Members, Run, Strip};
use super::tasks::{par_map, ranges};
use super::union_find::UnionFind;
use crate::Lattice;

/// A picture's strip is about this large, so that its segments stay in the cache.
const STRIP_VOXELS: usize = 1 << 18;
/// Seams take longer than other rows, so they must be a small share.
const LEAST_STRIP_ROWS: usize = 64;
const STRIP_PLANES: usize = 16;

/// The components of a set of voxels, labelled from 1 in the order of their first voxels.
pub struct Components {
    lattice: Lattice,
    strips: Vec<Strip>,
    count: u32,
}

impl Components {
    /// The components of any set.
    pub fn find(lattice: Lattice, members: Members) -> Self {
        let strips = ranges(lattice.rows(), strip_rows(lattice));
        let mut strips = par_map(strips, |rows| Strip::new(lattice, rows, members));

        let mut first_pieces = vec![0];
        for (index, strip) in strips.iter().enumerate() {
            first_pieces.push(first_pieces[index] + strip.label_of_piece.len() as u32);
        }
        let seams =
            par_map(1..strips.len(), |index| seam(lattice, members, &strips, &first_pieces, index));
        let mut pieces = UnionFind::new(first_pieces[strips.len()] as usize);
        seams.into_iter().flatten().for_each(|[a, b]| pieces.unite(a, b));

        let (numbers, count) = pieces.into_numbers();
        let labels = strips.iter_mut().flat_map(|strip| &mut strip.label_of_piece);
        labels.zip(numbers).for_each(|(label, number)| *label = number + 1);
        Self { lattice, strips, count: count as u32 }
    }

    /// The components of the voxels for which `is_member` holds.
    pub fn of<T: Sync>(
        lattice: Lattice,
        voxels: &[T],
        is_member: impl Fn(&T) -> bool + Sync,
    ) -> Self {
        let flag = |indices: Range<usize>, flags: &mut [bool]| {
            flags
                .iter_mut()
                .zip(&voxels[indices])
                .for_each(|(flag, voxel)| *flag = is_member(voxel));
        };
        Self::find(lattice, Members { flag: &flag, by_value: None })
    }

    /// The number of those that have not been dropped.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The voxels that they lie among.
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// The rows, from the first.
    pub fn strips(&self) -> &[Strip] {
        &self.strips
    }

    /// The number of the set's voxels, dropped or not.
    pub fn voxels(&self) -> u32 {
        self.strips.iter().map(|strip| strip.voxels).sum()
    }

    /// Drops each component that is not kept, and labels the others from 1 again.
    pub fn retain(&mut self, are_kept: impl Iterator<Item = bool>) {
        self.count = 0;
        let new_labels: Vec<u32> = std::iter::once(0)
            .chain(are_kept.map(|is_kept| {
                self.count += u32::from(is_kept);
                if is_kept { self.count } else { 0 }
            }))
            .collect();
        par_map(&mut self.strips, |strip| {
            strip.label_of_piece.iter_mut().for_each(|label| *label = new_labels[*label as usize]);
        });
    }

    /// Drops each component with a run for which `leaks(row, run)` holds.
    pub fn retain_sealed(&mut self, leaks: impl Fn(usize, Run) -> bool + Sync) {
        let leaky = par_map(&self.strips, |strip| {
            let mut are_leaky = vec![false; strip.label_of_piece.len()];
            strip.for_each_run(|row, run, piece| {
                are_leaky[piece] = are_leaky[piece] || leaks(row, run)
            });
            are_leaky
        });
        let labels = self.strips.iter().flat_map(|strip| &strip.label_of_piece);
        let mut are_sealed = vec![true; self.count as usize + 1];
        for (&label, is_leaky) in labels.zip(leaky.into_iter().flatten()) {
            are_sealed[label as usize] &= !is_leaky;
        }
        self.retain(are_sealed.into_iter().skip(1));
    }

    /// Sets the components' voxels to 1.
    pub fn fill(&self, voxels: &mut [u8]) {
        let width = self.lattice.width as usize;
        par_map(self.with_parts(voxels, width), |(strip, voxels)| {
            strip.for_each_run(|row, [start, end], piece| {
                if strip.label_of_piece[piece] != 0 {
                    voxels[(row - strip.rows.start) * width..][start as usize..end as usize]
                        .fill(1);
                }
            });
        });
    }

    /// Writes the labels into an array of zeros whose rows are `pitch` apart.
    pub fn paint(&self, labels: &mut [u32], pitch: usize) {
        par_map(self.with_parts(labels, pitch), |(strip, labels)| paint(strip, labels, pitch));
    }

    /// Each voxel's label.
    pub fn labels(&self) -> Vec<u32> {
        let mut labels = vec![0; self.lattice.count()];
        self.paint(&mut labels, self.lattice.width as usize);
        labels
    }

    /// Each strip with its part of an array.
    fn with_parts<'a, T>(
        &self,
        voxels: &'a mut [T],
        pitch: usize,
    ) -> impl Iterator<Item = (&Strip, &'a mut [T])> {
        self.strips.iter().zip(voxels.chunks_mut(self.strips[0].rows.len() * pitch))
    }
}

/// In a picture they are even, so that no strip parts a band.
fn strip_rows(lattice: Lattice) -> usize {
    let least = (STRIP_VOXELS / lattice.width as usize).max(LEAST_STRIP_ROWS);
    let share = lattice.rows().div_ceil(rayon::current_num_threads());
    if lattice.depth == 1 {
        least.next_multiple_of(2)
    } else {
        least.max(share.min(STRIP_PLANES * lattice.height as usize))
    }
}

/// The pairs of pieces that a strip joins to earlier ones, counted through all strips.
fn seam(
    lattice: Lattice,
    members: Members,
    strips: &[Strip],
    first_pieces: &[u32],
    index: usize,
) -> Vec<[u32; 2]> {
    let (own, mut pairs) = (&strips[index], Vec::new());
    let are_equal = members.by_value.map(|(_, are_equal)| are_equal);
    let reaching = if lattice.depth == 1 { 1 } else { lattice.height as usize + 1 };
    for row in own.rows.clone().take(reaching) {
        for (earlier, has_reach) in lattice.earlier_rows(row).filter(|&(it, _)| it < own.rows.start)
        {
            let before = earlier / strips[0].rows.len();
            let other = &strips[before];
            for_each_join([other.row(earlier), own.row(row)], has_reach, are_equal, |a, b| {
                let pair = [
                    first_pieces[before] + other.piece_of_segment[a as usize],
                    first_pieces[index] + own.piece_of_segment[b as usize],
                ];
                if pairs.last() != Some(&pair) {
                    pairs.push(pair);
                }
            });
        }
    }
    pairs
}
