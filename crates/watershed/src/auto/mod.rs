//! Chooses the options that find blob-like objects. Every length is a multiple of their radius, and
//! every height a share of their contrast, so the unit and the range of a volume do not matter.

mod histogram;
mod probes;

use std::f64::consts::PI;

use gpuvision_regions::values::Number;
use gpuvision_regions::{Connectivity, Frame, Scale};

use self::histogram::Histogram;
use self::probes::Probes;
use crate::chain::{Chain, Result, Values};
use crate::otsu::Bins;
use crate::steps::{Foreground, Heights, Steps};
use crate::{Minima, Options, Relief};

/// The smoothing of the first look, in voxels. It doubles in two tries.
const FIRST_SIGMA: f64 = 1.2;
const TRIES: i32 = 8;
/// The contrast over the noise that is left: for that look, and for the objects' outlines.
const CLEAR: f64 = 16.0;
const CLEARER: f64 = 20.0;
/// No threshold is nearer to the ground than so many times that noise.
const NOISE_MARGIN: f64 = 4.0;

// In radii: the smoothing; how far the ground is sought; the specks that are no object's peak; how
// far a peak counts; and the depth of a waist that parts two objects.
const SIGMA: f64 = 1.0 / 16.0;
const GROUND: f64 = 2.5;
const SPECK: f64 = 0.2;
const PEAK: f64 = 0.7;
const DEPTH: f64 = 0.1;

/// How far from the ground toward Otsu's and Li's thresholds the faintest object begins. It can be low,
/// since a brighter one ends at a share of its own peak.
const FAINTEST: f64 = 0.75;
const SHARE_OF_PEAK: f32 = 0.45;
/// How far toward the threshold a voxel is still on the ground.
const DRAIN: f64 = 0.5;
/// The least object, as a share of a ball of the radius.
const LEAST_SIZE: f64 = 0.15;

/// The choices that [`Options::auto`] is not to make.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Auto {
    /// [`Options::dark`].
    pub dark: Option<bool>,
    /// [`Options::sigma`].
    pub sigma: Option<f64>,
    /// [`Options::relief`], which is otherwise the distance.
    pub relief: Option<Relief>,
    /// [`Options::min_voxels`].
    pub min_voxels: Option<u32>,
}

/// What [`Options::auto`] chose, or was given. Lengths are in the unit of the spacing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choices {
    /// Whether the objects are darker than their ground.
    pub dark: bool,
    /// Their typical radius.
    pub radius: f64,
    /// The smoothing.
    pub sigma: f64,
    /// How far around each voxel the ground was sought, unless a threshold was given.
    pub background: Option<f64>,
    /// How far from the ground the faintest object begins, unless a threshold was given or the
    /// volume is blank.
    pub threshold: Option<f64>,
    /// The depth of the minima, unless the sources were given in another way.
    pub depth: Option<f64>,
    /// The least size.
    pub min_voxels: u32,
}

pub(crate) struct Plan<S: Steps> {
    pub(crate) options: Options,
    pub(crate) choices: Choices,
    /// The foreground, unless a threshold was given.
    pub(crate) objects: Option<Foreground<S>>,
}

/// What a first look shows.
struct Sight {
    dark: bool,
    radius: f64,
    contrast: f64,
}

struct Survey<'a, 'b, S: Steps> {
    chain: &'a Chain<'a, S>,
    input: &'a Values<'b, S>,
    probes: Probes,
    noise: f64,
}

impl<S: Steps> Chain<'_, S> {
    pub(crate) fn plan(
        &self,
        auto: Auto,
        input: &Values<S>,
        mask: Option<&S::Samples<'_>>,
        has_markers: bool,
    ) -> Result<Plan<S>> {
        let (steps, lattice, frame) =
            (self.steps, self.lattice, Frame { lattice: self.lattice, spacing: self.spacing });
        let probes = Probes::new(frame);
        let noise = probes.noise(&steps.patches(
            lattice.with(Connectivity::Corners),
            &input.samples,
            input.scale,
            &probes.voxels,
        )?);
        let survey = Survey { chain: self, input, probes, noise };
        let sight = survey.look(auto.dark, steps.mask(lattice, mask)?)?;
        let is_blank = sight.is_none();
        let Sight { dark, radius, contrast } = sight.unwrap_or(Sight {
            dark: auto.dark == Some(true),
            radius: survey.probes.step,
            contrast: f64::INFINITY,
        });

        let mut options = Options { auto: None, dark, ..self.options.clone() };
        options.sigma =
            auto.sigma.unwrap_or_else(|| survey.sigma_for(contrast).max(SIGMA * radius));
        options.relief = auto.relief.unwrap_or(Relief::Distance);
        let ball =
            if lattice.depth == 1 { PI * radius.powi(2) } else { 4.0 / 3.0 * PI * radius.powi(3) };
        options.min_voxels = auto.min_voxels.unwrap_or((LEAST_SIZE * ball / frame.voxel()) as u32);
        if options.minima == Minima::All && !has_markers {
            options.minima = Minima::DeeperThan(match options.relief {
                _ if is_blank => 0.0,
                Relief::Distance => DEPTH * radius,
                Relief::Gradient => DEPTH * contrast / radius,
                Relief::Intensity | Relief::Inverted => DEPTH * contrast,
            });
        }

        let mut objects =
            options.threshold.is_none().then(|| steps.mask(lattice, mask)).transpose()?;
        let threshold = match &mut objects {
            Some(objects) if is_blank => {
                survey.keep_above(&input.samples, f64::INFINITY, objects).map(|()| None)?
            }
            Some(objects) => survey.outline(&options, radius, objects)?,
            None => None,
        };
        let choices = Choices {
            dark,
            radius,
            sigma: options.sigma,
            background: objects.is_some().then_some(GROUND * radius),
            threshold,
            depth: if let Minima::DeeperThan(depth) = options.minima { Some(depth) } else { None },
            min_voxels: options.min_voxels,
        };
        Ok(Plan { options, choices, objects })
    }
}

impl<S: Steps> Survey<'_, '_, S> {
    /// Smooths until something stands clear of the noise; `None` if nothing ever does.
    fn look(&self, dark: Option<bool>, inside: Foreground<S>) -> Result<Option<Sight>> {
        let Chain { steps, lattice, .. } = *self.chain;
        for sigma in self.sigmas(FIRST_SIGMA, 2_f64.sqrt()).take(TRIES as usize) {
            let smoothed = self.chain.smoothed(self.input, sigma)?;
            let Values { samples, scale, .. } = smoothed.as_ref().unwrap_or(self.input);
            let Some(histogram) = self.histogram(samples, &inside)? else { break };
            // A few small objects do not move Otsu's classes, but they widen the range.
            if histogram.contrast().max(histogram.range() / 4.0) <= CLEAR * self.noise_after(sigma)
            {
                continue;
            }
            let patches = steps.patches(
                lattice.with(Connectivity::Corners),
                samples,
                *scale,
                &self.probes.voxels,
            )?;
            let bend = self.probes.bend(&patches);
            let dark = dark.unwrap_or(bend.is_around_dark);
            let heights = steps.heights(samples, signed(*scale, dark))?;
            drop(smoothed);
            return self.measure(heights, dark, bend.radius, inside);
        }
        Ok(None)
    }

    /// The bend of the edges gives too large a radius in noise, and the thickness of Otsu's
    /// foreground does in clumps, so the lesser is taken.
    fn measure(
        &self,
        mut heights: Heights<S>,
        dark: bool,
        bend_radius: f64,
        mut objects: Foreground<S>,
    ) -> Result<Option<Sight>> {
        let Chain { steps, lattice, spacing, .. } = *self.chain;
        self.level(&mut heights, bend_radius)?;
        let Some(histogram) = self.histogram(&steps.borrow(lattice, &heights), &objects)? else {
            return Ok(None);
        };
        self.keep_above(&steps.borrow(lattice, &heights), histogram.otsu(), &mut objects)?;
        let drains = self.drains(&heights, histogram.lower_mean(), histogram.otsu())?;
        drop(heights);
        steps.fill_holes(lattice.with(Connectivity::Faces), &mut objects, drains.as_ref())?;

        // A ball's mean depth is its radius over one more than its dimensions. Distances between
        // voxels' centres overstate it by about a third of a step.
        let depths = self.histogram(&steps.distance(&objects, lattice.axes(spacing))?, &objects)?;
        let thickness = depths.map_or(f64::INFINITY, |depths| {
            (-depths.mean() - self.probes.step / 3.0) * (lattice.dimensions() + 1) as f64
        });
        Ok(Some(Sight { dark, radius: bend_radius.min(thickness), contrast: histogram.contrast() }))
    }

    /// Keeps the objects, and returns the height at which the faintest begins.
    fn outline(
        &self,
        options: &Options,
        radius: f64,
        objects: &mut Foreground<S>,
    ) -> Result<Option<f64>> {
        let Chain { steps, lattice, .. } = *self.chain;
        let smoothed = self.chain.smoothed(self.input, options.sigma)?;
        let Values { samples, scale, .. } = smoothed.as_ref().unwrap_or(self.input);
        let mut heights = steps.heights(samples, signed(*scale, options.dark))?;
        drop(smoothed);
        self.level(&mut heights, radius)?;

        let histogram = self.histogram(&steps.borrow(lattice, &heights), objects)?;
        let (ground, parting) = histogram
            .map_or((0.0, f64::INFINITY), |it| (it.lower_mean(), it.otsu().midpoint(it.li())));
        let faintest =
            (FAINTEST * (parting - ground)).max(NOISE_MARGIN * self.noise_after(options.sigma));
        self.keep_above(&steps.borrow(lattice, &heights), ground + faintest, objects)?;

        let drains = self.drains(&heights, ground, ground + faintest)?;

        let peaks = self.opened(&heights, SPECK * radius, PEAK * radius)?;
        steps.subtract(&mut heights, &peaks, SHARE_OF_PEAK)?;
        self.keep_above(
            &steps.borrow(lattice, &heights),
            ground * f64::from(1.0 - SHARE_OF_PEAK),
            objects,
        )?;
        steps.fill_holes(lattice.with(Connectivity::Faces), objects, drains.as_ref())?;
        // A hole may hold NaN, which is never an object.
        steps.threshold(&self.input.samples, Scale::NONE, f64::INFINITY, true, objects)?;
        Ok(Some(faintest).filter(|height| height.is_finite()))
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

    /// Takes away the ground: whatever is too wide to be an object.
    fn level(&self, heights: &mut Heights<S>, radius: f64) -> Result<()> {
        let ground = self.opened(heights, GROUND * radius, GROUND * radius)?;
        Ok(self.chain.steps.subtract(heights, &ground, 1.0)?)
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
        samples: &S::Samples<'_>,
        height: f64,
        objects: &mut Foreground<S>,
    ) -> Result<()> {
        Ok(self.chain.steps.threshold(samples, Scale::NONE, height, false, objects)?)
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
    fn sigma_for(&self, contrast: f64) -> f64 {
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
fn signed(Scale { slope, intercept }: Scale, dark: bool) -> Scale {
    if dark { Scale { slope: -slope, intercept: -intercept } } else { Scale { slope, intercept } }
}
