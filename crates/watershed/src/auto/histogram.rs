//! The two classes of a histogram.

use gpuvision_regions::Scale;

use crate::otsu::Bins;

pub(super) struct Histogram {
    pub(super) bins: Bins,
    pub(super) counts: Vec<u32>,
}

/// How the objects part from the ground.
pub(super) struct Parting {
    pub(super) ground: f64,
    /// How far above that the objects are.
    pub(super) contrast: f64,
    /// A threshold that parts the two well, and one that the faint objects need.
    pub(super) thresholds: [f64; 2],
}

impl Histogram {
    /// By Otsu's classes, unless they are nearer than `least_contrast`: the objects are then too few
    /// to make a class, which only halves the noise.
    pub(super) fn parting(&self, least_contrast: f64) -> Parting {
        let otsu = self.bins.threshold(&self.counts, Scale::NONE);
        let ground = self.mean_where(|value| value <= otsu);
        let contrast = self.mean_where(|value| value > otsu) - ground;
        if contrast > least_contrast {
            return Parting { ground, contrast, thresholds: [otsu, otsu.midpoint(self.li())] };
        }
        let (ground, top) = (self.mean(), self.bins.centre(self.bins.count - 1));
        Parting { ground, contrast: top - ground, thresholds: [ground.midpoint(top); 2] }
    }

    pub(super) fn range(&self) -> f64 {
        self.bins.centre(self.bins.count - 1) - self.bins.centre(0)
    }

    /// The threshold of least cross entropy (Li and Lee, 1993). It lies lower than Otsu's where the
    /// objects differ in brightness.
    fn li(&self) -> f64 {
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
