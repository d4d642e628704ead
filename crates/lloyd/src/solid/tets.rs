//! A solid from a mesh of tets.

use glam::DVec3;
use rayon::prelude::*;

use super::outer_faces::surface_faces;
use super::{Body, Solid, check_indices, stop_if, sum_in_chunks};
use crate::geometry::{
    Bounds, FACES, MAX_COORDINATE, TOLERANCE, Tet, Triangle, determinant, normal,
};
use crate::hilbert::Curve;
use crate::tree::{FAN, Tree};
use crate::{Error, require};

/// A tet whose least height is under this share of its size has no volume to speak of.
const FLATNESS: f64 = 1e-13;

impl Solid {
    /// The region that tets fill, of density 1. A tet is four indices of vertices, from 0. They may
    /// be inverted or flat, but must not overlap.
    pub fn new(vertices: &[[f64; 3]], tets: &[[u32; 4]]) -> Result<Self, Error> {
        Self::build(vertices, tets, None)
    }

    /// A solid whose density is given at each vertex, and is linear in each tet.
    pub fn with_density(
        vertices: &[[f64; 3]],
        tets: &[[u32; 4]],
        density: &[f64],
    ) -> Result<Self, Error> {
        if density.len() != vertices.len() {
            let (values, vertices) = (density.len(), vertices.len());
            return Err(Error::Density(format!(
                "there are {values} densities for {vertices} vertices"
            )));
        }
        if let Some(vertex) =
            density.iter().position(|density| !(0.0..=MAX_COORDINATE).contains(density))
        {
            return Err(Error::Density(format!(
                "the density at vertex {vertex} is {:?}; it must be from 0 to {MAX_COORDINATE:e}",
                density[vertex]
            )));
        }
        let solid = Self::build(vertices, tets, Some(density))?;
        if solid.tets.items.iter().all(|tet| tet.densities == [0.0; 4]) {
            return Err(Error::Density("the density is 0 everywhere".to_owned()));
        }
        Ok(solid)
    }

    fn build(
        vertices: &[[f64; 3]],
        tets: &[[u32; 4]],
        density: Option<&[f64]>,
    ) -> Result<Self, Error> {
        check_indices(vertices, tets, "tet")?;
        let mut tets = tets.to_vec();
        tets.par_iter_mut().for_each(|tet| tet.sort_unstable());
        tets.retain(|tet| tet.windows(2).all(|pair| pair[0] != pair[1]));
        let corners = |tet: &[u32; 4]| tet.map(|corner| DVec3::from(vertices[corner as usize]));
        let flat: Vec<bool> = tets.par_iter().map(|tet| is_flat(corners(tet))).collect();
        let surface_faces = surface_faces(&tets, &flat)?;
        let kept: Vec<usize> = (0..tets.len()).filter(|&tet| !flat[tet]).collect();
        let bounds = Bounds::around(kept.iter().flat_map(|&tet| corners(&tets[tet])));
        require(bounds.size() >= 1.0 / MAX_COORDINATE, || {
            "the mesh has no volume: it has no tets, or only flat ones".to_owned()
        })?;

        let tet = |index: usize| {
            let tet = &tets[kept[index]];
            Tet {
                corners: corners(tet),
                densities: tet
                    .map(|corner| density.map_or(1.0, |density| density[corner as usize])),
                orientation: determinant(corners(tet)).signum() as i32,
                surface_faces: surface_faces[kept[index]],
            }
        };
        let tets = Tree::new(Curve::around(&bounds), kept.len(), tet, Tet::bounds);
        let on_surface = |tet: Tet| {
            (0..4).filter(move |&face| tet.on_surface(face)).map(move |face| tet.outward_face(face))
        };
        let triangles: Vec<Triangle> = tets.items.iter().copied().flat_map(on_surface).collect();
        require(!triangles.is_empty(), || {
            "the mesh has no surface: is every tet listed twice?".to_owned()
        })?;
        let volume = sum_in_chunks(&tets.items, Tet::volume);
        let solid = Self::assemble(Body::Tets, bounds, volume, &triangles);
        Ok(Self { tets, is_uniform: density.is_none(), ..solid })
    }

    /// Whether the point at `origin + offset` is in or on a tet. `hint` is the one that held the
    /// last point, which often holds this one.
    pub(super) fn has_tet_at(&self, origin: DVec3, offset: DVec3, hint: &mut usize) -> bool {
        if self.tets.items[*hint].contains(origin, offset) {
            return true;
        }
        let around = Bounds::around([offset]).grown(TOLERANCE * self.bounds.size());
        let visit = |leaf| {
            let holder = self.tets.leaf(leaf).iter().position(|tet| tet.contains(origin, offset));
            stop_if(holder.inspect(|place| *hint = leaf * FAN + place).is_some())
        };
        self.tets
            .for_each_leaf(|bounds| bounds.relative_to(origin).overlaps(&around), visit)
            .is_break()
    }
}

fn is_flat(corners: [DVec3; 4]) -> bool {
    let largest_face = FACES
        .iter()
        .map(|face| normal(face.map(|corner| corners[corner])).length())
        .fold(0.0, f64::max);
    let size = Bounds::around(corners).size();
    largest_face <= FLATNESS * size * size
        || determinant(corners).abs() <= FLATNESS * size * largest_face
}
