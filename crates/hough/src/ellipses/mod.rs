//! From edges to ellipses, and to outlines that are not exact.
//!
//! Votes along single normals do not meet in an ellipse's centre, so this follows the edges
//! instead. That is work for the host, whichever device found them.

mod arcs;
mod chains;
mod conic;
mod edge_map;
mod ellipse;
mod find;
mod fit;
mod hit;
mod plane;
mod proposals;
mod rivals;
mod sheet;
mod stroke;
mod survey;
mod trace;

use std::ops::RangeInclusive;

use rayon::prelude::*;

use self::arcs::Arc;
use self::chains::Chains;
use self::edge_map::EdgeMap;
use self::find::Find;
use self::hit::Hit;
use self::proposals::Proposal;
use self::sheet::Sheet;
use crate::constants::{FLANK, GROWTH, LEAST_COARSE_RADIUS};
use crate::level::Level;
use crate::listing::Listing;
use crate::neighbours::Neighbours;
use crate::{Circle, Options};

/// The finds of each frame, given its levels.
pub(crate) fn find(
    listing: &Listing,
    frames: &[Vec<Level>],
    radii: &RangeInclusive<f64>,
    options: &Options,
) -> Vec<Vec<Circle>> {
    let rows =
        |levels: &[Level]| levels.iter().map(|level| level.size.height as usize).sum::<usize>();
    let of_frame = |(frame, levels): (usize, &Vec<Level>)| {
        let sheet = |index: usize| {
            let (level, top) = (&levels[index], frame * rows(levels) + rows(&levels[..index]));
            let edges = EdgeMap::new(listing, top, level.size);
            Sheet { index: index as u32, level, options, chains: Chains::new(&edges), edges }
        };
        let sheets: Vec<_> = (0..levels.len()).into_par_iter().map(sheet).collect();
        let finds = search(&sheets, radii);
        rivals::winners(&sheets[0], &finds, radii).into_iter().map(Find::circle).collect()
    };
    frames.par_iter().enumerate().map(of_frame).collect()
}

/// From the finest level up: first what single arcs propose, then pairs of those that are left.
fn search(sheets: &[Sheet], radii: &RangeInclusive<f64>) -> Vec<Find> {
    let arcs: Vec<_> = sheets.par_iter().map(arcs::arcs).collect();
    let mut finds = Vec::new();
    for (sheet, arcs) in sheets.iter().zip(&arcs) {
        let [least, most] =
            [radii.start(), radii.end()].map(|&radius| radius as f32 / sheet.scale());
        let least = if sheet.index > 0 { least.max(LEAST_COARSE_RADIUS) } else { least };
        let try_all = |mut proposals: Vec<Proposal>| -> Vec<Find> {
            proposals.retain(|it| (least / GROWTH..most * GROWTH).contains(&it.ellipse.radius));
            proposals
                .par_iter()
                .filter_map(|it| Find::new(&sheets[..=sheet.index as usize], it))
                .collect()
        };
        let arcs = unexplained(sheet, &sheets[0], arcs.iter().collect(), &finds);
        let found = try_all(proposals::of_single(&arcs));
        let arcs = unexplained(sheet, &sheets[0], arcs, &found);
        finds.extend(found);
        finds.extend(try_all(proposals::of_pairs(sheet, &arcs)));
    }
    finds
}

/// The arcs that do not lie on a whole find.
fn unexplained<'a>(
    sheet: &Sheet,
    finest: &Sheet,
    arcs: Vec<&'a Arc<'a>>,
    finds: &[Find],
) -> Vec<&'a Arc<'a>> {
    let points = |arc: &Arc| {
        let ([a, d], [b, c]) = (arc.inset_by(0.25), arc.inset_by(0.5));
        [a, b, c, d].map(|number| sheet.point(number))
    };
    let mut all = Neighbours::new(sheet.level.size, arcs.len());
    arcs.iter().enumerate().for_each(|(index, arc)| all.insert(&points(arc)[1].place(), index));
    let mut is_left = vec![true; arcs.len()];
    for find in finds.iter().filter(|find| find.survey.is_whole()) {
        let ellipse = sheet.adopt(&find.ellipse, finest);
        let limit = sheet.max_miss(&ellipse) + if find.half_stroke > 0.0 { FLANK } else { 0.5 };
        let follows = |hit: Hit| hit.foot.miss.abs() < limit && hit.is_aligned(sheet.max_turn());
        for index in all.within(&ellipse.centre, f64::from(ellipse.half_axes()[0] + limit)) {
            is_left[index] &=
                !points(arcs[index]).into_iter().all(|it| follows(Hit::new(&ellipse, it)));
        }
    }
    arcs.into_iter().zip(is_left).filter_map(|(arc, is_left)| is_left.then_some(arc)).collect()
}
