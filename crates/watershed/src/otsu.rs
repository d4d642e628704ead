//! Otsu's threshold (1979), with scikit-image's bins: one for each integer, or else 256.

use bytemuck::{Pod, Zeroable};

use crate::values::{Number, Scale};

const MOST_INTEGER_BINS: u64 = 1 << 16;
const FLOAT_BINS: u64 = 256;

/// `Bins` in `kernels/watershed/foreground.cu`: equal bins over the stored samples.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Bins {
    start: f64,
    per_unit: f64,
    pub(crate) count: u64,
}

impl Bins {
    /// Bins from the least to the greatest ordered sample.
    pub(crate) fn spanning(number: Number, [least, greatest]: [u64; 2]) -> Self {
        let (start, end) = (number.sample_of(least), number.sample_of(greatest));
        if start == end {
            Self { start, per_unit: f64::INFINITY, count: 1 }
        } else if number.is_integer() && greatest - least < MOST_INTEGER_BINS {
            Self { start: start - 0.5, per_unit: 1.0, count: greatest - least + 1 }
        } else {
            Self { start, per_unit: FLOAT_BINS as f64 / (end - start), count: FLOAT_BINS }
        }
    }

    #[inline]
    pub(crate) fn of(&self, stored: f64) -> usize {
        (((stored - self.start) * self.per_unit) as u64).min(self.count - 1) as usize
    }

    /// The value at the centre of the last bin of the lower class, for the two classes with the
    /// most variance between them.
    pub(crate) fn threshold(&self, histogram: &[u32], scale: Scale) -> f64 {
        let mut bins: Vec<(f64, f64)> =
            histogram.iter().enumerate().map(|(bin, &n)| (bin as f64, n.into())).collect();
        if scale.slope < 0.0 {
            bins.reverse();
        }
        let (voxels, sum) =
            bins.iter().fold((0.0, 0.0), |(voxels, sum), (bin, n)| (voxels + n, sum + bin * n));
        let (mut lower_voxels, mut lower_sum, mut best) = (0.0, 0.0, (0.0, bins[0].0));
        for (bin, n) in bins {
            (lower_voxels, lower_sum) = (lower_voxels + n, lower_sum + bin * n);
            let upper_voxels = voxels - lower_voxels;
            let variance = lower_voxels
                * upper_voxels
                * (lower_sum / lower_voxels - (sum - lower_sum) / upper_voxels).powi(2);
            if variance > best.0 {
                best = (variance, bin);
            }
        }
        scale.of(self.start + (best.1 + 0.5) / self.per_unit)
    }
}
