//! Equal boxes that cover the inside of a closed surface, and not much else.

use glam::DVec3;
use rayon::prelude::*;

use super::{Solid, stop_if};
use crate::geometry::{Bounds, Plane, Triangle, normal};

/// The boxes are halved until they hold at most this many times the solid's volume, or there are
/// this many.
const SLACK: f64 = 3.0;
const MOST_BOXES: usize = 1 << 18;

pub(super) struct Cover {
    /// The lowest corner of each.
    pub(super) corners: Vec<DVec3>,
    pub(super) sides: DVec3,
}

impl Cover {
    pub(super) fn of(solid: &Solid) -> Self {
        let (mut corners, mut sides) =
            (vec![solid.bounds.low], solid.bounds.high - solid.bounds.low);
        while corners.len() < MOST_BOXES
            && corners.len() as f64 * sides.element_product() > SLACK * solid.volume
        {
            let half = DVec3::AXES[sides.max_position()] * (sides.max_element() / 2.0);
            sides -= half;
            let halves = corners.par_iter().flat_map_iter(|&low| [low, low + half]);
            corners =
                halves.filter(|&low| may_meet(solid, &Bounds { low, high: low + sides })).collect();
        }
        Self { corners, sides }
    }
}

fn may_meet(solid: &Solid, bounds: &Bounds) -> bool {
    let crosses = |&triangle: &Triangle| {
        let (up, bounds_from_it) = (normal(triangle), bounds.relative_to(triangle[0]));
        let reaches = |normal| Plane { normal, offset: 0.0 }.least_height(&bounds_from_it) <= 0.0;
        Bounds::around(triangle).overlaps(bounds) && reaches(up) && reaches(-up)
    };
    let visit = |leaf| stop_if(solid.surface.leaf(leaf).iter().any(crosses));
    solid.surface.for_each_leaf(|other| other.overlaps(bounds), visit).is_break()
        || solid.surface.winding(bounds.centre()) > 0
}
