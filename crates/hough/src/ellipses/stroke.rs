//! Looks for the other side of a thin stroke.

use super::sheet::Sheet;
use super::survey::Survey;
use super::trace::{Search, members, trace};
use crate::constants::{HALO_STRENGTH, RAYS, WIDEST_STROKE};

pub(super) enum Side {
    /// The outline of a filled thing.
    Only,
    /// One of a stroke's two. The other lies so far outside it.
    Beside(f32),
    /// What sharpening leaves around a far stronger edge.
    Halo,
}

pub(super) fn side(sheet: &Sheet, survey: &Survey) -> Side {
    let ellipse = &survey.ellipse;
    let look = |is_dark, slack| {
        let search = Search { takes_either: false, ..Search::new(sheet, ellipse, is_dark, slack) };
        trace(sheet, ellipse, search, 0, RAYS)
    };
    let is_most = |count: usize| 2 * count >= survey.seen.count_ones() as usize;
    let others = look(!survey.is_dark, WIDEST_STROKE);
    if !is_most(others.met().count()) {
        return Side::Only;
    }

    // The edges of close neighbours are opposite too, but neither parallel nor evenly far.
    let (owns, max_turn) = (look(survey.is_dark, 0.0), 1.5 * sheet.max_turn());
    let gap_and_excess = |ray: u32| {
        let ((own, _), (other, _)) = (owns.hits[ray as usize]?, others.hits[ray as usize]?);
        let excess = f32::from(other.strength) - f32::from(own.strength);
        ((own.turn - other.turn).abs() < max_turn)
            .then_some([other.foot.miss - own.foot.miss, excess])
    };
    let mut pairs: Vec<_> = members(survey.seen).filter_map(gap_and_excess).collect();
    pairs.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let Some(&[gap, _]) = pairs.get(pairs.len() / 2) else { return Side::Only };
    pairs.retain(|pair| (pair[0] - gap).abs() < 1.0);
    let excess = pairs.iter().map(|pair| pair[1]).sum::<f32>() / pairs.len() as f32;

    // A small printed ring is two ellipses, and the wall of a small bubble is one.
    let (widest, stoutest) = match sheet.is_loose() {
        true => (WIDEST_STROKE + sheet.max_miss(ellipse), 1.0),
        false => (WIDEST_STROKE, 0.5),
    };
    let is_thin = gap.abs() < widest.min(stoutest * (ellipse.radius + 0.5 * gap));
    match is_thin && is_most(pairs.len()) {
        true if excess > HALO_STRENGTH => Side::Halo,
        true if excess > -HALO_STRENGTH => Side::Beside(gap),
        _ => Side::Only,
    }
}
