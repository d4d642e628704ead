//! Otsu's threshold (1979), with scikit-image's bins: one for each integer, or else 256.

use bytemuck::{Pod, Zeroable};

use gpuvision_regions::values::{Number, Scale};

const MOST_INTEGER_BINS: u64 = 1 << 16;
const FLOAT_BINS: u32 = 256;

/// `Bins` in `kernels/watershed/foreground.cu`: equal bins over the stored samples.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Bins {
    start: f64,
    width: f64,
    per_unit: f64,
    pub(crate) count: u32,
    /// Whether the edges are worked out in `f32`, as NumPy does for samples of that type.
    is_single: u32,
}

impl Bins {
    /// Bins from the least to the greatest ordered sample.
    pub(crate) fn spanning(number: Number, [least, greatest]: [u64; 2], is_single: bool) -> Self {
        let (low, high) = (number.sample_of(least), number.sample_of(greatest));
        let (start, width, count) = if low == high {
            (low, 0.0, 1)
        } else if number.is_integer() && greatest - least < MOST_INTEGER_BINS {
            (low - 0.5, 1.0, (greatest - least) as u32 + 1)
        } else {
            (low, high / f64::from(FLOAT_BINS) - low / f64::from(FLOAT_BINS), FLOAT_BINS)
        };
        Self { start, width, per_unit: width.recip(), count, is_single: is_single.into() }
    }

    /// The least sample of a bin.
    #[inline]
    fn edge(&self, bin: u32) -> f64 {
        match self.is_single {
            0 => f64::from(bin) * self.width + self.start,
            _ => (bin as f32 * self.width as f32 + self.start as f32).into(),
        }
    }

    /// The quotient can round across an edge, so the edges themselves decide.
    #[inline]
    pub(crate) fn of(&self, stored: f64) -> usize {
        let bin = (((stored - self.start) * self.per_unit) as u32).min(self.count - 1);
        let is_below = bin > 0 && stored < self.edge(bin);
        let is_above = bin + 1 < self.count && stored >= self.edge(bin + 1);
        (bin + u32::from(is_above) - u32::from(is_below)) as usize
    }

    pub(crate) fn centre(&self, bin: u32) -> f64 {
        let centre = self.edge(bin).midpoint(self.edge(bin + 1));
        if self.is_single == 0 { centre } else { (centre as f32).into() }
    }

    /// The value at the centre of the last bin of the lower class, for the two classes with the
    /// most variance between them.
    pub(crate) fn threshold(&self, histogram: &[u32], scale: Scale) -> f64 {
        let mut bins: Vec<_> = histogram.iter().copied().map(u64::from).enumerate().collect();
        if scale.slope < 0.0 {
            bins.reverse();
        }
        scale.of(self.centre(last_of_lower_class(bins) as u32))
    }
}

/// Of some bins, each with its count.
pub(crate) fn last_of_lower_class(bins: impl IntoIterator<Item = (usize, u64)>) -> usize {
    let bins: Vec<_> = bins.into_iter().map(|(bin, n)| (bin as f64, n as f64)).collect();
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
    best.1 as usize
}
