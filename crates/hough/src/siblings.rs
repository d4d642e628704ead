//! Proposes the circles that lie close inside and outside a large one.
//!
//! The level that votes for a large circle is too coarse to tell them apart, as on a target or a
//! thick rim. They are tried one by one around its fitted centre, and those found propose in turn.

use std::collections::HashMap;

use crate::constants::{BLURRED, FIRST_SLACK, REACH, WHOLE};
use crate::outline::{Fit, Outline};
use crate::pyramid::scale;

/// Between the radii that are tried. A fit reaches half as far.
const STEP: f32 = 2.0 * FIRST_SLACK;

/// Remembers what has been tried, so that the search ends.
pub(crate) struct Siblings {
    max_radius: f64,
    /// The steps around each centre, by its level and pixel.
    tried: HashMap<[i32; 3], Vec<i32>>,
}

impl Siblings {
    pub(crate) fn new(max_radius: f64) -> Self {
        Self { max_radius, tried: HashMap::new() }
    }

    pub(crate) fn propose(&mut self, fits: &[Fit]) -> Vec<Outline> {
        let is_seed = |fit: &&Fit| {
            (1.0 + BLURRED) * fit.outline.radius > REACH as f32 && fit.coverage() >= WHOLE
        };
        let mut seeds: Vec<_> = fits.iter().filter(is_seed).collect();
        // The smoothest first: a mirror keeps that order.
        seeds.sort_unstable_by_key(|&fit| (fit.roughness.to_bits(), bytemuck::bytes_of(fit)));

        let mut proposals = Vec::new();
        for &Fit { outline, .. } in seeds {
            let [x, y] = [outline.x, outline.y].map(|place| place.floor() as i32);
            let greatest = (self.max_radius / scale(outline.level)) as f32 + STEP;
            let [first, last] = [1.0 - BLURRED, 1.0 + BLURRED]
                .map(|share| ((share * outline.radius).min(greatest) / STEP) as i32);
            let tried = self.tried.entry([outline.level as i32, x, y]).or_default();
            for step in first + 1..=last {
                let radius = step as f32 * STEP;
                let is_itself = (radius - outline.radius).abs() < 1.5 * STEP;
                if !is_itself && radius > REACH as f32 && !tried.contains(&step) {
                    tried.push(step);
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
