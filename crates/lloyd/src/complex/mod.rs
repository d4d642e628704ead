//! The cells as one conforming complex, whose vertices they share.
//!
//! Each cell is cut out again with exact predicates, so that all agree on which planes and
//! triangles meet in a vertex. Those then name it. Degenerate input is nudged apart for that, and
//! the vertices that come to coincide are merged afterwards.

mod clipping;
mod exports;
mod formulas;
mod hull;
mod merging;
mod number;
mod numbering;
mod outline;
mod pieces;
mod scene;
mod shape;
mod skin;
mod space;
mod tracing;

use glam::DVec3;

pub use self::exports::{Edges, Polyhedra, Surfaces};
use self::numbering::trace_all;
use self::scene::Scene;
use self::shape::Shape;
use self::skin::Skin;
use crate::cpu::{Sites, evaluate};
use crate::survey::{Detail, Survey};
use crate::{Error, Solid};

/// The surface is drawn in by this share of the solid's size, or by this share of its coordinates
/// if that is more. Things touch, and vertices are merged, within so many hairs.
const HAIR: [f64; 2] = [1e-12, 2e-15];
const TOUCHING: f64 = 10.0;
const MERGED: f64 = 1000.0;

pub(crate) struct Complex {
    /// Along the curve, with each one's place in the input.
    shapes: Vec<Shape>,
    sites: Vec<u32>,
    points: Vec<DVec3>,
    /// Nearer things touch.
    tolerance: f64,
}

impl Complex {
    pub(crate) fn new(solid: &Solid, sites: &Sites, positions: &[DVec3]) -> Result<Self, Error> {
        let hair = (HAIR[0] * solid.bounds.size()).max(HAIR[1] * solid.bounds.farthest());
        let skin = &Skin::of(solid, hair);
        let traced = |sites: &Sites, goes_on| {
            let indices: Vec<u32> = sites.tree.items.iter().map(|site| site.index).collect();
            let numbered = trace_all(&Scene::new(solid, skin, sites, positions), goes_on)?;
            Ok::<_, Error>(numbered.map(|numbered| (numbered, indices)))
        };
        let ((mut shapes, points), sites) = match traced(sites, false)? {
            Some(all) => all,
            // A nudge could give a site with no cell half of its twin's, so those are left out.
            None => {
                let cells = evaluate(solid, sites, Survey::of(Detail::None)).cells;
                traced(&sites.only(solid, |index| cells[index].volume > 0.0), true)?
                    .expect("it goes on")
            }
        };
        merging::merge(&mut shapes, &points, MERGED * hair);
        Ok(Self { shapes, sites, points, tolerance: TOUCHING * hair })
    }
}
