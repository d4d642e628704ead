//! Looks at a volume, on its device, for objects and their outlines.

use std::f64::consts::PI;

use gpuvision_regions::values::Number;
use gpuvision_regions::{Connectivity, Frame, Scale};

use super::histogram::{Histogram, Parting};
use super::probes::Probes;
use crate::Options;
use crate::chain::{Chain, Result, Values};
use crate::otsu::Bins;
use crate::steps::{Foreground, Heights, Steps};

/// The smoothing of the first look, in voxels. It doubles in two tries.
const FIRST_SIGMA: f64 = 1.2;
const TRIES: i32 = 8;

// In deviations of the noise that is left: the contrast at which objects are seen, and the one at
// which they are outlined; the range that noise alone does not reach; and the least height of a
// threshold or of a class.
const CLEAR: f64 = 16.0;
const CLEARER: f64 = 20.0;
const WIDE: f64 = 32.0;
const NOISE_MARGIN: f64 = 4.0;

// In radii: how far the ground is sought; the specks that are no object's peak; how far a peak counts.
pub(super) const GROUND: f64 = 2.5;
const SPECK: f64 = 0.2;
const PEAK: f64 = 0.7;

/// How far from the ground toward Otsu's and Li's thresholds the faintest object begins. It can be low,
/// since a brighter one ends at a share of its own peak.
const FAINTEST: f64 = 0.75;
const SHARE_OF_PEAK: f32 = 0.45;
/// How far toward the threshold a voxel is still on the ground.
const DRAIN: f64 = 0.5;

/// What a first look shows.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub(super) dark: bool,
    pub(super) radius: f64,
    pub(super) contrast: f64,
}

pub(super) struct Survey<'a, S: Steps> {
    chain: &'a Chain<'a, S>,
    /// The values with no specks, and NaN outside the mask.
    cleaned: Heights<S>,
    everywhere: Foreground<S>,
    probes: Probes,
    noise: f64,
}

impl<'a, S: Steps> Survey<'a, S> {
    pub(super) fn new(
        chain: &'a Chain<'a, S>,
        input: &Values<S>,
        mask: Option<&S::Samples<'_>>,
    ) -> Result<Self> {
        let (steps, lattice) = (chain.steps, chain.lattice.with(Connectivity::Corners));
        let heights = steps.heights(&input.samples, input.scale, &steps.mask(lattice, mask)?)?;
        let probes = Probes::new(Frame { lattice, spacing: chain.spacing });
        let noise = probes.noise(&steps.patches(lattice, &heights, &probes.voxels)?);
        let (cleaned, everywhere) =
            (steps.despeckle(lattice, &heights)?, steps.mask(lattice, None)?);
        Ok(Self { chain, cleaned, everywhere, probes, noise })
    }

    /// What stands in for a sight where there is none.
    pub(super) fn blank(&self, dark: bool) -> Sight {
        Sight { dark, radius: self.probes.step, contrast: f64::INFINITY }
    }

    /// Smooths until something stands clear of the noise; `None` if nothing ever does.
    pub(super) fn look(&self, dark: Option<bool>) -> Result<Option<Sight>> {
        let (steps, lattice) = (self.chain.steps, self.chain.lattice.with(Connectivity::Corners));
        for sigma in self.sigmas(FIRST_SIGMA, 2_f64.sqrt()).take(TRIES as usize) {
            let (heights, noise) = (self.smoothed(sigma, false)?, self.noise_after(sigma));
            let samples = || steps.borrow(lattice, &heights);
            let Some(histogram) = self.histogram(&samples(), &self.everywhere)? else { break };
            // A few small objects do not move Otsu's classes, but they widen the range.
            if histogram.parting(0.0).contrast <= CLEAR * noise && histogram.range() <= WIDE * noise
            {
                continue;
            }
            let bend = self.probes.bend(&steps.patches(lattice, &heights, &self.probes.voxels)?);
            let dark = dark.unwrap_or(bend.is_around_dark);
            let raised = steps.heights(&samples(), upward(dark), &self.everywhere)?;
            drop(heights);
            return self.measure(raised, noise, Sight { dark, radius: bend.radius, contrast: 0.0 });
        }
        Ok(None)
    }

    /// The bend of the edges gives too large a radius in noise, and the thickness of a first
    /// foreground does in clumps, so the lesser is taken.
    fn measure(
        &self,
        mut heights: Heights<S>,
        noise: f64,
        by_bend: Sight,
    ) -> Result<Option<Sight>> {
        let Chain { steps, lattice, spacing, .. } = *self.chain;
        let Some(Parting { ground, contrast, thresholds: [threshold, _] }) =
            self.level(&mut heights, by_bend.radius, noise)?
        else {
            return Ok(None);
        };
        let (mut objects, drains) =
            (steps.mask(lattice, None)?, self.drains(&heights, ground, threshold)?);
        self.keep_above(&heights, threshold, &mut objects)?;
        drop(heights);
        steps.fill_holes(lattice.with(Connectivity::Faces), &mut objects, drains.as_ref())?;

        // A ball's mean depth is its radius over one more than its dimensions. Distances between
        // voxels' centres overstate it by about a third of a step.
        let depths = self.histogram(&steps.distance(&objects, lattice.axes(spacing))?, &objects)?;
        let thickness = depths.map_or(f64::INFINITY, |depths| {
            (-depths.mean() - self.probes.step / 3.0) * (lattice.dimensions() + 1) as f64
        });
        Ok(Some(Sight { radius: by_bend.radius.min(thickness), contrast, ..by_bend }))
    }

    /// The objects, and the height at which the faintest begins.
    pub(super) fn outline(
        &self,
        options: &Options,
        radius: f64,
    ) -> Result<(Foreground<S>, Option<f64>)> {
        let Chain { steps, lattice, .. } = *self.chain;
        let (mut heights, noise) =
            (self.smoothed(options.sigma, options.dark)?, self.noise_after(options.sigma));
        let parting = self.level(&mut heights, radius, noise)?;
        let (ground, threshold) =
            parting.map_or((0.0, f64::INFINITY), |it| (it.ground, it.thresholds[1]));
        let faintest = (FAINTEST * (threshold - ground)).max(NOISE_MARGIN * noise);
        let (mut objects, drains) =
            (steps.mask(lattice, None)?, self.drains(&heights, ground, ground + faintest)?);
        self.keep_above(&heights, ground + faintest, &mut objects)?;

        let peaks = self.opened(&heights, SPECK * radius, PEAK * radius)?;
        steps.subtract(&mut heights, &peaks, SHARE_OF_PEAK)?;
        self.keep_above(&heights, ground * f64::from(1.0 - SHARE_OF_PEAK), &mut objects)?;
        steps.fill_holes(lattice.with(Connectivity::Faces), &mut objects, drains.as_ref())?;
        // A hole may hold NaN, which is never an object.
        self.keep_above(&self.cleaned, f64::NEG_INFINITY, &mut objects)?;
        Ok((objects, Some(faintest).filter(|height| height.is_finite())))
    }

    /// The smoothed values, or with `dark` their negative.
    fn smoothed(&self, sigma: f64, dark: bool) -> Result<Heights<S>> {
        let Chain { steps, lattice, .. } = *self.chain;
        let cleaned = Values::computed(steps.borrow(lattice, &self.cleaned));
        let smoothed = self.chain.smoothed(&cleaned, sigma)?.unwrap_or(cleaned);
        Ok(steps.heights(&smoothed.samples, upward(dark), &self.everywhere)?)
    }

    /// The voxels down on the ground. A hole that has one is a gap between packed objects, and not
    /// a dim part of one. There are none if all holes are to be filled.
    fn drains(
        &self,
        heights: &Heights<S>,
        ground: f64,
        threshold: f64,
    ) -> Result<Option<Foreground<S>>> {
        let Chain { steps, lattice, options, .. } = *self.chain;
        if options.fill_holes {
            return Ok(None);
        }
        let (mut drains, level) =
            (steps.mask(lattice, None)?, ground + DRAIN * (threshold - ground));
        steps.threshold(&steps.borrow(lattice, heights), Scale::NONE, level, true, &mut drains)?;
        Ok(Some(drains))
    }

    /// Takes away the ground, which is whatever is too wide to be an object, and parts what is left.
    fn level(&self, heights: &mut Heights<S>, radius: f64, noise: f64) -> Result<Option<Parting>> {
        let Chain { steps, lattice, .. } = *self.chain;
        let ground = self.opened(heights, GROUND * radius, GROUND * radius)?;
        steps.subtract(heights, &ground, 1.0)?;
        let histogram = self.histogram(&steps.borrow(lattice, heights), &self.everywhere)?;
        Ok(histogram.map(|histogram| histogram.parting(NOISE_MARGIN * noise)))
    }

    /// The least height in a box around each voxel, and then the greatest of those in another. Each
    /// pass triples a box's side.
    fn opened(
        &self,
        heights: &Heights<S>,
        least_within: f64,
        greatest_within: f64,
    ) -> Result<Heights<S>> {
        let Chain { steps, lattice, spacing, .. } = *self.chain;
        let (axes, mut opened) = (lattice.axes(spacing), None);
        for (takes_greatest, within) in [(false, least_within), (true, greatest_within)] {
            for axis in axes {
                let (wanted, mut reach) =
                    (((within / axis.spacing).round() as u32).min(axis.length - 1), 0_u32);
                while reach < wanted {
                    let step = (wanted - reach).min(reach.saturating_mul(2).saturating_add(1));
                    opened = Some(steps.widen(
                        lattice,
                        opened.as_ref().unwrap_or(heights),
                        axis,
                        step,
                        takes_greatest,
                    )?);
                    reach += step;
                }
            }
        }
        opened.map_or_else(|| Ok(steps.widen(lattice, heights, axes[2], 0, true)?), Ok)
    }

    fn keep_above(
        &self,
        heights: &Heights<S>,
        least: f64,
        objects: &mut Foreground<S>,
    ) -> Result<()> {
        let Chain { steps, lattice, .. } = *self.chain;
        Ok(steps.threshold(&steps.borrow(lattice, heights), Scale::NONE, least, false, objects)?)
    }

    /// Of floats; `None` if none is finite.
    fn histogram(
        &self,
        samples: &S::Samples<'_>,
        inside: &Foreground<S>,
    ) -> Result<Option<Histogram>> {
        let Some(extent) = self.chain.steps.extent(samples, Some(inside))? else { return Ok(None) };
        let bins = Bins::spanning(Number::Double, extent, false);
        Ok(Some(Histogram { bins, counts: self.chain.steps.histogram(samples, inside, bins)? }))
    }

    /// Rising from so many voxels, for as long as they fit in the volume.
    fn sigmas(&self, first: f64, ratio: f64) -> impl Iterator<Item = f64> {
        let Probes { step, side, .. } = self.probes;
        std::iter::successors(Some(first * step), move |sigma| Some(sigma * ratio))
            .take_while(move |&sigma| sigma < side)
    }

    /// The least smoothing that leaves the noise well under the contrast.
    pub(super) fn sigma_for(&self, contrast: f64) -> f64 {
        let largest = FIRST_SIGMA * 2_f64.sqrt().powi(TRIES) * self.probes.step;
        let suffices =
            |&sigma: &f64| CLEARER * self.noise_after(sigma) <= contrast || sigma > largest;
        self.sigmas(0.3, 1.1).find(suffices).unwrap_or(0.0)
    }

    /// The deviation that a Gaussian leaves of white noise.
    fn noise_after(&self, sigma: f64) -> f64 {
        let axes = self.chain.lattice.axes(self.chain.spacing).into_iter();
        let averaged = axes
            .map(|axis| (2.0 * PI.sqrt() * sigma / axis.spacing).clamp(1.0, axis.length.into()));
        self.noise / averaged.product::<f64>().sqrt()
    }
}

/// The scale in which the objects are the higher.
fn upward(dark: bool) -> Scale {
    Scale { slope: if dark { -1.0 } else { 1.0 }, intercept: 0.0 }
}
