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
    let (mut from, mut first, mut last, mut count) = (corners[0], DVec3::ZERO, DVec3::ZERO, 0);
    for &corner in corners[1..].iter().chain(&corners[..1]) {
        let edge = corner - from;
        if edge.length_squared() > least {
            // A straight stretch goes by its longest edge, since a short one has little direction.
            let is_turn = turns(last, edge);
            last =
                if is_turn || edge.length_squared() > last.length_squared() { edge } else { last };
            (count, from) = (count + usize::from(is_turn), corner);
            first = if count == 0 { last } else { first };
        }
    }
    count + usize::from(turns(last, first))
}

/// Where a wall is that lies in a plane, within its slack.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flush {
    /// As the heights say, however small they are.
    Either,
    Inside,
    Outside,
}

/// The planes of a tet or a shadow, which measure the parts of a cell's walls in it.
pub(super) struct Sides {
    pub(super) planes: [Plane; 4],
    pub(super) flush: [Flush; 4],
    /// The cell's.
    pub(super) radius: f64,
}

impl Sides {
    /// In coordinates from `origin`. A wall that lies in the surface is no wall.
    pub(super) fn of(tet: &Tet, origin: DVec3, radius: f64) -> Self {
        let flush = |face| if tet.on_surface(face) { Flush::Outside } else { Flush::Either };
        Self {
            planes: [0, 1, 2, 3].map(|face| tet.plane(face, origin)),
            flush: [0, 1, 2, 3].map(flush),
            radius,
        }
    }

    pub(super) fn area_inside(&self, corners: &[DVec3]) -> f64 {
        fan(corners).map(|triangle| self.part_of(triangle)).sum()
    }

    /// Only its corners' heights decide, and two tets give them exactly opposite ones over a shared
    /// face, so even a triangle in that face counts once.
    fn part_of(&self, triangle @ [a, b, c]: [DVec3; 3]) -> f64 {
        let (up, mut heights) = (normal(triangle), [DVec3::ZERO; 4]);
        for ((plane, flush), heights) in self.planes.iter().zip(self.flush).zip(&mut heights) {
            let at = DVec3::new(plane.height(a), plane.height(b), plane.height(c));
            let is_flush =
                flush != Flush::Either && at.abs().max_element() <= plane.slack(self.radius);
            let has_the_tie = at == DVec3::ZERO && plane.normal.dot(up) > 0.0;
            match is_flush {
                true if flush == Flush::Inside => {}
                false if at.min_element() < 0.0 || has_the_tie => *heights = at,
                _ => return 0.0,
            }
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
