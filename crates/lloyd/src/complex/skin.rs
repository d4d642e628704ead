//! A solid's surface with numbered vertices, drawn in by a hair.
//!
//! A wall that lies in the surface is then outside the solid, and leaves no sliver of the cell
//! beyond it.

use glam::DVec3;
use rayon::prelude::*;

use crate::Solid;
use crate::geometry::{Bounds, Triangle, normal};
use crate::hilbert::Curve;
use crate::joining::{weld, without_membranes};
use crate::tree::Tree;

pub(super) struct Skin {
    /// Where each vertex is, and where it is drawn to.
    pub(super) given: Vec<DVec3>,
    pub(super) shrunk: Vec<DVec3>,
    /// In the order of the tree, which is of the shrunk vertices.
    pub(super) triangles: Vec<[u32; 3]>,
    pub(super) tree: Tree<Triangle>,
}

impl Skin {
    pub(super) fn of(solid: &Solid, depth: f64) -> Self {
        let (corners, mut given) = (solid.surface.items.as_flattened(), Vec::new());
        let (welded, mut numbers) = (weld(corners, 0.0), vec![0; corners.len()]);
        for corner in (0..corners.len()).filter(|&corner| welded[corner] as usize == corner) {
            numbers[corner] = given.len() as u32;
            given.push(corners[corner]);
        }
        let numbered = |corners: &[u32; 3]| corners.map(|corner| numbers[corner as usize]);
        let triangles = without_membranes(welded.as_chunks().0.iter().map(numbered).collect());

        // Each face counts by its angle, so that it does not matter how it is cut into triangles.
        let mut outward = vec![DVec3::ZERO; given.len()];
        for vertices in &triangles {
            let corners = vertices.map(|vertex| given[vertex as usize]);
            let up = normal(corners);
            for at in 0..3 {
                let [a, b] = [1, 2].map(|step| corners[(at + step) % 3] - corners[at]);
                outward[vertices[at] as usize] +=
                    up.normalize_or_zero() * up.length().atan2(a.dot(b));
            }
        }
        let drawn_in =
            |(&vertex, outward): (&DVec3, DVec3)| vertex - outward.normalize_or_zero() * depth;
        let shrunk: Vec<DVec3> = given.iter().zip(outward).map(drawn_in).collect();

        let corners = |vertices: &[u32; 3]| vertices.map(|vertex| shrunk[vertex as usize]);
        let (curve, bounds) = (Curve::around(&solid.bounds), |it: &_| Bounds::around(corners(it)));
        let Tree { items: triangles, levels } =
            Tree::new(curve, triangles.len(), |it| triangles[it], bounds);
        let tree = Tree { items: triangles.par_iter().map(corners).collect(), levels };
        Self { given, shrunk, triangles, tree }
    }
}
