//! What the neighbourhoods of some voxels tell of the noise and the edges.

use gpuvision_regions::Frame;

use crate::steps::Patch;

const MOST_PROBES: usize = 1 << 17;
const CENTRE: usize = 13;
/// What a step along x, y and z adds to a direction.
const STRIDES: [usize; 3] = [1, 3, 9];

pub(super) struct Probes {
    /// Spread over the volume, and off its faces.
    pub(super) voxels: Vec<u32>,
    /// The stride in a patch and the spacing of each axis that is long enough to have a middle.
    axes: Vec<(usize, f64)>,
    /// The finest spacing.
    pub(super) step: f64,
    /// The most voxels along an axis, times that.
    pub(super) side: f64,
}

/// How the strong edges bend.
pub(super) struct Bend {
    /// Most of an outline curves around its object, even where objects are packed and the ground is
    /// the smaller part.
    pub(super) is_around_dark: bool,
    pub(super) radius: f64,
}

impl Probes {
    pub(super) fn new(Frame { lattice, spacing }: Frame) -> Self {
        let lengths = [lattice.width, lattice.height, lattice.depth];
        let long: Vec<usize> = (0..3).filter(|&axis| lengths[axis] > 2).collect();
        let is_inside = |&voxel: &u32| {
            long.iter().all(|&axis| (1..lengths[axis] - 1).contains(&lattice.position(voxel)[axis]))
        };
        // One from each stretch, at a place that follows no row or period.
        let stretch = lattice.count().div_ceil(MOST_PROBES);
        let scattered = |index: usize| {
            index * stretch + (index.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) % stretch
        };
        let voxels =
            (0..lattice.count() / stretch).map(|index| scattered(index) as u32).filter(is_inside);
        let step = long.iter().map(|&axis| spacing[axis]).reduce(f64::min).unwrap_or(spacing[0]);
        Self {
            voxels: voxels.collect(),
            axes: long.iter().map(|&axis| (STRIDES[axis], spacing[axis])).collect(),
            step,
            side: long.iter().map(|&axis| f64::from(lengths[axis]) * step).fold(0.0, f64::max),
        }
    }

    /// The deviation of white noise, from the steps between neighbours. The largest hundredth are
    /// clipped, since edges make them.
    pub(super) fn noise(&self, patches: &[Patch]) -> f64 {
        /// Their mean, for normal noise of deviation 1.
        const CLIPPED_MEAN: f64 = 1.124;

        let next = CENTRE + self.axes.first().map_or(0, |&(stride, _)| stride);
        let mut steps: Vec<f32> =
            patches.iter().map(|patch| patch[next].abs()).filter(|it| it.is_finite()).collect();
        if steps.is_empty() {
            return 0.0;
        }
        let count = steps.len();
        let clip = *steps.select_nth_unstable_by(count * 99 / 100, f32::total_cmp).1;
        steps.iter().map(|step| f64::from(step.min(clip))).sum::<f64>()
            / count as f64
            / CLIPPED_MEAN
    }

    /// Each probe has a vote as heavy as the square of its slope.
    pub(super) fn bend(&self, patches: &[Patch]) -> Bend {
        let (mut weights, mut votes, mut curvatures, sharpest) = (0.0, 0.0, 0.0, 0.5 / self.step);
        for (weight, curvature) in
            patches.iter().map(|patch| self.level_curvature(patch)).filter(|(_, it)| it.is_normal())
        {
            weights += weight;
            votes += weight * curvature.signum();
            curvatures += weight * curvature.clamp(-sharpest, sharpest);
        }
        let radius = (self.axes.len() as f64 - 1.0) * weights / curvatures.abs();
        Bend { is_around_dark: votes < 0.0, radius: radius.min(self.side / 4.0).max(self.step) }
    }

    /// The square of the slope, and the sum of the level surface's curvatures: positive around a peak.
    fn level_curvature(&self, patch: &Patch) -> (f64, f64) {
        let at = |direction: usize| f64::from(patch[direction]);
        let across = |middle: usize, (stride, spacing): (usize, f64)| {
            (at(middle + stride) - at(middle - stride)) / (2.0 * spacing)
        };
        let (mut square, mut laplacian, mut along_slope) = (0.0, 0.0, 0.0);
        for &a in &self.axes {
            let straight = (at(CENTRE + a.0) + at(CENTRE - a.0)) / a.1.powi(2);
            square += across(CENTRE, a).powi(2);
            laplacian += straight;
            for &b in &self.axes {
                let mixed = || (across(CENTRE + b.0, a) - across(CENTRE - b.0, a)) / (2.0 * b.1);
                along_slope +=
                    across(CENTRE, a) * across(CENTRE, b) * if a == b { straight } else { mixed() };
            }
        }
        (square, (along_slope / square - laplacian) / square.sqrt())
    }
}
