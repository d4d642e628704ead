//! What a closed surface tells of a point. `kernels/lloyd/solid.cuh` does the same.

use std::ops::ControlFlow;

use glam::{DVec2, DVec3};

use crate::geometry::{Bounds, Triangle, nearest_to_origin};
use crate::tree::{Search, Tree};

impl Tree<Triangle> {
    /// Calls `visit` with the distance from a point to each place where the line along an axis
    /// crosses the surface, and 1 if it leaves the solid there or -1 if it enters.
    pub(crate) fn for_each_crossing(
        &self,
        point: DVec3,
        axis: usize,
        mut visit: impl FnMut(f64, i32),
    ) {
        let mut line = Bounds { low: point, high: point };
        (line.low[axis], line.high[axis]) = (f64::NEG_INFINITY, f64::INFINITY);
        let visit_leaf = |leaf| {
            for &[a, b, c] in self.leaf(leaf) {
                if let Some((distance, sign)) = crossing([a - point, b - point, c - point], axis) {
                    visit(distance, sign);
                }
            }
            ControlFlow::Continue(())
        };
        let _ = self.for_each_leaf(|bounds| bounds.overlaps(&line), visit_leaf);
    }

    /// How often the surface wraps a point: 1 inside the solid and 0 outside.
    pub(crate) fn winding(&self, point: DVec3) -> i32 {
        let mut winding = 0;
        self.for_each_crossing(point, 0, |distance, sign| {
            winding += sign * i32::from(distance > 0.0)
        });
        winding
    }

    /// The step from a point to the nearest one on the surface.
    pub(crate) fn step_from(&self, point: DVec3) -> DVec3 {
        let mut nearest = Nearest { surface: self, point, step: DVec3::INFINITY };
        let _ = self.search_around(point, &mut nearest);
        nearest.step
    }
}

/// That of the axis itself.
#[inline]
fn crossing([a, b, c]: Triangle, axis: usize) -> Option<(f64, i32)> {
    let flat = |corner: DVec3| DVec2::new(corner[(axis + 1) % 3], corner[(axis + 2) % 3]);
    let (u, v, w) = (flat(a), flat(b), flat(c));
    let sign = side(u, v);
    if sign == 0 || side(v, w) != sign || side(w, u) != sign {
        return None;
    }
    let shares = DVec3::new(v.perp_dot(w), w.perp_dot(u), u.perp_dot(v)).abs() + f64::MIN_POSITIVE;
    Some(((shares / shares.element_sum()).dot(DVec3::new(a[axis], b[axis], c[axis])), sign))
}

/// The exact sign of a cross product. If that is 0, the origin counts as a little to one side, the
/// same for all edges, so that a line through an edge or a vertex crosses just one triangle.
#[inline]
fn side(a: DVec2, b: DVec2) -> i32 {
    let (left, right) = (a.x * b.y, a.y * b.x);
    let sign = |value: f64| i32::from(value > 0.0) - i32::from(value < 0.0);
    if left != right {
        return sign(left - right);
    }
    let lost = a.x.mul_add(b.y, -left) - a.y.mul_add(b.x, -right);
    [lost, a.y - b.y, b.x - a.x].into_iter().map(sign).find(|&sign| sign != 0).unwrap_or(0)
}

struct Nearest<'a> {
    surface: &'a Tree<Triangle>,
    point: DVec3,
    step: DVec3,
}

impl Search for Nearest<'_> {
    fn reach(&self) -> f64 {
        self.step.length_squared()
    }

    fn visit_leaf(&mut self, leaf: usize) -> ControlFlow<()> {
        for triangle in self.surface.leaf(leaf) {
            let step = nearest_to_origin(triangle.map(|corner| corner - self.point));
            if step.length_squared() < self.reach() {
                self.step = step;
            }
        }
        ControlFlow::Continue(())
    }
}
