//! The gradient's magnitude, by central differences, and one-sided ones beside a face or a NaN.

use gpuvision_samples::Sample;
use rayon::prelude::*;

use gpuvision_regions::lattice::Axis;
use gpuvision_regions::values::Scale;

pub(super) fn gradient<T: Sample>(stored: &[T], scale: Scale, axes: [Axis; 3]) -> Vec<f32> {
    let is_nan = |voxel: usize| stored[voxel].to_f64().is_nan();
    let squared_slope = |axis: Axis, position: usize, voxel: usize| {
        let stride = axis.stride as usize;
        let has_before = usize::from(position > 0 && !is_nan(voxel - stride));
        let has_after = usize::from(position + 1 < axis.length as usize && !is_nan(voxel + stride));
        let (before, after) = (
            scale.of(stored[voxel - has_before * stride]),
            scale.of(stored[voxel + has_after * stride]),
        );
        let slope = if after == before {
            0.0
        } else {
            (after - before) / ((has_before + has_after) as f64 * axis.spacing)
        };
        slope * slope
    };

    let [_, height, width] = axes.map(|axis| axis.length as usize);
    let mut magnitudes = vec![0.0; stored.len()];
    magnitudes.par_chunks_mut(width).enumerate().for_each(|(row, magnitudes)| {
        let (z, y) = (row / height, row % height);
        for (x, magnitude) in magnitudes.iter_mut().enumerate() {
            let voxel = row * width + x;
            let sum = squared_slope(axes[0], z, voxel)
                + squared_slope(axes[1], y, voxel)
                + squared_slope(axes[2], x, voxel);
            *magnitude = if is_nan(voxel) { f32::NAN } else { sum.sqrt() as f32 };
        }
    });
    magnitudes
}
