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
mod shape;
mod skin;
mod space;
mod tracing;

use glam::DVec3;

pub use self::exports::{Edges, Polyhedra, Surfaces};
use self::numbering::trace_all;
use self::shape::Shape;
use self::skin::Skin;
use self::tracing::{Traced, trace};
use crate::cpu::{Name, Scratch, Sites, evaluate, touching};
use crate::survey::{Detail, Survey};
use crate::{Error, Solid};

/// The surface is drawn in by this share of the solid's size, or by this share of its coordinates
/// if that is more. Things touch, and vertices are merged, within so many hairs.
const HAIR: [f64; 2] = [1e-12, 2e-15];
const TOUCHING: f64 = 10.0;
const MERGED: f64 = 1000.0;

const TOO_MANY: &str = "the cells have more than 2^32 - 1 corners";

pub(crate) struct Complex {
    /// Along the curve, with each one's place in the input.
    shapes: Vec<Shape>,
    sites: Vec<u32>,
    points: Vec<DVec3>,
    /// Nearer things touch.
    tolerance: f64,
}

/// What every cell is made from.
struct Scene<'a> {
    solid: &'a Solid,
    skin: &'a Skin,
    sites: &'a Sites,
    /// As they were given, in the order of the input.
    positions: &'a [DVec3],
    /// By rank, how many periods each is from where the tree has it, if there are any.
    periods: Vec<DVec3>,
    /// A power of two that makes the solid's size about 1.
    scale: f64,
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

impl<'a> Scene<'a> {
    fn new(solid: &'a Solid, skin: &'a Skin, sites: &'a Sites, positions: &'a [DVec3]) -> Self {
        let repeating = if solid.periodic().is_some() { &sites.tree.items[..] } else { &[] };
        let periods =
            repeating.iter().map(|it| sites.enclosure.periods(positions[it.index as usize]));
        let scale = 2_f64.powi(-solid.bounds.size().log2().round() as i32);
        Self { solid, skin, sites, positions, periods: periods.collect(), scale }
    }

    fn position(&self, rank: u32) -> DVec3 {
        self.positions[self.sites.tree.items[rank as usize].index as usize]
    }

    /// The periods from a neighbour, as it was given, to its image beside the given site.
    fn shift(&self, rank: u32, neighbor: Name) -> DVec3 {
        let periods = |rank: u32| self.periods.get(rank as usize).copied().unwrap_or_default();
        neighbor.image.steps() + periods(rank) - periods(neighbor.rank)
    }

    fn trace(&self, rank: usize, scratch: &mut Scratch) -> Option<Traced> {
        touching(self.sites, rank, scratch).map(|walls| trace(self, rank, &walls))
    }
}

/// Scrambles the bits of a number, as SplitMix64 does.
fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}
