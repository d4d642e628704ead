//! What a level's gradients say about its noise, and about chance.
//!
//! A gradient's *power* is its squared length, summed over the channels. The leading bits of a
//! positive float are close to its logarithm, so they serve as a histogram's bin.

use crate::constants::{
    BIN_SHIFT, CROWD_CONTRAST, EDGE_SIGMAS, NOISELESS_CONTRAST, STAIRCASE_LEEWAY,
};

pub(crate) const BINS: usize = 1 << (31 - BIN_SHIFT);

/// What the gradient filter gives for a slope of 1.
const FILTER_GAIN: f64 = 128.0;

/// What a level takes for an edge.
#[derive(Clone, Copy)]
pub(crate) struct Threshold {
    /// The least power.
    pub(crate) power: f32,
    /// How many times the usual tolerance its direction has.
    pub(crate) leeway: f32,
}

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

    /// The power of the strong edges.
    fn strong(&self) -> f32 {
        self.exceeded_by(0.001)
    }

    /// The power that would stand out of the noise if this flattest share of the level were noise.
    /// The squared length of two unit normals is under `-2 ln(1 - p)` with probability `p`.
    fn above_flattest(&self, share: f64) -> f32 {
        let variance = self.exceeded_by(1.0 - share) / (-2.0 * (1.0 - share).ln()) as f32;
        variance * EDGE_SIGMAS.powi(2)
    }

    /// The power that stands out of the noise, which is taken from the flattest quarter. In a crowd
    /// of small circles that quarter is edges too: if the strong edges would not be well clear of
    /// it, the flattest hundredth has a say, which for true noise is the same.
    fn above_noise(&self) -> f32 {
        let in_a_crowd = self.above_flattest(0.01).max(self.strong() / CROWD_CONTRAST.powi(2));
        self.above_flattest(0.25).min(in_a_crowd)
    }

    /// Whether its flattest quarter varies by no more than floats round.
    fn is_noiseless(&self) -> bool {
        self.above_flattest(0.25) <= self.strong() * (64.0 * f32::EPSILON).powi(2)
    }

    /// Where there is no noise, steps this far under the strong edges are taken for rounding.
    fn above_rounding(&self) -> f32 {
        self.strong() / NOISELESS_CONTRAST.powi(2)
    }
}

/// Without noise, whole numbers turn smooth shading into steps of 1, which are no edges unless they
/// are all that there is, as in a mask.
fn above_banding(levels: &[Gradients]) -> f32 {
    /// The power of a step of 2 between two columns.
    const STEP_OF_TWO: f32 = 96.0 * 96.0;

    let strongest = levels.iter().map(Gradients::strong).fold(0.0, f32::max);
    if levels[0].above_flattest(0.25) < STEP_OF_TWO / 16.0 {
        STEP_OF_TWO.min(strongest / 16.0)
    } else {
        0.0
    }
}

/// Each level's threshold. The user's least `slope`, if any, sets the powers.
pub(crate) fn thresholds(
    levels: &[Gradients],
    slope: Option<f64>,
    is_integer: bool,
) -> Vec<Threshold> {
    let banding = if is_integer { above_banding(levels) } else { 0.0 };
    let chosen = slope.map(|slope| (slope * FILTER_GAIN).powi(2) as f32);
    let (is_drawn, mut noise) = (levels[0].is_noiseless(), f32::MAX);
    let threshold = |(index, level): (usize, &Gradients)| {
        // Shrinking adds no noise, but it can leave a crowded level with nothing flat.
        noise = noise.min(level.above_noise());
        let rounding = if is_drawn { level.above_rounding() } else { 0.0 };
        Threshold {
            power: chosen.unwrap_or(noise.max(rounding).max(banding)).max(f32::MIN_POSITIVE),
            leeway: if is_drawn && index == 0 { STAIRCASE_LEEWAY } else { 1.0 },
        }
    };
    levels.iter().enumerate().map(threshold).collect()
}
