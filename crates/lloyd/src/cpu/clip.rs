//! The part of a convex cell that lies in the solid.

use std::ops::ControlFlow;

use glam::DVec3;

use super::cell::Cell;
use super::polygon::{area, fan};
use super::polyhedron::{Cut, Name, Polyhedron};
use crate::Solid;
use crate::geometry::{Bounds, Plane, TOLERANCE, Tet, determinant};
use crate::integrals::Integrals;
use crate::solid::stop_if;
use crate::tree::Tree;

/// A cell counts as touching a tet or the surface within this share of its radius, far beyond any
/// rounding.
const CLEARANCE: f64 = 1e-9;

/// Where a tet or a triangle lies.
#[derive(PartialEq)]
pub(super) enum Overlap {
    None,
    Partial,
    Whole,
}

/// A cell's box and walls, which find the tets and triangles that it may meet.
pub(super) struct Outline<'a> {
    origin: DVec3,
    bounds: Bounds,
    /// Each with the height within which it touches.
    walls: &'a [(Plane, f64)],
}

impl<'a> Outline<'a> {
    /// The box alone, which is cheaper to make.
    pub(super) fn around(cell: &Cell) -> Self {
        Self {
            origin: cell.origin,
            bounds: Bounds::around(cell.shape.vertices()).grown(CLEARANCE * cell.radius),
            walls: &[],
        }
    }

    pub(super) fn with_walls(self, cell: &mut Cell, walls: &'a mut Vec<(Plane, f64)>) -> Self {
        let size = cell.radius * (CLEARANCE / TOLERANCE);
        walls.clear();
        walls.extend(cell.walls().map(|wall| (wall, wall.slack(size))));
        Self { walls, ..self }
    }

    #[inline]
    fn may_meet(&self, bounds: &Bounds) -> bool {
        let bounds = bounds.relative_to(self.origin);
        bounds.overlaps(&self.bounds)
            && self.walls.iter().all(|(wall, clearance)| wall.least_height(&bounds) <= *clearance)
    }

    /// Whether the cell's box is clear of the surface and inside it, so that no tet need cut the
    /// cell.
    pub(super) fn is_interior(&self, solid: &Solid, hint: &mut usize) -> bool {
        let meets = |bounds: &Bounds| bounds.relative_to(self.origin).overlaps(&self.bounds);
        let visit = |leaf| {
            stop_if(
                solid.surface.leaf(leaf).iter().any(|&triangle| meets(&Bounds::around(triangle))),
            )
        };
        solid.surface.for_each_leaf(meets, visit).is_continue()
            && solid.contains(self.origin, self.bounds.centre(), hint)
    }

    fn overlap<const N: usize>(&self, corners: [DVec3; N]) -> Overlap {
        let corners = corners.map(|corner| corner - self.origin);
        if !Bounds::around(corners).overlaps(&self.bounds) {
            return Overlap::None;
        }
        let mut overlap = Overlap::Whole;
        for (wall, clearance) in self.walls {
            if corners.iter().any(|&corner| wall.height(corner) >= -clearance) {
                if corners.iter().all(|&corner| wall.height(corner) > *clearance) {
                    return Overlap::None;
                }
                overlap = Overlap::Partial;
            }
        }
        overlap
    }

    /// Visits the tets or triangles that may meet the cell, in every `shares`-th leaf.
    pub(super) fn for_each<T: Copy + Send + Sync, const N: usize>(
        &self,
        tree: &Tree<T>,
        corners: impl Fn(&T) -> [DVec3; N],
        [share, shares]: [usize; 2],
        mut visit: impl FnMut(&T, Overlap),
    ) {
        let visit_leaf = |leaf| {
            for item in tree.leaf(leaf).iter().filter(|_| leaf % shares == share) {
                match self.overlap(corners(item)) {
                    Overlap::None => {}
                    overlap => visit(item, overlap),
                }
            }
            ControlFlow::Continue(())
        };
        let _ = tree.for_each_leaf(|bounds| self.may_meet(bounds), visit_leaf);
    }
}

/// Makes `piece` the cell's part below four planes, and says whether there is any.
pub(super) fn cut_piece(cell: &Cell, planes: &[Plane; 4], piece: &mut Polyhedron) -> bool {
    piece.copy_from(cell.shape);
    planes.iter().all(|&it| piece.cut(it, it.slack(cell.radius), Name::SIDE) != Cut::LeftNothing)
}

/// Whether a face of a piece lies in one of its planes. A wall can, so the corners decide.
pub(super) fn lies_on(face: &[DVec3], plane: &Plane, radius: f64) -> bool {
    face.iter().all(|&corner| plane.height(corner) >= -plane.slack(radius))
}

/// Most cells come here, so it is `Integrals::add_simplex` with a density of 1 and a corner at 0.
pub(super) fn integrate_uniform(shape: &mut Polyhedron) -> Integrals {
    let apex = shape.vertices().next().unwrap_or_default();
    let (mut volume, mut moment, mut energy, mut boundary_area) = (0.0, DVec3::ZERO, 0.0, 0.0);
    shape.for_each_face(|name, face| {
        if name == Name::SIDE {
            boundary_area += area(face);
        }
        for [a, b, c] in fan(face).map(|corners| corners.map(|corner| corner - apex)) {
            let (determinant, sum) = (a.cross(b).dot(c), a + b + c);
            volume += determinant;
            moment += sum * determinant;
            energy += (sum * sum + a * a + b * b + c * c).element_sum() * determinant;
        }
    });
    let (volume, moment, energy) = (volume / 6.0, moment / 24.0, energy / 120.0);
    Integrals { volume, mass: volume, moment, energy, boundary_area }.about(-apex)
}

pub(super) fn add_tet(sums: &mut Integrals, tet: &Tet, origin: DVec3) {
    sums.add_simplex(tet.volume(), tet.corners.map(|corner| corner - origin), tet.densities);
    sums.boundary_area +=
        (0..4).filter(|&face| tet.on_surface(face)).map(|face| area(&tet.face(face))).sum::<f64>();
}

/// Adds the cell's part in a tet that has these planes.
pub(super) fn add_piece(
    sums: &mut Integrals,
    cell: &Cell,
    tet: &Tet,
    planes: &[Plane; 4],
    piece: &mut Polyhedron,
) {
    if !cut_piece(cell, planes, piece) {
        return;
    }
    let (apex, density) = (piece.vertices().next().unwrap_or_default(), tet.density(cell.origin));
    piece.for_each_face(|_, face| {
        for corners in fan(face).map(|[a, b, c]| [apex, a, b, c]) {
            sums.add_simplex(determinant(corners) * (1.0 / 6.0), corners, corners.map(&density));
        }
        if (0..4).any(|side| tet.on_surface(side) && lies_on(face, &planes[side], cell.radius)) {
            sums.boundary_area += area(face);
        }
    });
}
