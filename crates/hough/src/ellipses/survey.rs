//! How much of an outline is seen, and whether that is enough.

use std::f32::consts::{PI, TAU};

use super::ellipse::Ellipse;
use super::hit::Hit;
use super::plane::{cross, length};
use super::sheet::Sheet;
use super::trace::{Search, Trace, members, share, trace};
use crate::constants::{
    CIRCLE_GRADIENTS, ELLIPSE_GRADIENTS, EXACT_RAYS, LEAST_SEEN, LOOSE_RAYS, RAYS,
    SEEN_A_ROUGHNESS, SEEN_A_RUN, WHOLE,
};
use crate::level::{self, INDEPENDENT_PIXELS};
use crate::outline::ray_direction;

/// An outline with enough evidence.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    pub(super) ellipse: Ellipse,
    pub(super) is_dark: bool,
    /// The rays whose edges follow it in runs.
    pub(super) seen: u64,
    framed: u64,
    /// The mean squared miss of those edges, as a share of the squared limit.
    pub(super) roughness: f32,
    /// Their mean strength.
    pub(super) strength: f32,
    /// The share of the rays that must be seen.
    pub(super) needed: f32,
}

impl Survey {
    pub(super) fn accept(sheet: &Sheet, ellipse: Ellipse, is_dark: bool) -> Option<Self> {
        let search = Search::new(sheet, &ellipse, is_dark, 0.0);
        let trace = trace(sheet, &ellipse, search, 0, RAYS);
        let (seen, runs) = runs(sheet, &trace);
        let hits = || trace.met().filter(|(ray, _)| seen >> ray & 1 == 1).map(|(_, hit)| hit);
        let mean = |of: fn(&Hit) -> f32| hits().map(of).sum::<f32>() / seen.count_ones() as f32;
        let mut survey = Self {
            ellipse,
            is_dark: mean(|hit| hit.is_dark.into()) > 0.5,
            seen,
            framed: trace.framed,
            roughness: mean(|hit| hit.foot.miss.powi(2)) / search.max_miss.powi(2),
            strength: mean(|hit| hit.strength.into()),
            needed: 0.0,
        };
        survey.needed = match sheet.options.min_coverage {
            Some(least) => least as f32 * share(seen) / survey.coverage(),
            None => survey.share_needed(sheet, runs),
        };
        (share(seen) >= survey.needed && survey.beats_chance(sheet)).then_some(survey)
    }

    /// The share of the outline's length that is seen.
    pub(super) fn coverage(&self) -> f32 {
        let span = |ray| length(self.ellipse.outwards(ray_direction(ray, RAYS)));
        members(self.seen).map(span).sum::<f32>() / members(u64::MAX).map(span).sum::<f32>()
    }

    /// Whether nearly all is seen that the frame leaves, and that is half or more.
    pub(super) fn is_whole(&self) -> bool {
        share(self.seen) >= self.whole()
    }

    fn whole(&self) -> f32 {
        WHOLE * share(self.framed).max(0.5)
    }

    /// A third, and more of an exact outline the rougher and the more broken it is, and of a loose
    /// one the longer it is, as it may be two things side by side. A small one must be whole, as
    /// blur rounds every corner into a short arc.
    fn share_needed(&self, sheet: &Sheet, runs: u32) -> f32 {
        let least = if sheet.is_loose() {
            ((LEAST_SEEN + self.ellipse.elongation()).min(WHOLE) * share(self.framed))
                .max(LEAST_SEEN)
        } else {
            (LEAST_SEEN + SEEN_A_ROUGHNESS * self.roughness + SEEN_A_RUN * runs as f32).min(WHOLE)
        };
        // In a foam, the small bubbles have few gradients to spare.
        let gradients =
            if sheet.is_loose() && sheet.index == 0 { CIRCLE_GRADIENTS } else { ELLIPSE_GRADIENTS };
        let arc = gradients * INDEPENDENT_PIXELS as f32 / (TAU * self.ellipse.radius);
        least.max(arc.min(self.whole()))
    }

    fn beats_chance(&self, sheet: &Sheet) -> bool {
        let (radius, band) = (self.ellipse.radius, sheet.max_miss(&self.ellipse).max(1.0));
        let trials = f64::from(TAU * radius * share(self.framed)) / INDEPENDENT_PIXELS;
        let strong = sheet.level.gradients.share_above(sheet.level.power_of(self.strength));
        let aligned = sheet.max_turn() / PI * if sheet.is_loose() { 1.0 } else { 2.0 };
        let chance = f64::from(aligned) * (strong * f64::from(band)).min(1.0);
        let seen = f64::from(share(self.seen) / share(self.framed));
        // Outlines that differ by less than the band are one.
        let outlines = sheet.level.size.pixels() as f32 * radius / band.powi(3);
        let evidence = level::evidence(trials, seen, chance, outlines.into());
        // A loose outline's runs must also lie along chains, which chance seldom grants.
        seen > chance
            && if sheet.is_loose() { evidence > 0.0 } else { level::is_meaningful(evidence) }
    }
}

/// The rays in runs along one chain that show the outline's shape, and how many runs those are.
fn runs(sheet: &Sheet, trace: &Trace) -> (u64, u32) {
    let max_turn = sheet.max_turn();
    let following = trace.rays_where(|hit| hit.is_aligned(max_turn));
    let at = |ray: u32| trace.hits[(ray % RAYS) as usize];
    let chain = |ray: u32| at(ray).map(|(_, chain)| chain);
    let on_one_chain: u64 =
        (0..RAYS).map(|ray| u64::from(chain(ray) == chain(ray + 1)) << ray).sum();
    let joined_to_next = following & following.rotate_right(1) & on_one_chain;
    if joined_to_next == u64::MAX {
        return (u64::MAX, 0);
    }
    let run = |start: u32| {
        let count = joined_to_next.rotate_right(start).trailing_ones() + 1;
        let hits = (start..start + count).filter_map(at).map(|(hit, _)| hit);
        let counts = if sheet.is_loose() {
            count >= LOOSE_RAYS
        } else {
            count >= EXACT_RAYS && curves_alike(hits)
        };
        counts.then(|| (u64::MAX >> (RAYS - count)).rotate_left(start))
    };
    let starts = members(joined_to_next & !joined_to_next.rotate_left(1));
    starts.filter_map(run).fold((0, 0), |(seen, runs), run| (seen | run, runs + 1))
}

/// Whether a run's normal swings more as the outline's does than as a straight edge's, which turns
/// from it by as much as the outline's own swings.
fn curves_alike(run: impl Iterator<Item = Hit>) -> bool {
    let (mut sums, mut swing, mut last) = ([0.0; 5], 0.0, None);
    for hit in run {
        swing += last.replace(hit.foot.normal).map_or(0.0, |last| cross(last, hit.foot.normal));
        let terms = [1.0, swing, hit.turn, swing * swing, swing * hit.turn];
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }
    let [count, x, y, xx, xy] = sums;
    (count * xy - x * y).abs() < 0.5 * (count * xx - x * x)
}
