//! A region's exact sums, and the measurements that follow from them.

use bytemuck::{Pod, Zeroable};

use crate::lattice::Lattice;
use crate::values::{double_of_ordered, ordered_double};

/// What is measured of one region. Positions are voxel indices `[x, y, z]`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measurements {
    /// Its label.
    pub label: u32,
    /// The number of its voxels.
    pub voxels: u32,
    /// Their volume; in a picture, their area.
    pub volume: f64,
    /// The diameter of a sphere of that volume; in a picture, of a disc of that area.
    pub diameter: f64,
    /// The mean of their positions.
    pub centroid: [f64; 3],
    /// The lowest corner of the box around them.
    pub lower: [u32; 3],
    /// The highest corner of that box, inclusive.
    pub upper: [u32; 3],
    /// Whether one lies in a face of the volume.
    pub touches_border: bool,
    /// The mean of their values before smoothing.
    pub mean: f64,
    /// The least of those values.
    pub min: f64,
    /// The greatest of those values.
    pub max: f64,
}

/// `Sums` in `kernels/watershed/measure.cu`. All zero is the empty region: the lower bounds are
/// inverted.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sums {
    positions: [u64; 3],
    not_least: u64,
    greatest: u64,
    /// The values in fixed point, whose sum is the same in any order: their high and their low
    /// halves.
    value_high: i64,
    value_low: u64,
    not_lower: [u32; 3],
    upper: [u32; 3],
    voxels: u32,
    padding: u32,
}

impl Sums {
    /// Adds all but the sum of the values for a run of voxels that starts at `[x, y, z]`.
    pub(crate) fn add_extent(
        &mut self,
        [x, y, z]: [u32; 3],
        values: impl ExactSizeIterator<Item = f64>,
    ) {
        let length = values.len() as u32;
        for (axis, [first, last]) in [[x, x + (length - 1)], [y, y], [z, z]].into_iter().enumerate()
        {
            self.positions[axis] += u64::from(length) * (u64::from(first) + u64::from(last)) / 2;
            self.not_lower[axis] = self.not_lower[axis].max(!first);
            self.upper[axis] = self.upper[axis].max(last);
        }
        for value in values.map(ordered_double) {
            (self.not_least, self.greatest) =
                (self.not_least.max(!value), self.greatest.max(value));
        }
        self.voxels += length;
    }

    /// Adds to the sum of the values, once the whole extent is known.
    pub(crate) fn add_values(&mut self, values: impl Iterator<Item = f64>) {
        let factor = self.fixed_point_factor();
        for fixed in values.map(|value| (value * factor) as i64) {
            self.value_high += fixed >> 32;
            self.value_low += u64::from(fixed as u32);
        }
    }

    fn range(&self) -> [f64; 2] {
        [!self.not_least, self.greatest].map(double_of_ordered)
    }

    /// The power of two that brings the region's largest magnitude just under 2^62.
    fn fixed_point_factor(&self) -> f64 {
        let [min, max] = self.range();
        f64::from_bits((2107 - (min.abs().max(max.abs()).to_bits() >> 52).max(61)) << 52)
    }

    pub(crate) fn measurements(
        &self,
        label: u32,
        lattice: Lattice,
        spacing: [f64; 3],
    ) -> Measurements {
        let size = [lattice.width, lattice.height, lattice.depth];
        let (voxels, lower, [min, max]) =
            (f64::from(self.voxels), self.not_lower.map(|bound| !bound), self.range());
        let axes = if size[2] == 1 { 2 } else { 3 };
        let volume = voxels * spacing[..axes].iter().product::<f64>();
        let ratio = volume / std::f64::consts::PI;
        let sum = ((i128::from(self.value_high) << 32) + i128::from(self.value_low)) as f64;
        Measurements {
            label,
            voxels: self.voxels,
            volume,
            diameter: if axes == 2 { (4.0 * ratio).sqrt() } else { (6.0 * ratio).cbrt() },
            centroid: self.positions.map(|sum| sum as f64 / voxels),
            lower,
            upper: self.upper,
            touches_border: (0..axes)
                .any(|axis| lower[axis] == 0 || self.upper[axis] == size[axis] - 1),
            mean: if min.is_finite() && max.is_finite() {
                sum / voxels / self.fixed_point_factor()
            } else {
                min + max
            },
            min,
            max,
        }
    }
}
