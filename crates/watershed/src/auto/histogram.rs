//! The two classes of a histogram.

use gpuvision_regions::Scale;

use crate::otsu::Bins;

pub(super) struct Histogram {
    pub(super) bins: Bins,
    pub(super) counts: Vec<u32>,
}

impl Histogram {
    pub(super) fn range(&self) -> f64 {
        self.bins.centre(self.bins.count - 1) - self.bins.centre(0)
    }

    pub(super) fn otsu(&self) -> f64 {
        self.bins.threshold(&self.counts, Scale::NONE)
    }

    /// The threshold of least cross entropy (Li and Lee, 1993). It lies lower than Otsu's where the
    /// objects differ in brightness.
    pub(super) fn li(&self) -> f64 {
        let weighted = || {
            self.counts
                .iter()
                .zip(0..)
                .map(|(&n, bin)| (f64::from(n), f64::from(n) * (f64::from(bin) + 0.5)))
        };
        let (voxels, sum) = weighted().fold((0.0, 0.0), |all, (n, sum)| (all.0 + n, all.1 + sum));
        let (mut lower, mut best) = ((0.0, 0.0), (f64::NEG_INFINITY, 0));
        for ((n, more), bin) in weighted().zip(0..) {
            lower = (lower.0 + n, lower.1 + more);
            let merit = |(n, sum): (f64, f64)| sum * (sum / n).ln();
            let both = merit(lower) + merit((voxels - lower.0, sum - lower.1));
            if both > best.0 {
                best = (both, bin);
            }
        }
        self.bins.centre(best.1)
    }

    pub(super) fn mean(&self) -> f64 {
        self.mean_where(|_| true)
    }

    /// That of the lower of Otsu's classes.
    pub(super) fn lower_mean(&self) -> f64 {
        let threshold = self.otsu();
        self.mean_where(|value| value <= threshold)
    }

    /// How far apart the means of Otsu's classes are; 0 if there is one class.
    pub(super) fn contrast(&self) -> f64 {
        let threshold = self.otsu();
        (self.mean_where(|value| value > threshold) - self.lower_mean()).max(0.0)
    }

    fn mean_where(&self, counts: impl Fn(f64) -> bool) -> f64 {
        let bins = (0..)
            .map(|bin| self.bins.centre(bin))
            .zip(&self.counts)
            .filter(|&(value, _)| counts(value));
        let (voxels, sum) = bins.fold((0.0, 0.0), |(voxels, sum), (value, &n)| {
            (voxels + f64::from(n), sum + f64::from(n) * value)
        });
        sum / voxels
    }
}
