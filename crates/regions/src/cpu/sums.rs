//! Sums over each region, a run at a time.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use gpuvision_samples::{CowSamples, Sample, raster_order, with_samples};
use rayon::prelude::*;

use super::tasks::par_map;
use crate::{Lattice, Regions, Scale, Shape, Span, Totals};

/// A task keeps the sums of this many regions to itself, and so seldom takes a lock.
const SLOTS: usize = 1 << 10;
const TASK_VOXELS: usize = 1 << 20;

/// Adds a run of one label to a part: given are the label, its `[x, y, z]` and its voxels.
type AddRun<'a, Part> = &'a (dyn Fn(&mut Part, u32, [u32; 3], Range<usize>) + Sync);

/// The sum of each region's runs, from label 1. The order of `merge` must not matter.
pub fn tally<Part: Copy + Default + Send>(
    lattice: Lattice,
    regions: &Regions<Vec<u32>>,
    add: AddRun<Part>,
    merge: impl Fn(&mut Part, &Part) + Sync,
) -> Vec<Part> {
    let totals: Vec<Mutex<Part>> =
        (0..regions.count).into_par_iter().map(|_| Mutex::default()).collect();
    let spill = |(label, part): &(u32, Part)| {
        if let Some(index) = label.checked_sub(1) {
            merge(&mut totals[index as usize].lock().unwrap_or_else(PoisonError::into_inner), part);
        }
    };
    let (width, task_rows) = (lattice.width as usize, TASK_VOXELS.div_ceil(lattice.width as usize));
    par_map(regions.labels.chunks(task_rows * width).enumerate(), |(task, labels)| {
        let mut slots = [(0, Part::default()); SLOTS];
        for (row, labels) in (task * task_rows..).zip(labels.chunks(width)) {
            let (y, z, mut x) = (row as u32 % lattice.height, row as u32 / lattice.height, 0);
            for run in labels.chunk_by(u32::eq) {
                let (label, first) = (run[0], row * width + x);
                if label != 0 {
                    let slot = &mut slots[label as usize % SLOTS];
                    if slot.0 != label {
                        spill(&std::mem::replace(slot, (label, Part::default())));
                    }
                    add(&mut slot.1, label, [x as u32, y, z], first..first + run.len());
                }
                x += run.len();
            }
        }
        slots.iter().for_each(spill);
    });
    totals
        .into_iter()
        .map(|part| part.into_inner().unwrap_or_else(PoisonError::into_inner))
        .collect()
}

/// The shape of each region, from label 1.
pub fn shapes(lattice: Lattice, regions: &Regions<Vec<u32>>) -> Vec<Shape> {
    let add = |shape: &mut Shape, _, start, voxels: Range<usize>| {
        shape.add_run(voxels.start as u32, start, voxels.len() as u32)
    };
    tally(lattice, regions, &add, Shape::add)
}

/// Both passes over the values of each region, from label 1.
pub fn brightness(
    lattice: Lattice,
    regions: &Regions<Vec<u32>>,
    samples: &CowSamples,
    scale: Scale,
) -> (Vec<Span>, Vec<Totals>) {
    let find_spans = |add: AddRun<Span>| tally(lattice, regions, add, Span::add);
    let sum = |add: AddRun<Totals>| tally(lattice, regions, add, Totals::add);
    with_samples!(CowSamples: samples, array => {
        let stored = raster_order(array);
        let spans = find_spans(&|span, _, _, voxels| {
            values(&stored[voxels], scale).for_each(|value| span.add_value(value))
        });
        let totals = sum(&|totals, label, _, voxels| {
            let point = spans[label as usize - 1].fixed_point();
            values(&stored[voxels], scale).for_each(|value| totals.add_value(value, &point))
        });
        (spans, totals)
    })
}

fn values<T: Sample>(stored: &[T], scale: Scale) -> impl Iterator<Item = f64> {
    stored.iter().map(move |&sample| scale.of(sample)).filter(|value| !value.is_nan())
}
