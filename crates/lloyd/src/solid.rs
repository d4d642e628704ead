//! A tet mesh or a box, checked and indexed for cutting cells against it.

use std::ops::ControlFlow;

use glam::DVec3;
use rayon::prelude::*;

use crate::enclosure::Enclosure;
use crate::geometry::{
    Bounds, FACES, MAX_COORDINATE, TOLERANCE, Tet, determinant, nearest_to_origin, normal,
};
use crate::hilbert::Curve;
use crate::surface::surface_faces;
use crate::tree::{FAN, Search, Tree};
use crate::{Error, Lattice, MAX_COUNT, require};

/// A tet whose least height is under this share of its size has no volume to speak of.
const FLATNESS: f64 = 1e-13;

/// A cube's tets. A corner's bits choose its sides.
const CUBE: [[u32; 4]; 6] =
    [[0, 1, 3, 7], [0, 1, 5, 7], [0, 2, 3, 7], [0, 2, 6, 7], [0, 4, 5, 7], [0, 4, 6, 7]];

/// A box, or the region that a mesh's tets fill, with a density. A mesh may have holes and several
/// bodies, and its tets may be inverted or flat, but must not overlap.
#[derive(Clone, Debug)]
pub struct Solid {
    pub(crate) tets: Tree<Tet>,
    pub(crate) surface: Tree<[DVec3; 3]>,
    pub(crate) bounds: Bounds,
    pub(crate) enclosure: Enclosure,
    /// That of a box, whose tets serve only to sample and to draw it.
    pub(crate) lattice: Option<Lattice>,
    pub(crate) is_uniform: bool,
    volume: f64,
}

/// The index of the first point with a coordinate that is not finite, or absurdly large.
pub(crate) fn first_out_of_range(points: &[[f64; 3]]) -> Option<usize> {
    points
        .par_iter()
        .position_first(|point| !point.iter().all(|coordinate| coordinate.abs() <= MAX_COORDINATE))
}

impl Solid {
    /// A solid of density 1. A tet is four indices of vertices, from 0.
    pub fn new(vertices: &[[f64; 3]], tets: &[[u32; 4]]) -> Result<Self, Error> {
        Self::build(vertices, tets, None)
    }

    /// A box of density 1.
    pub fn from_lattice(lattice: Lattice) -> Result<Self, Error> {
        lattice.check()?;
        let fractions = |corner: u32| [0, 1, 2].map(|axis| f64::from(corner >> axis & 1)).into();
        let corners: Vec<_> =
            (0..8).map(|corner| lattice.place(fractions(corner)).into()).collect();
        let tets = Self::new(&corners, &CUBE).map_err(|_| {
            Error::Invalid(
                "the box is too thin, or too far from the origin for its size".to_owned(),
            )
        })?;
        let enclosure = Enclosure::of(&lattice, &tets.bounds);
        Ok(Self { enclosure, lattice: Some(lattice), volume: lattice.volume(), ..tets })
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
        require(tets.len() <= MAX_COUNT, || "a mesh has at most 2^31 - 1 tets".to_owned())?;
        if let Some(vertex) = first_out_of_range(vertices) {
            return Err(Error::Invalid(format!("vertex {vertex} is at {:?}", vertices[vertex])));
        }
        if let Some(tet) =
            tets.iter().position(|tet| tet.iter().any(|&corner| corner as usize >= vertices.len()))
        {
            return Err(Error::Invalid(format!(
                "tet {tet} has the corners {:?}, and there are {} vertices",
                tets[tet],
                vertices.len()
            )));
        }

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
            (0..4).filter(move |&face| tet.on_surface(face)).map(move |face| tet.face(face))
        };
        let triangles: Vec<[DVec3; 3]> = tets.items.iter().copied().flat_map(on_surface).collect();
        require(!triangles.is_empty(), || {
            "the mesh has no surface: is every tet listed twice?".to_owned()
        })?;
        let surface = Tree::new(
            Curve::around(&bounds),
            triangles.len(),
            |index| triangles[index],
            |&corners| Bounds::around(corners),
        );
        // In chunks, so that millions of equal terms do not round the same way.
        let volume =
            tets.items.chunks(1024).map(|tets| tets.iter().map(Tet::volume).sum::<f64>()).sum();
        let (enclosure, is_uniform) = (Enclosure::around(&bounds), density.is_none());
        Ok(Self { tets, surface, bounds, enclosure, lattice: None, is_uniform, volume })
    }

    /// That of the box, or the sum of the tets'.
    pub fn volume(&self) -> f64 {
        self.volume
    }

    /// The lowest and the highest corner of the box around it.
    pub fn bounds(&self) -> [[f64; 3]; 2] {
        [self.bounds.low.into(), self.bounds.high.into()]
    }

    /// Whether the point at `origin + offset` is inside or on it. `hint` is the tet that held the
    /// last point, which often holds this one.
    pub(crate) fn contains(&self, origin: DVec3, offset: DVec3, hint: &mut usize) -> bool {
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

    /// As [`Self::contains`], and in a periodic box any image will do.
    pub(crate) fn holds_site(&self, site: DVec3, hint: &mut usize) -> bool {
        match self.lattice {
            Some(_) => {
                self.enclosure.clamped(site).distance(site) <= TOLERANCE * self.bounds.size()
            }
            None => self.contains(site, DVec3::ZERO, hint),
        }
    }

    /// Where a site outside goes: to a mesh's nearest point, or back along a box's edges.
    pub(crate) fn brought_in(&self, site: DVec3) -> DVec3 {
        if self.lattice.is_some() {
            return self.enclosure.clamped(site);
        }
        let mut nearest =
            NearestOnSurface { surface: &self.surface, point: site, step: DVec3::INFINITY };
        let _ = self.surface.search_around(site, &mut nearest);
        site + nearest.step
    }

    /// The middle of a box, or of a mesh's largest tet.
    pub(crate) fn inner_point(&self) -> DVec3 {
        let largest = self.tets.items.iter().max_by(|a, b| a.volume().total_cmp(&b.volume()));
        let largest = largest.filter(|_| self.lattice.is_none());
        largest.map_or(self.enclosure.centre, |tet| tet.corners.iter().sum::<DVec3>() / 4.0)
    }

    /// The box, if it repeats.
    pub(crate) fn periodic(&self) -> Option<&Lattice> {
        self.lattice.as_ref().filter(|lattice| lattice.is_periodic())
    }
}

pub(crate) fn stop_if(is_done: bool) -> ControlFlow<()> {
    if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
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

struct NearestOnSurface<'a> {
    surface: &'a Tree<[DVec3; 3]>,
    point: DVec3,
    step: DVec3,
}

impl Search for NearestOnSurface<'_> {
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
