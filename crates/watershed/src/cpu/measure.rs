//! Each region's sums: their extents first, since those scale the sum of the values.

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
    let for_each_run = |add: &(dyn Fn(&mut Sums, [u32; 3], &[T]) + Sync)| {
        regions.labels.par_chunks(lattice.width as usize).enumerate().for_each(|(row, labels)| {
            let (y, z, mut x) = (row as u32 % lattice.height, row as u32 / lattice.height, 0);
            for run in labels.chunk_by(u32::eq) {
                if let Some(index) = run[0].checked_sub(1) {
                    let mut sums =
                        sums[index as usize].lock().unwrap_or_else(PoisonError::into_inner);
                    add(&mut sums, [x as u32, y, z], &stored[lattice.row(row)][x..x + run.len()]);
                }
                x += run.len();
            }
        });
    };
    for_each_run(&|sums, start, run| {
        sums.add_extent(start, run.iter().map(|&sample| scale.of(sample)))
    });
    for_each_run(&|sums, _, run| sums.add_values(run.iter().map(|&sample| scale.of(sample))));
    sums.into_iter().map(|sums| sums.into_inner().unwrap_or_else(PoisonError::into_inner)).collect()
}
