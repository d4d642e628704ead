//! The shapes of the cells, and which touch.

use std::collections::HashMap;

use bytemuck::cast_slice;
use glam::DVec3;
use ndarray::Array2;

use crate::cpu::{Cpu, Face, Sites, evaluate, map_cells};
use crate::options::check_sites;
use crate::section::Section;
use crate::steps::Weights;
use crate::survey::{Detail, Survey};
use crate::{Error, Neighbors, Solid, neighbors, require};

/// Corners of one cell within about this share of its radius become one point.
const WELDED: f64 = 1e-9;

/// The geometry of some sites' clipped cells. It is found on the CPU, when it is asked for.
pub struct Diagram<'a> {
    solid: &'a Solid,
    positions: Vec<DVec3>,
    sites: Sites,
}

/// Each cell as a closed surface of convex polygons that face outward. Cells share no points.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Surfaces {
    /// The polygons' corners.
    pub points: Vec<[f64; 3]>,
    /// Indices of `points`, one polygon after another.
    pub corners: Vec<u32>,
    /// Where each polygon ends in `corners`.
    pub ends: Vec<usize>,
    /// The site of each polygon.
    pub sites: Vec<u32>,
}

impl<'a> Diagram<'a> {
    /// The diagram of these sites; with weights, their power diagram.
    pub fn new(
        solid: &'a Solid,
        sites: &[[f64; 3]],
        weights: Option<&[f64]>,
    ) -> Result<Self, Error> {
        check_sites(sites, weights)?;
        solid.periodic().map_or(Ok(()), |lattice| lattice.check_sites(sites))?;
        let weights = Weights::upload(&Cpu, weights.unwrap_or(&vec![0.0; sites.len()]))?;
        let positions: Vec<DVec3> = cast_slice(sites).to_vec();
        Ok(Self { solid, sites: Sites::new(solid, &positions, &weights), positions })
    }

    /// Every pair of neighbours, in the order of their indices. [`Options::neighbors`](crate::Options)
    /// finds them on any device.
    pub fn neighbors(&self) -> Vec<Neighbors> {
        let found = evaluate(self.solid, &self.sites, Survey::of(Detail::Walls));
        neighbors::list(self.solid, &self.positions, &found.censuses, &found.walls)
    }

    /// The cells' surfaces, in the order of their sites. In a periodic box each is whole, and beside
    /// its site.
    pub fn surfaces(&self) -> Result<Surfaces, Error> {
        let mut all = Surfaces::default();
        for (site, cell) in (0..).zip(map_cells(self.solid, &self.sites, CellSurface::add)) {
            let (first_point, first_corner) = (all.points.len(), all.corners.len());
            require(first_point + cell.points.len() <= u32::MAX as usize, || {
                "the cells have more than 2^32 - 1 corners".to_owned()
            })?;
            let position = self.positions[site as usize];
            let unwrapping = position - self.solid.enclosure.wrapped(position);
            all.points.extend(cell.points.iter().map(|&point| (point + unwrapping).to_array()));
            all.corners.extend(cell.corners.iter().map(|corner| first_point as u32 + corner));
            all.ends.extend(cell.ends.iter().map(|end| first_corner + end));
            all.sites.resize(all.ends.len(), site);
        }
        Ok(all)
    }

    /// A plane section as a picture with this longer side: each pixel's site plus one, or 0
    /// outside.
    ///
    /// The plane is the one of the three through the middle of the solid's box that cuts the most
    /// area, or if all lie in gaps, one through the largest tet.
    pub fn section(&self, pixels: usize) -> Array2<u32> {
        Section::through(self.solid, pixels).paint(|point| self.sites.nearest(point) + 1)
    }
}

#[derive(Default)]
struct CellSurface {
    points: Vec<DVec3>,
    corners: Vec<u32>,
    ends: Vec<usize>,
    /// The point in each cube of a fine grid.
    by_cube: HashMap<[i64; 3], u32>,
}

impl CellSurface {
    fn add(&mut self, face: Face) {
        let mut polygon: Vec<u32> =
            face.corners.iter().map(|&corner| self.point(corner, &face)).collect();
        polygon.dedup();
        if polygon.first() == polygon.last() {
            polygon.pop();
        }
        if polygon.len() >= 3 {
            self.corners.extend(polygon);
            self.ends.push(self.corners.len());
        }
    }

    /// The number of the point at this corner, which the pieces on either side of an edge must
    /// share.
    fn point(&mut self, corner: DVec3, face: &Face) -> u32 {
        let cube = (corner / (WELDED * face.radius)).round().to_array().map(|steps| steps as i64);
        *self.by_cube.entry(cube).or_insert_with(|| {
            self.points.push(face.origin + corner);
            self.points.len() as u32 - 1
        })
    }
}
