//! From a proposal to a find: fitted, judged, and measured on the finest level that shows it.

use super::ellipse::Ellipse;
use super::fit::{polish, settle};
use super::proposals::Proposal;
use super::sheet::Sheet;
use super::stroke::{Side, side};
use super::survey::Survey;
use super::trace::{Search, share, trace};
use crate::constants::{CLEAR_STRENGTH, PROVEN_ELLIPSE_RADIUS, PROVEN_RADIUS, RAYS, WHOLE};
use crate::{Circle, Polarity};

pub(super) struct Find {
    /// In the picture's pixels; of a ring, its middle.
    pub(super) ellipse: Ellipse,
    /// How far a ring's sides lie from its middle, or else 0.
    pub(super) half_stroke: f32,
    /// The side of a pixel of the level where it was measured.
    pub(super) pixel: f32,
    pub(super) survey: Survey,
}

impl Find {
    /// The proposal is in the pixels of the last sheet.
    pub(super) fn new(sheets: &[Sheet], proposal: &Proposal) -> Option<Self> {
        let surveyed = |sheet, ellipse, is_dark| {
            Survey::accept(sheet, settle(sheet, ellipse, is_dark)?, is_dark)
        };
        let (mut sheet, finer_sheets) = sheets.split_last()?;
        let mut survey = surveyed(sheet, proposal.ellipse, proposal.is_dark)?;
        for finer in finer_sheets.iter().rev() {
            let ellipse = finer.adopt(&survey.ellipse, sheet);
            let holds = |found: &Survey| share(found.seen) >= WHOLE * share(survey.seen);
            match surveyed(finer, ellipse, survey.is_dark).filter(holds) {
                Some(found) => (sheet, survey) = (finer, found),
                None if overrules(finer, &ellipse, &survey) => return None,
                None => break,
            }
        }
        // Had the edges of a strong one been sharp, a finer level would have overruled it.
        let is_faint = survey.strength < 2.0 * CLEAR_STRENGTH as f32;
        let is_blob = sheet.index > 0 && survey.ellipse.radius < PROVEN_RADIUS && is_faint;
        if is_blob || sheet.level.shows_only_shading(sheet.index) {
            return None;
        }

        let gap = match side(sheet, &survey) {
            Side::Only => 0.0,
            Side::Beside(gap) => gap,
            Side::Halo => return None,
        };
        let mut ellipse = polish(sheet, &survey.ellipse, survey.is_dark, survey.roughness.sqrt())?;
        ellipse.radius += 0.5 * gap;
        let (ellipse, pixel) = (sheets[0].adopt(&ellipse, sheet), sheet.scale());
        Some(Self { ellipse, half_stroke: 0.5 * gap.abs() * pixel, pixel, survey })
    }

    /// What its roughness leaves of its coverage.
    pub(super) fn score(&self) -> f32 {
        self.survey.coverage() * (1.0 - self.survey.roughness)
    }

    pub(super) fn circle(&self) -> Circle {
        let Ellipse { centre: [x, y], radius, stretch } = self.ellipse;
        Circle {
            x: x.into(),
            y: y.into(),
            radius: radius.into(),
            score: self.score().into(),
            coverage: self.survey.coverage().into(),
            polarity: match (self.half_stroke > 0.0, self.survey.is_dark) {
                (true, _) => Polarity::Ring,
                (false, true) => Polarity::Dark,
                (false, false) => Polarity::Bright,
            },
            stretch: stretch.map(f64::from),
        }
    }
}

/// Whether a finer level, on which an outline does not hold, shows most of its edges clearly: then
/// it is something else, that blur has rounded. A ragged rim is no objection to what is proven.
fn overrules(finer: &Sheet, ellipse: &Ellipse, coarse: &Survey) -> bool {
    let is_proven = match finer.is_loose() {
        true => coarse.ellipse.radius >= PROVEN_RADIUS,
        false => coarse.ellipse.radius >= PROVEN_ELLIPSE_RADIUS && coarse.is_whole(),
    };
    if is_proven {
        return false;
    }
    let search = Search::new(finer, ellipse, coarse.is_dark, finer.max_miss(ellipse));
    let clear = trace(finer, ellipse, search, 0, RAYS)
        .rays_where(|hit| u32::from(hit.strength) >= CLEAR_STRENGTH);
    3.0 * share(clear & coarse.seen) > 2.0 * share(coarse.seen)
}
