//! Chooses the options that find blob-like objects. Every length is a multiple of their radius, and
//! every height a share of their contrast, so the unit and the range of a volume do not matter.

mod histogram;
mod probes;
mod survey;

use std::f64::consts::PI;

use gpuvision_regions::{Frame, Scale};

use self::survey::{GROUND, Sight, Survey};
use crate::chain::{Chain, Result, Values};
use crate::choices::Choices;
use crate::options::Auto;
use crate::steps::{Foreground, Steps};
use crate::{Minima, Options, Relief};

/// The smoothing, and the depth of a waist that parts two objects, in radii.
const SIGMA: f64 = 1.0 / 16.0;
const DEPTH: f64 = 0.1;
/// The least object, as a share of a ball of the radius.
const LEAST_SIZE: f64 = 0.15;

pub(crate) struct Plan<S: Steps> {
    pub(crate) options: Options,
    pub(crate) choices: Choices,
    /// The foreground, unless a threshold was given.
    pub(crate) objects: Option<Foreground<S>>,
}

impl<S: Steps> Chain<'_, S> {
    pub(crate) fn plan(
        &self,
        auto: Auto,
        input: &Values<S>,
        mask: Option<&S::Samples<'_>>,
        has_markers: bool,
    ) -> Result<Plan<S>> {
        let survey = Survey::new(self, input, mask)?;
        let sight = survey.look(auto.dark)?;
        let Sight { dark, radius, contrast } =
            sight.unwrap_or(survey.blank(auto.dark == Some(true)));

        let mut options = Options { auto: None, dark, ..self.options.clone() };
        options.sigma =
            auto.sigma.unwrap_or_else(|| survey.sigma_for(contrast).max(SIGMA * radius));
        options.relief = auto.relief.unwrap_or(Relief::Distance);
        let frame = Frame { lattice: self.lattice, spacing: self.spacing };
        options.min_voxels =
            auto.min_voxels.unwrap_or((LEAST_SIZE * ball_voxels(frame, radius)) as u32);
        if options.minima == Minima::All && !has_markers {
            options.minima = Minima::DeeperThan(match options.relief {
                _ if sight.is_none() => 0.0,
                Relief::Distance => DEPTH * radius,
                Relief::Gradient => DEPTH * contrast / radius,
                Relief::Intensity | Relief::Inverted => DEPTH * contrast,
            });
        }

        let (objects, threshold) = match (options.threshold, sight) {
            (Some(_), _) => (None, None),
            (None, Some(_)) => {
                survey.outline(&options, radius).map(|(objects, height)| (Some(objects), height))?
            }
            (None, None) => {
                let mut nothing = self.steps.mask(self.lattice, None)?;
                self.steps.threshold(
                    &input.samples,
                    Scale::NONE,
                    f64::INFINITY,
                    false,
                    &mut nothing,
                )?;
                (Some(nothing), None)
            }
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

/// The voxels of a ball or a disc, of which a thin stack holds only a slab.
fn ball_voxels(frame: Frame, radius: f64) -> f64 {
    let Frame { lattice, spacing } = frame;
    let share_of_box = if lattice.depth == 1 { PI / 4.0 } else { PI / 6.0 };
    let sides =
        lattice.axes(spacing).map(|axis| (2.0 * radius / axis.spacing).min(axis.length.into()));
    share_of_box * sides[3 - lattice.dimensions()..].iter().product::<f64>()
}
