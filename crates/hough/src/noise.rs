//! What a level's gradients say about its noise, and about chance.
//!
//! A gradient's *power* is its squared length, summed over the channels. The leading bits of a
//! positive float are close to its logarithm, so they serve as a histogram's bin.

/// The bits of a power below those that name its bin: there are 8 bins to a doubling.
pub(crate) const BIN_SHIFT: u32 = 20;
pub(crate) const BINS: usize = 1 << (31 - BIN_SHIFT);

/// The most gradients that are sampled along each axis of a level.
pub(crate) const SAMPLES_A_SIDE: u32 = 256;

/// An edge's gradient is this many standard deviations of the noise, or more.
pub(crate) const EDGE_SIGMAS: f32 = 3.0;

/// What the gradient filter gives for a slope of 1.
const FILTER_GAIN: f64 = 128.0;

/// The distribution of one level's gradients.
pub(crate) struct Gradients {
    /// How many samples lie in each bin or a higher one.
    at_least: Vec<u32>,
}

impl Gradients {
    pub(crate) fn new(histogram: &[u32]) -> Self {
        let mut at_least = histogram.to_vec();
        (1..BINS).rev().for_each(|bin| at_least[bin - 1] += at_least[bin]);
        Self { at_least }
    }

    /// The share of the level where the power is at least this. It is never 0.
    pub(crate) fn share_above(&self, power: f32) -> f64 {
        let bin = (power.to_bits() >> BIN_SHIFT) as usize;
        f64::from(self.at_least[bin.min(BINS - 1)] + 1) / f64::from(self.at_least[0] + 1)
    }

    /// The power that this share of the level exceeds.
    fn exceeded_by(&self, share: f64) -> f32 {
        let count = share * f64::from(self.at_least[0]);
        let bins = self.at_least.partition_point(|&above| f64::from(above) > count);
        f32::from_bits((bins.saturating_sub(1) as u32) << BIN_SHIFT)
    }

    /// The power that stands out of the noise, which is taken from the flattest quarter.
    fn above_noise(&self) -> f32 {
        /// The lower quartile of the squared length of two unit normals: -2 ln(3/4).
        const QUARTILE: f32 = 0.575;

        self.exceeded_by(0.75) / QUARTILE * EDGE_SIGMAS.powi(2)
    }

    /// Where there is no noise, steps this far under the strong edges are taken for rounding.
    fn above_rounding(&self) -> f32 {
        const CONTRAST_RATIO: f32 = 64.0;

        self.exceeded_by(0.001) / CONTRAST_RATIO.powi(2)
    }
}

/// The least power of an edge at each level, unless the user's least `slope` sets them.
pub(crate) fn thresholds(levels: &[Gradients], slope: Option<f64>) -> Vec<f32> {
    // Shrinking adds no noise, but it can leave a crowded level with nothing flat.
    let mut noise = f32::MAX;
    let threshold = |level: &Gradients| {
        noise = noise.min(level.above_noise());
        let chosen = slope.map(|slope| (slope * FILTER_GAIN).powi(2) as f32);
        chosen.unwrap_or(noise.max(level.above_rounding())).max(f32::MIN_POSITIVE)
    };
    levels.iter().map(threshold).collect()
}
