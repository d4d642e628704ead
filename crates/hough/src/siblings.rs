//! Proposes the circles that lie close inside and outside a large one.
//!
//! The level that votes for a large circle is too coarse to tell them apart, as on a target or a
//! thick rim. They are tried one by one around its fitted centre, and those found propose in turn.

use std::collections::HashSet;

use crate::outline::{Fit, Outline};
use crate::pyramid::{REACH, scale};

/// Between the radii that are tried. A fit reaches half as far.
const STEP: f32 = 3.0;

/// The share of the radius within which circles blur into one on the level that votes for them.
const BLURRED: f32 = 0.25;

/// The coverage at which a fit's centre can be relied on.
const SEED_COVERAGE: f32 = 0.6;

/// Remembers what has been tried, so that the search ends.
pub(crate) struct Siblings {
    max_radius: f64,
    tried: HashSet<[i32; 4]>,
}

impl Siblings {
    pub(crate) fn new(max_radius: f64) -> Self {
        Self { max_radius, tried: HashSet::new() }
    }

    pub(crate) fn propose(&mut self, fits: &[Fit]) -> Vec<Outline> {
        let is_seed =
            |fit: &&Fit| fit.outline.radius > REACH as f32 && fit.coverage() >= SEED_COVERAGE;
        let mut seeds: Vec<_> = fits.iter().filter(is_seed).collect();
        seeds.sort_unstable_by_key(|&fit| bytemuck::bytes_of(fit));

        let mut proposals = Vec::new();
        for &Fit { outline, .. } in seeds {
            let [x, y] = [outline.x, outline.y].map(|place| (place / STEP).floor() as i32);
            let greatest = (self.max_radius / scale(outline.level)) as f32 + STEP;
            let [first, last] = [1.0 - BLURRED, 1.0 + BLURRED]
                .map(|share| ((share * outline.radius).min(greatest) / STEP) as i32);
            for step in first + 1..=last {
                let radius = step as f32 * STEP;
                let is_itself = (radius - outline.radius).abs() < 1.5 * STEP;
                if !is_itself && self.tried.insert([outline.level as i32, x, y, step]) {
                    let stretch = outline.stretch.map(|part| part * radius / outline.radius);
                    proposals.extend([-1.0, 1.0].map(|sign| Outline {
                        radius,
                        stretch,
                        sign,
                        ..outline
                    }));
                }
            }
        }
        proposals
    }
}
