//! The part of a convex cell that lies inside a closed surface.
//!
//! Seen from a point in the cell, whatever lies behind a triangle is one step farther in or out. So
//! the part is the whole cell or nothing, as that point is, plus or minus each triangle's shadow.

use glam::DVec3;

use super::cell::Cell;
use super::census::Inside;
use super::clip::{Overlap, cut_piece, integrate_uniform, lies_on};
use super::polygon::{Flush, Sides, area};
use super::polyhedron::Polyhedron;
use crate::geometry::{Plane, Triangle, normal};
use crate::integrals::Integrals;

/// A triangle that is narrower than this share of its length has no plane to speak of.
const FLATNESS: f64 = 1e-14;

pub(super) struct Shadows {
    /// From the cell's origin.
    pub(super) viewpoint: DVec3,
    pub(super) sums: Integrals,
}

impl Shadows {
    /// The weights are uneven, so that no symmetry puts the viewpoint on the surface.
    pub(super) fn new(cell: &Cell) -> Self {
        let weights = (0..).map(|place| 1.0 / (f64::from(place) + std::f64::consts::PI));
        let add = |(sum, total), (vertex, weight)| (sum + vertex * weight, total + weight);
        let (sum, total): (DVec3, f64) =
            cell.shape.vertices().zip(weights).fold((DVec3::ZERO, 0.0), add);
        Self { viewpoint: sum / total, sums: Integrals::default() }
    }

    /// Adds the whole cell so many times.
    pub(super) fn add_cell(&mut self, cell: &mut Cell, times: f64, inside: Option<&mut Inside>) {
        self.sums = self.sums.plus(integrate_uniform(cell.shape).bulk_times(times));
        if let Some(inside) = inside {
            inside.add(cell, |corners| times * area(corners));
        }
    }

    pub(super) fn add_triangle(
        &mut self,
        cell: &mut Cell,
        (triangle, overlap): (&Triangle, Overlap),
        piece: &mut Polyhedron,
        inside: Option<&mut Inside>,
    ) {
        let edges = [0, 1, 2].map(|edge| triangle[(edge + 1) % 3] - triangle[edge]);
        let (up, corners) = (normal(*triangle), triangle.map(|corner| corner - cell.origin));
        if up.length() <= FLATNESS * edges.iter().map(|edge| edge.length_squared()).sum::<f64>() {
            return;
        }
        let planes = |first: DVec3, beside: &dyn Fn(usize) -> DVec3| {
            let side = |edge: usize| Plane::through(corners[edge], beside(edge));
            [Plane::through(corners[0], first), side(0), side(1), side(2)]
        };

        // What the cell has of the triangle is a face of the prism behind it. Its own plane cuts
        // last, so that a wall which nearly lies in it is judged here, and not far away.
        let mut in_cell = 0.0;
        let prism = planes(up, &|edge| edges[edge].cross(up));
        if overlap == Overlap::Whole {
            in_cell = up.length() / 2.0;
        } else if cut_piece(cell, &[prism[1], prism[2], prism[3], prism[0]], piece) {
            piece.for_each_face(|_, face| {
                in_cell += if lies_on(face, &prism[0], cell.radius) { area(face) } else { 0.0 };
            });
        }
        if in_cell == 0.0 {
            return;
        }
        self.sums.boundary_area += in_cell;

        let sign = prism[0].height(self.viewpoint).signum();
        let shadow =
            planes(sign * up, &|edge| sign * (corners[edge] - self.viewpoint).cross(edges[edge]));
        if cut_piece(cell, &shadow, piece) {
            self.sums = self.sums.plus(integrate_uniform(piece).bulk_times(sign));
        }
        if let Some(inside) = inside {
            // A wall that lies in the surface is no wall, on whichever side the cell is.
            let flush = if sign < 0.0 { Flush::Inside } else { Flush::Outside };
            let flush = [flush, Flush::Either, Flush::Either, Flush::Either];
            let sides = Sides { planes: shadow, flush, radius: cell.radius };
            inside.add(cell, |corners| sign * sides.area_inside(corners));
        }
    }
}
