//! The shapes of the cells, and which touch.

use std::collections::HashMap;

use bytemuck::cast_slice;
use ndarray::Array2;
use rayon::prelude::*;

use crate::cpu::{Face, Sites, area, map_cells};
use crate::relax::checked_weights;
use crate::section::Section;
use crate::{Error, Solid, require};

/// Corners of one cell within about this share of its radius become one point.
const WELDED: f64 = 1e-9;

/// A wall under this share of the largest of both its cells is rounding, as where a grid's cells
/// meet in an edge.
const NEGLIGIBLE_WALL: f64 = 1e-7;

/// The geometry of some sites' clipped cells. It is found on the CPU, when it is asked for.
pub struct Diagram<'a> {
    solid: &'a Solid,
    sites: Sites,
}

/// Two sites whose cells share a wall inside the solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbors {
    /// Their indices, the lower first.
    pub sites: [u32; 2],
    /// The wall's area.
    pub area: f64,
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
        Ok(Self {
            solid,
            sites: Sites::new(solid, cast_slice(sites), &checked_weights(sites, weights)?),
        })
    }

    /// Every pair of neighbours, in the order of their indices.
    pub fn neighbors(&self) -> Vec<Neighbors> {
        let walls = map_cells(self.solid, &self.sites, |walls: &mut Vec<(u32, f64)>, face| {
            let Some(neighbor) = face.neighbor else { return };
            match walls.binary_search_by_key(&neighbor, |&(other, _)| other) {
                Ok(known) => walls[known].1 += area(face.corners),
                Err(place) => walls.insert(place, (neighbor, area(face.corners))),
            }
        });
        let largest: Vec<f64> = walls
            .par_iter()
            .map(|walls| walls.iter().map(|&(_, area)| area).fold(0.0, f64::max))
            .collect();
        // Both cells must have it inside the solid, which a wall along the surface is for one only.
        let shared = |site: u32, (neighbor, area): (u32, f64)| {
            let theirs = &walls[neighbor as usize];
            let area =
                area.min(theirs[theirs.binary_search_by_key(&site, |&(other, _)| other).ok()?].1);
            let typical = largest[site as usize].min(largest[neighbor as usize]);
            (site < neighbor && area > NEGLIGIBLE_WALL * typical)
                .then_some(Neighbors { sites: [site, neighbor], area })
        };
        let of_site =
            |site: u32| walls[site as usize].iter().filter_map(move |&wall| shared(site, wall));
        (0..walls.len() as u32).into_par_iter().flat_map_iter(of_site).collect()
    }

    /// The cells' surfaces, in the order of their sites.
    pub fn surfaces(&self) -> Result<Surfaces, Error> {
        let mut all = Surfaces::default();
        for (site, cell) in (0..).zip(map_cells(self.solid, &self.sites, CellSurface::add)) {
            let (first_point, first_corner) = (all.points.len(), all.corners.len());
            require(first_point + cell.points.len() <= u32::MAX as usize, || {
                "the cells have more than 2^32 - 1 corners".to_owned()
            })?;
            all.points.extend(cell.points);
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
    points: Vec<[f64; 3]>,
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
    fn point(&mut self, corner: glam::DVec3, face: &Face) -> u32 {
        let cube = (corner / (WELDED * face.radius)).round().to_array().map(|steps| steps as i64);
        *self.by_cube.entry(cube).or_insert_with(|| {
            self.points.push((face.origin + corner).into());
            self.points.len() as u32 - 1
        })
    }
}
