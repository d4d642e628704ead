//! A box, a closed surface or a tet mesh, checked and indexed for cutting cells against it.

mod cover;
mod outer_faces;
mod sample;
mod shells;
mod tets;
mod triangles;

use std::ops::ControlFlow;

use glam::DVec3;
use rayon::prelude::*;

use crate::enclosure::Enclosure;
use crate::geometry::{Bounds, MAX_COORDINATE, TOLERANCE, Tet, Triangle};
use crate::hilbert::Curve;
use crate::tree::Tree;
use crate::{Error, Lattice, MAX_COUNT, require};

/// A box, the inside of a closed surface, or the region that tets fill, with a density. The last
/// two may have holes and several bodies.
#[derive(Clone, Debug)]
pub struct Solid {
    pub(crate) body: Body,
    pub(crate) tets: Tree<Tet>,
    /// It faces outward. A box has none.
    pub(crate) surface: Tree<Triangle>,
    pub(crate) bounds: Bounds,
    pub(crate) enclosure: Enclosure,
    pub(crate) is_uniform: bool,
    volume: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Body {
    Tets,
    Box(Lattice),
    Surface,
}

impl Body {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Tets => "mesh",
            Self::Box(_) => "box",
            Self::Surface => "solid",
        }
    }
}

impl Solid {
    /// A box of density 1.
    pub fn from_lattice(lattice: Lattice) -> Result<Self, Error> {
        lattice.check()?;
        let bounds = lattice.bounds();
        let solid = Self::assemble(Body::Box(lattice), bounds, lattice.volume(), &[]);
        Ok(Self { enclosure: Enclosure::of(&lattice, &bounds), ..solid })
    }

    fn assemble(body: Body, bounds: Bounds, volume: f64, triangles: &[Triangle]) -> Self {
        let (curve, enclosure) = (Curve::around(&bounds), Enclosure::around(&bounds));
        let surface =
            Tree::new(curve, triangles.len(), |it| triangles[it], |&it| Bounds::around(it));
        let tets = Tree { items: Vec::new(), levels: vec![Vec::new()] };
        Self { body, tets, surface, bounds, enclosure, is_uniform: true, volume }
    }

    /// Its volume.
    pub fn volume(&self) -> f64 {
        self.volume
    }

    /// The lowest and the highest corner of the box around it.
    pub fn bounds(&self) -> [[f64; 3]; 2] {
        [self.bounds.low.into(), self.bounds.high.into()]
    }

    pub(crate) fn lattice(&self) -> Option<&Lattice> {
        if let Body::Box(lattice) = &self.body { Some(lattice) } else { None }
    }

    /// The box, if it repeats.
    pub(crate) fn periodic(&self) -> Option<&Lattice> {
        self.lattice().filter(|lattice| lattice.is_periodic())
    }

    /// The leaves of tets or triangles, which several workers may share out for one cell.
    pub(crate) fn leaves(&self) -> usize {
        let levels = if self.body == Body::Tets { &self.tets.levels } else { &self.surface.levels };
        levels[0].len().max(1)
    }

    pub(crate) fn check_sites(
        &self,
        sites: &[[f64; 3]],
        weights: Option<&[f64]>,
    ) -> Result<(), Error> {
        check_sites(sites, weights)?;
        self.periodic().map_or(Ok(()), |lattice| lattice.check_sites(sites))
    }

    /// Whether the point at `origin + offset`, which is clear of the surface, is inside. `hint`
    /// speeds up the next call nearby.
    pub(crate) fn contains(&self, origin: DVec3, offset: DVec3, hint: &mut usize) -> bool {
        match self.body {
            Body::Tets => self.has_tet_at(origin, offset, hint),
            Body::Box(_) => self.holds_site(origin + offset, hint),
            Body::Surface => self.surface.winding(origin + offset) > 0,
        }
    }

    /// Whether a site is inside or on it; in a periodic box, any of its images.
    pub(crate) fn holds_site(&self, site: DVec3, hint: &mut usize) -> bool {
        let is_on_it = || self.brought_in(site).distance(site) <= TOLERANCE * self.bounds.size();
        match self.body {
            Body::Tets => self.contains(site, DVec3::ZERO, hint),
            Body::Box(_) => is_on_it(),
            Body::Surface => self.contains(site, DVec3::ZERO, hint) || is_on_it(),
        }
    }

    /// Where a site outside goes: to the surface's nearest point, or back along a box's edges.
    pub(crate) fn brought_in(&self, site: DVec3) -> DVec3 {
        match self.body {
            Body::Box(_) => self.enclosure.clamped(site),
            _ => site + self.surface.step_from(site),
        }
    }

    /// The middle of a box or of the largest tet, or any point within a surface.
    pub(crate) fn inner_point(&self) -> DVec3 {
        match (self.body, self.tets.items.iter().max_by(|a, b| a.volume().total_cmp(&b.volume()))) {
            (_, Some(largest)) => largest.corners.iter().sum::<DVec3>() / 4.0,
            (Body::Surface, _) => self.sample(1, 0)[0].into(),
            _ => self.enclosure.centre,
        }
    }
}

/// The index of the first point with a coordinate that is not finite, or absurdly large.
pub(crate) fn first_out_of_range(points: &[[f64; 3]]) -> Option<usize> {
    points
        .par_iter()
        .position_first(|point| !point.iter().all(|coordinate| coordinate.abs() <= MAX_COORDINATE))
}

/// `noun` is what an element is called.
fn check_indices<const N: usize>(
    vertices: &[[f64; 3]],
    elements: &[[u32; N]],
    noun: &str,
) -> Result<(), Error> {
    require(elements.len() <= MAX_COUNT, || format!("a mesh has at most 2^31 - 1 {noun}s"))?;
    if let Some(vertex) = first_out_of_range(vertices) {
        return Err(Error::Invalid(format!("vertex {vertex} is at {:?}", vertices[vertex])));
    }
    match elements.iter().position(|it| it.iter().any(|&corner| corner as usize >= vertices.len()))
    {
        Some(index) => Err(Error::Invalid(format!(
            "{noun} {index} has the corners {:?}, and there are {} vertices",
            elements[index],
            vertices.len()
        ))),
        None => Ok(()),
    }
}

/// So that millions of equal terms do not round the same way.
pub(crate) fn sum_in_chunks<T>(items: &[T], term: impl Fn(&T) -> f64) -> f64 {
    items.chunks(1024).map(|some| some.iter().map(&term).sum::<f64>()).sum()
}

pub(crate) fn stop_if(is_done: bool) -> ControlFlow<()> {
    if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

pub(crate) fn check_sites(sites: &[[f64; 3]], weights: Option<&[f64]>) -> Result<(), Error> {
    if !(1..=MAX_COUNT).contains(&sites.len()) {
        return Err(Error::Sites("there must be 1 to 2^31 - 1 sites".to_owned()));
    }
    if let Some(site) = first_out_of_range(sites) {
        return Err(Error::Sites(format!("site {site} is at {:?}", sites[site])));
    }
    let Some(weights) = weights else { return Ok(()) };
    if weights.len() != sites.len() {
        let cause = format!("there are {} weights for {} sites", weights.len(), sites.len());
        return Err(Error::Weights(cause));
    }
    match weights.iter().position(|weight| !(0.0..=MAX_COORDINATE.powi(2)).contains(&weight.abs()))
    {
        Some(site) => {
            Err(Error::Weights(format!("the weight of site {site} is {:e}", weights[site])))
        }
        None => Ok(()),
    }
}
