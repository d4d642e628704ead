//! The foreground, a byte a voxel, and the statistics that choose its threshold.

use gpuvision_regions::cpu::{CHUNK, Components, Stored, par_chunks, par_filled, par_map, ranges};
use gpuvision_regions::values::ordered_double;
use gpuvision_regions::{Lattice, Scale};
use multiversion::multiversion;

use crate::otsu::Bins;

/// Large, since each has a histogram of its own.
const HISTOGRAM_TASK: usize = 1 << 21;

pub(super) fn everything(lattice: Lattice) -> Vec<u8> {
    par_filled(lattice.count(), &|_, inside| inside.fill(1))
}

pub(super) fn mask(stored: &dyn Stored) -> Vec<u8> {
    par_filled(stored.count(), &|voxels, inside| {
        for (inside, sample) in inside.iter_mut().zip(stored.doubles(voxels, &mut Vec::new())) {
            *inside = (sample.abs() > 0.0).into();
        }
    })
}

pub(super) fn extent(stored: &dyn Stored, foreground: Option<&[u8]>) -> Option<[u64; 2]> {
    let finite = match stored.number().is_integer() {
        true => [0, u64::MAX],
        false => [f64::MIN, f64::MAX].map(ordered_double),
    };
    let extents = par_map(ranges(stored.count(), CHUNK), |voxels| {
        let inside = foreground.map_or(&[1; CHUNK][..], |inside| &inside[voxels.clone()]);
        extent_within(finite, stored.ordered(voxels, &mut Vec::new()), inside)
    });
    let extent = extents.into_iter().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    extent.filter(|[least, greatest]| least <= greatest)
}

/// If no sample counts, the least is above the greatest.
#[multiversion(targets("x86_64+avx2"))]
fn extent_within(bounds: [u64; 2], samples: &[u64], inside: &[u8]) -> [u64; 2] {
    let (mut least, mut greatest) = (u64::MAX, 0);
    for (&sample, &inside) in samples.iter().zip(inside) {
        let counts = (inside != 0) & (bounds[0] <= sample) & (sample <= bounds[1]);
        let kept = u64::from(counts).wrapping_neg();
        (least, greatest) = (least.min(sample | !kept), greatest.max(sample & kept));
    }
    [least, greatest]
}

pub(super) fn histogram(stored: &dyn Stored, foreground: &[u8], bins: Bins) -> Vec<u32> {
    let empty = || vec![0; bins.count as usize];
    let histograms = par_map(ranges(stored.count(), HISTOGRAM_TASK), |task| {
        let (mut histogram, mut buffer) = (empty(), Vec::new());
        for (first, inside) in task.clone().step_by(CHUNK).zip(foreground[task].chunks(CHUNK)) {
            let samples = stored.doubles(first..first + inside.len(), &mut buffer);
            for (&sample, &inside) in samples.iter().zip(inside) {
                if inside != 0 && sample.is_finite() {
                    histogram[bins.of(sample)] += 1;
                }
            }
        }
        histogram
    });
    histograms.iter().fold(empty(), |a, b| a.iter().zip(b).map(|(a, b)| a + b).collect())
}

pub(super) fn threshold(
    stored: &dyn Stored,
    scale: Scale,
    threshold: f64,
    dark: bool,
    foreground: &mut [u8],
) {
    par_chunks(foreground, &|voxels, inside| {
        for (inside, &sample) in inside.iter_mut().zip(stored.doubles(voxels, &mut Vec::new())) {
            let value = scale.of(sample);
            *inside &= u8::from(if dark { value <= threshold } else { value > threshold });
        }
    });
}

/// A hole is a piece of the background that does not leak through the volume's faces or a drain.
pub(super) fn fill_holes(lattice: Lattice, foreground: &mut [u8], drains: Option<&[u8]>) {
    let leaks = |row, [start, end]: [u32; 2]| {
        let has_drain =
            |drains: &[u8]| drains[lattice.row(row)][start as usize..end as usize].contains(&1);
        start == 0
            || end == lattice.width
            || lattice.row_on_border(row)
            || drains.is_some_and(has_drain)
    };
    let mut background = Components::of(lattice, foreground, |&inside| inside == 0);
    background.retain_sealed(leaks);
    background.fill(foreground);
}
