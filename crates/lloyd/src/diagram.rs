//! The shapes of the cells, and which touch.

use bytemuck::cast_slice;
use glam::DVec3;
use ndarray::Array2;

use crate::complex::Complex;
use crate::cpu::{Cpu, Sites, evaluate};
use crate::steps::Weights;
use crate::survey::{Detail, Survey};
use crate::{Edges, Error, Neighbors, Polyhedra, Solid, Surfaces, neighbors, section};

/// The geometry of some sites' clipped cells. It is found on the CPU, when it is asked for.
pub struct Diagram<'a> {
    solid: &'a Solid,
    positions: Vec<DVec3>,
    sites: Sites,
}

impl<'a> Diagram<'a> {
    /// The diagram of these sites; with weights, their power diagram.
    pub fn new(
        solid: &'a Solid,
        sites: &[[f64; 3]],
        weights: Option<&[f64]>,
    ) -> Result<Self, Error> {
        solid.check_sites(sites, weights)?;
        let weights = Weights::upload_given(&Cpu, weights, sites.len())?;
        let positions: Vec<DVec3> = cast_slice(sites).to_vec();
        Ok(Self { solid, sites: Sites::new(solid, &positions, &weights), positions })
    }

    /// Every pair of neighbours, in the order of their indices.
    /// [`Options::neighbors`](crate::Options) finds them on any device.
    pub fn neighbors(&self) -> Vec<Neighbors> {
        let found = evaluate(self.solid, &self.sites, Survey::of(Detail::Walls));
        neighbors::list(self.solid, &self.positions, &found.censuses, &found.walls)
    }

    /// The cells' surfaces, in the order of their sites. In a periodic box each is whole, and
    /// beside its site.
    pub fn surfaces(&self) -> Result<Surfaces, Error> {
        self.complex()?.into_surfaces()
    }

    /// The cells as a conforming mesh, in the order of their sites. In a periodic box each is
    /// whole, and beside its site, so only walls with no shift are shared.
    pub fn polyhedra(&self) -> Result<Polyhedra, Error> {
        Ok(self.complex()?.into_polyhedra())
    }

    /// The network of the cells' edges. In a periodic box each is whole, with its middle inside.
    pub fn edges(&self) -> Result<Edges, Error> {
        Ok(self.complex()?.into_edges(self.solid.periodic()))
    }

    /// A plane section as a picture with this longer side: each pixel's site plus one, or 0
    /// outside.
    ///
    /// The plane is the one of the three through the middle of the solid's box that cuts the most
    /// area, or if all lie in gaps, one through a point of the solid.
    pub fn section(&self, pixels: usize) -> Array2<u32> {
        section::draw(self.solid, &self.sites, pixels)
    }

    fn complex(&self) -> Result<Complex, Error> {
        Complex::new(self.solid, &self.sites, &self.positions)
    }
}
