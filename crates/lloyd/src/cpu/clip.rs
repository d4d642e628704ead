//! The part of a convex cell that lies in the solid.

use std::ops::ControlFlow;

use glam::DVec3;

use super::cell::Cell;
use super::polygon::fan;
use super::polyhedron::{Cut, Name, Polyhedron};
use crate::Solid;
use crate::geometry::{Bounds, Plane, TOLERANCE, Tet, determinant};
use crate::integrals::Integrals;
use crate::solid::stop_if;

/// A cell counts as touching a tet or the surface within this share of its radius, far beyond any rounding.
const CLEARANCE: f64 = 1e-9;

/// The face of a piece that face 0 of its tet made; the other three follow. Walls have lower ranks.
pub(super) const TET_FACE: u32 = 1 << 31;

/// Where a tet lies.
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

    fn overlap(&self, tet: &Tet) -> Overlap {
        let corners = tet.corners.map(|corner| corner - self.origin);
        if !Bounds::around(corners).overlaps(&self.bounds) {
            return Overlap::None;
        }
        let mut overlap = Overlap::Whole;
        for (wall, clearance) in self.walls {
            let heights = corners.map(|corner| wall.height(corner));
            if heights.iter().any(|height| *height >= -clearance) {
                if heights.iter().all(|height| height > clearance) {
                    return Overlap::None;
                }
                overlap = Overlap::Partial;
            }
        }
        overlap
    }

    /// Visits the tets that may meet the cell, in the leaves that `takes_leaf` picks.
    pub(super) fn for_each_tet(
        &self,
        solid: &Solid,
        takes_leaf: impl Fn(usize) -> bool,
        mut visit: impl FnMut(&Tet, Overlap),
    ) {
        let _ = solid.tets.for_each_leaf(
            |bounds| self.may_meet(bounds),
            |leaf| {
                let tets = solid.tets.leaf(leaf).iter().filter(|_| takes_leaf(leaf));
                tets.map(|tet| (tet, self.overlap(tet)))
                    .filter(|(_, overlap)| *overlap != Overlap::None)
                    .for_each(|(tet, overlap)| visit(tet, overlap));
                ControlFlow::Continue(())
            },
        );
    }
}

/// The part of a cell in one tet.
pub(super) struct Piece<'a> {
    pub(super) shape: &'a mut Polyhedron,
    /// The tet's faces on the solid's surface, each with its slack.
    surface: [Option<(Plane, f64)>; 4],
}

impl<'a> Piece<'a> {
    /// `None` if they do not meet. The planes have the slack of a shape of this size.
    pub(super) fn cut(
        cell: &Cell,
        size: f64,
        tet: &Tet,
        shape: &'a mut Polyhedron,
    ) -> Option<Self> {
        let planes = [0, 1, 2, 3]
            .map(|face| tet.plane(face, cell.origin))
            .map(|plane| (plane, plane.slack(size)));
        shape.copy_from(cell.shape);
        let meets = (TET_FACE..).zip(planes).all(|(rank, (plane, slack))| {
            shape.cut(plane, slack, Name { rank, ..Name::SIDE }) != Cut::LeftNothing
        });
        meets.then(|| Self {
            shape,
            surface: [0, 1, 2, 3].map(|face| tet.on_surface(face).then_some(planes[face])),
        })
    }

    /// Calls `visit` with each face's corners, and whether it lies on the solid's surface.
    /// A wall can too, so the corners decide that and not the name.
    pub(super) fn for_each_face(&mut self, mut visit: impl FnMut(&[DVec3], bool)) {
        let surface = &self.surface;
        self.shape.for_each_face(|_, corners| {
            let holds_face = |(plane, slack): &(Plane, f64)| {
                corners.iter().all(|&corner| plane.height(corner) >= -slack)
            };
            visit(corners, surface.iter().flatten().any(holds_face));
        });
    }
}

/// Adds the pyramid from `apex` to a face.
#[inline]
pub(super) fn add_pyramid(
    sums: &mut Integrals,
    apex: DVec3,
    face: &[DVec3],
    density: impl Fn(DVec3) -> f64,
) {
    for corners in fan(face).map(|[a, b, c]| [apex, a, b, c]) {
        sums.add_simplex(determinant(corners) * (1.0 / 6.0), corners, corners.map(&density));
    }
}
