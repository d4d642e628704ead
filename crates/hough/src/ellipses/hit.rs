//! An edge, as an outline sees it.

use super::edge_map::Point;
use super::ellipse::{Ellipse, Foot};
use super::plane::{cross, dot};
use crate::constants::MAX_CURVATURE;
use crate::edge;
use crate::level::SMOOTHING_VARIANCE;

#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub(super) foot: Foot,
    /// The sine of the angle from the outline's normal to the edge's.
    pub(super) turn: f32,
    /// Whether the brighter side is the outside.
    pub(super) is_dark: bool,
    pub(super) strength: u8,
}

impl Hit {
    #[inline(always)]
    pub(super) fn new(ellipse: &Ellipse, point: &Point) -> Self {
        let (mut foot, normal) = (ellipse.foot(point.place()), point.normal());
        foot.miss += 0.5 * SMOOTHING_VARIANCE as f32 * foot.curvature.min(MAX_CURVATURE);
        let (is_dark, turn) = (dot(foot.normal, normal) > 0.0, cross(foot.normal, normal));
        Self {
            foot,
            turn: if is_dark { turn } else { -turn },
            is_dark,
            strength: point.edge.strength,
        }
    }

    /// Whether it turns by less than this sine, and two deviations of its noise.
    pub(super) fn is_aligned(&self, max_turn: f32) -> bool {
        edge::is_aligned(self.turn, max_turn, self.strength.into())
    }
}
