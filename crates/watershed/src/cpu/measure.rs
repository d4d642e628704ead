//! Each region's sums: their extents first, since those scale the sum of the values.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use gpuvision_samples::Sample;
use rayon::prelude::*;

use crate::lattice::Lattice;
use crate::region::Sums;
use crate::steps::Regions;
use crate::values::Scale;

pub(super) fn measure<T: Sample>(
    lattice: Lattice,
    regions: &Regions<Vec<u32>>,
    stored: &[T],
    scale: Scale,
) -> Vec<Sums> {
    let sums: Vec<Mutex<Sums>> = (0..regions.count).map(|_| Mutex::default()).collect();
    let values = |voxels: Range<usize>| stored[voxels].iter().map(|&sample| scale.of(sample));
    for_each_run(lattice, &regions.labels, &sums, |sums, start, voxels| {
        sums.add_extent(start, values(voxels))
    });
    for_each_run(lattice, &regions.labels, &sums, |sums, _, voxels| {
        sums.add_values(values(voxels))
    });
    sums.into_iter().map(|sums| sums.into_inner().unwrap_or_else(PoisonError::into_inner)).collect()
}

/// Calls `add` with the region's sums, the first voxel's position and the indices of each run of
/// one label.
fn for_each_run(
    lattice: Lattice,
    labels: &[u32],
    sums: &[Mutex<Sums>],
    add: impl Fn(&mut Sums, [u32; 3], Range<usize>) + Sync,
) {
    labels.par_chunks(lattice.width as usize).enumerate().for_each(|(row, labels)| {
        let (y, z, mut x) = (row as u32 % lattice.height, row as u32 / lattice.height, 0);
        for run in labels.chunk_by(u32::eq) {
            if let Some(index) = run[0].checked_sub(1) {
                let (sums, first) = (&sums[index as usize], lattice.row(row).start + x);
                add(
                    &mut sums.lock().unwrap_or_else(PoisonError::into_inner),
                    [x as u32, y, z],
                    first..first + run.len(),
                );
            }
            x += run.len();
        }
    });
}
