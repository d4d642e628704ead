//! The measures of a face. `kernels/lloyd/polygon.cuh` does the same.

use glam::{DVec2, DVec3};

use crate::geometry::{Plane, Tet, normal};

/// A triangle that four planes have cut has at most seven corners.
const MOST_CORNERS: usize = 8;

/// The triangles from a polygon's first corner.
pub(super) fn fan(corners: &[DVec3]) -> impl Iterator<Item = [DVec3; 3]> {
    corners[1..].windows(2).map(|edge| [corners[0], edge[0], edge[1]])
}

pub(super) fn area(corners: &[DVec3]) -> f64 {
    fan(corners).map(normal).sum::<DVec3>().length() / 2.0
}

/// The number of its edges, without those shorter than `rounding`, or that bend by less.
pub(super) fn edge_count(corners: &[DVec3], rounding: f64) -> usize {
    let least = rounding * rounding;
    let turns = |a: DVec3, b: DVec3| {
        a.cross(b).length_squared() > least * a.length_squared().max(b.length_squared())
    };
    let (mut from, mut first, mut last, mut count) = (corners[0], None, DVec3::ZERO, 0);
    for &corner in corners[1..].iter().chain(&corners[..1]) {
        let edge = corner - from;
        if edge.length_squared() > least {
            count += usize::from(turns(last, edge));
            first.get_or_insert(edge);
            (from, last) = (corner, edge);
        }
    }
    count + usize::from(turns(last, first.unwrap_or_default()))
}

/// The planes of a tet, which measure the parts of walls in it.
pub(super) struct Sides {
    planes: [Plane; 4],
    /// A wall this near a face of the surface is that surface, and no wall.
    surface_slacks: [Option<f64>; 4],
}

impl Sides {
    /// In coordinates from `origin`, for a cell of this radius.
    pub(super) fn of(tet: &Tet, origin: DVec3, radius: f64) -> Self {
        let planes = [0, 1, 2, 3].map(|face| tet.plane(face, origin));
        let slack = |face: usize| tet.on_surface(face).then(|| planes[face].slack(radius));
        Self { planes, surface_slacks: [0, 1, 2, 3].map(slack) }
    }

    /// The area of a triangle's part inside. Only its corners' heights decide, and two tets give
    /// them exactly opposite ones over a shared face, so even a triangle in that face counts once.
    pub(super) fn area_inside(&self, triangle: [DVec3; 3]) -> f64 {
        let heights = self.planes.map(|plane| DVec3::from(triangle.map(|it| plane.height(it))));
        let up = normal(triangle);
        let excludes = |face: usize| {
            let (heights, plane) = (heights[face], self.planes[face]);
            let has_the_tie = heights == DVec3::ZERO && plane.normal.dot(up) > 0.0;
            heights.min_element() >= 0.0 && !has_the_tie
                || self.surface_slacks[face].is_some_and(|it| heights.abs().max_element() <= it)
        };
        if (0..4).any(excludes) {
            return 0.0;
        }

        // In shares of the two edges from the first corner.
        let (mut corners, mut count) = ([DVec2::ZERO; MOST_CORNERS], 3);
        (corners[1], corners[2]) = (DVec2::X, DVec2::Y);
        for at in heights.into_iter().filter(|heights| heights.max_element() > 0.0) {
            let height = |point: DVec2| at.x + point.x * (at.y - at.x) + point.y * (at.z - at.x);
            let (before, before_count) = (corners, std::mem::take(&mut count));
            for (place, &from) in before[..before_count].iter().enumerate() {
                let to = before[(place + 1) % before_count];
                let (low, high) = (height(from), height(to));
                let crossing =
                    ((low > 0.0) != (high > 0.0)).then(|| from.lerp(to, low / (low - high)));
                for corner in (low <= 0.0).then_some(from).into_iter().chain(crossing) {
                    corners[count.min(MOST_CORNERS - 1)] = corner;
                    count = (count + 1).min(MOST_CORNERS);
                }
            }
        }
        let turn = |place: usize| corners[place].perp_dot(corners[(place + 1) % count]);
        (0..count).map(turn).sum::<f64>() * up.length() / 2.0
    }
}
