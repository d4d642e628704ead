//! One level, ready to be searched, and how closely its edges must follow an outline.

use super::chains::Chains;
use super::edge_map::{EdgeMap, Point};
use super::ellipse::Ellipse;
use crate::constants::{LEAST_MISS, LOOSEST_TURN, PULL, RIGID, TURN_TOLERANCE};
use crate::level::Level;
use crate::{Options, Shape, outline, pyramid};

pub(super) struct Sheet<'a> {
    /// 0 for the finest.
    pub(super) index: u32,
    pub(super) level: &'a Level,
    pub(super) options: &'a Options,
    pub(super) edges: EdgeMap,
    pub(super) chains: Chains,
}

impl Sheet<'_> {
    pub(super) fn point(&self, number: u32) -> &Point {
        &self.edges.points[number as usize]
    }

    /// The picture's pixels to one of its own.
    pub(super) fn scale(&self) -> f32 {
        pyramid::scale(self.index) as f32
    }

    /// An outline of another sheet in this one's pixels.
    pub(super) fn adopt(&self, ellipse: &Ellipse, from: &Self) -> Ellipse {
        let scale = from.scale() / self.scale();
        let [from, to] = [from, self].map(|sheet| sheet.level.size.middle());
        Ellipse {
            centre: [0, 1].map(|axis| to[axis] + scale * (ellipse.centre[axis] - from[axis])),
            radius: scale * ellipse.radius,
            stretch: ellipse.stretch.map(|part| scale * part),
        }
    }

    /// Whether outlines may be deformed. Any edge then seems to follow one for a while, so only
    /// long runs of one polarity count.
    pub(super) fn is_loose(&self) -> bool {
        self.options.tolerance > 0.0
    }

    /// How far from an outline its edges may lie.
    pub(super) fn max_miss(&self, ellipse: &Ellipse) -> f32 {
        let loose = LEAST_MISS + self.options.tolerance as f32 * ellipse.radius;
        outline::tolerance(ellipse.radius).max(loose)
    }

    /// The sine of the angle by which they may turn from it.
    pub(super) fn max_turn(&self) -> f32 {
        (TURN_TOLERANCE * self.level.threshold.leeway + 2.0 * self.options.tolerance as f32)
            .min(LOOSEST_TURN)
    }

    /// How hard an outline resists stretching, if its edges stray by this share of
    /// [`Self::max_miss`]. The more they stray, the less a long fit says.
    pub(super) fn stiffness(&self, stray: f32) -> f32 {
        match self.options.shape {
            Shape::Circle => RIGID,
            Shape::Ellipse => PULL * (stray * self.options.tolerance as f32).powi(2),
        }
    }
}
