//! Connected components: strips of rows are labelled in parallel, then joined along their seams.

use rayon::prelude::*;

use super::runs::{Run, RunRows, for_each_join};
use super::union_find::UnionFind;
use crate::Lattice;

/// A picture's strip is about this large, so that its runs stay in the cache.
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

/// Some consecutive rows. Their runs join into pieces, which count from 0 in raster order.
pub struct Strip {
    /// The first row.
    pub top: usize,
    /// The runs.
    pub rows: RunRows,
    /// For each run.
    pub piece_of_run: Vec<u32>,
    /// For each piece; 0 if its component has been dropped.
    pub label_of_piece: Vec<u32>,
}

impl Strip {
    fn new(lattice: Lattice, top: usize, rows: RunRows) -> Self {
        let (mut sets, mut pairs) = (UnionFind::new(rows.runs().len()), Vec::new());
        for row in 1..rows.len() {
            for (earlier, reach) in lattice.earlier_rows(top + row).filter(|&(it, _)| it >= top) {
                if lattice.depth > 1 && rows.are_all_alike() {
                    let contacts = rows.contacts([earlier - top, row], reach, &mut pairs);
                    contacts.iter().for_each(|&[a, b]| sets.unite(a, b));
                } else {
                    for_each_join((&rows, earlier - top), (&rows, row), reach, |a, b| {
                        sets.unite(a as u32, b as u32)
                    });
                }
            }
        }
        let (piece_of_run, pieces) = sets.into_numbers();
        Self { top, rows, piece_of_run, label_of_piece: vec![0; pieces] }
    }

    /// The runs of one of its rows, each with its label.
    pub fn row(&self, row: usize) -> impl Iterator<Item = (Run, u32)> {
        let runs = self.rows.row(row);
        let pieces = self.piece_of_run[runs.clone()].iter();
        let labels = pieces.map(|&piece| self.label_of_piece[piece as usize]);
        self.rows.runs()[runs].iter().copied().zip(labels)
    }
}

impl Components {
    /// `push_row(row, rows)` adds the runs of one of the lattice's rows.
    pub fn find(lattice: Lattice, push_row: &(dyn Fn(usize, &mut RunRows) + Sync)) -> Self {
        let strip_rows = strip_rows(lattice);
        let strip = |top: usize| {
            let mut rows = RunRows::default();
            (top..lattice.rows().min(top + strip_rows)).for_each(|row| push_row(row, &mut rows));
            Strip::new(lattice, top, rows)
        };
        let mut strips: Vec<_> =
            (0..lattice.rows()).into_par_iter().step_by(strip_rows).map(strip).collect();

        let mut first_pieces = vec![0];
        for (index, strip) in strips.iter().enumerate() {
            first_pieces.push(first_pieces[index] + strip.label_of_piece.len() as u32);
        }
        let seam = |index| seam(lattice, &strips, &first_pieces, index);
        let seams: Vec<_> = (1..strips.len()).into_par_iter().map(seam).collect();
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
        Self::find(lattice, &|row, rows| rows.push(&voxels[lattice.row(row)], &is_member))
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
        let of_strip =
            |strip: &Strip| strip.rows.runs().iter().map(|[start, end]| end - start).sum::<u32>();
        self.strips.par_iter().map(of_strip).sum()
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
        self.strips.par_iter_mut().for_each(|strip| {
            strip.label_of_piece.iter_mut().for_each(|label| *label = new_labels[*label as usize]);
        });
    }

    /// Drops each component with a run for which `leaks(row, run)` holds.
    pub fn retain_sealed(&mut self, leaks: impl Fn(usize, Run) -> bool + Sync) {
        let leaky = self.strips.par_iter().flat_map(|strip| {
            let leaks = &leaks;
            (0..strip.rows.len()).into_par_iter().flat_map_iter(move |row| {
                strip.row(row).filter(move |&(run, _)| leaks(strip.top + row, run))
            })
        });
        let mut are_sealed = vec![true; self.count as usize + 1];
        for label in leaky.map(|(_, label)| label).collect::<Vec<_>>() {
            are_sealed[label as usize] = false;
        }
        self.retain(are_sealed.into_iter().skip(1));
    }

    /// Sets each component's voxels to `value(label)`, in an array whose rows are `pitch` apart.
    pub fn paint<T: Copy + Send>(
        &self,
        voxels: &mut [T],
        pitch: usize,
        value: impl Fn(u32) -> T + Sync,
    ) {
        let bands = voxels.par_chunks_mut(self.strips[0].rows.len() * pitch);
        bands.zip(&self.strips).for_each(|(band, strip)| {
            for (row, voxels) in (0..strip.rows.len()).zip(band.chunks_mut(pitch)) {
                for ([start, end], label) in strip.row(row).filter(|&(_, label)| label != 0) {
                    voxels[start as usize..end as usize].fill(value(label));
                }
            }
        });
    }

    /// Each voxel's label.
    pub fn labels(&self) -> Vec<u32> {
        let mut labels = vec![0; self.lattice.count()];
        self.paint(&mut labels, self.lattice.width as usize, |label| label);
        labels
    }
}

fn strip_rows(lattice: Lattice) -> usize {
    let least = (STRIP_VOXELS / lattice.width as usize).max(LEAST_STRIP_ROWS);
    let share = lattice.rows().div_ceil(rayon::current_num_threads());
    if lattice.depth == 1 {
        least
    } else {
        least.max(share.min(STRIP_PLANES * lattice.height as usize))
    }
}

/// The pairs of pieces that a strip joins to earlier ones, counted through all strips.
fn seam(lattice: Lattice, strips: &[Strip], first_pieces: &[u32], index: usize) -> Vec<[u32; 2]> {
    let (own, mut pairs) = (&strips[index], Vec::new());
    let reaching = if lattice.depth == 1 { 1 } else { lattice.height as usize + 1 };
    for row in 0..own.rows.len().min(reaching) {
        for (earlier, reach) in lattice.earlier_rows(own.top + row).filter(|&(it, _)| it < own.top)
        {
            let before = earlier / strips[0].rows.len();
            let other = &strips[before];
            for_each_join((&other.rows, earlier - other.top), (&own.rows, row), reach, |a, b| {
                let pair = [
                    first_pieces[before] + other.piece_of_run[a],
                    first_pieces[index] + own.piece_of_run[b],
                ];
                if pairs.last() != Some(&pair) {
                    pairs.push(pair);
                }
            });
        }
    }
    pairs
}
