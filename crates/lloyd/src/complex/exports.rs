//! The forms in which the cells' shapes go out.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytemuck::cast_vec;
use glam::DVec3;
use rayon::prelude::*;

use super::Complex;
use super::outline::Sheet;
use super::shape::{Across, Shape, sides};
use crate::joining::weld;
use crate::{Error, Lattice, require};

const GATHERED_AT_ONCE: usize = 4096;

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

/// The cells as a conforming mesh: they share points, and two have the same polygons between them.
/// Each separate piece of a cell is a polyhedron, with any cavity in it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Polyhedra {
    /// The vertices.
    pub points: Vec<[f64; 3]>,
    /// Indices of `points`, one polygon after another. Each is simple and faces outward.
    pub corners: Vec<u32>,
    /// Where each polygon ends in `corners`.
    pub polygon_ends: Vec<usize>,
    /// The number of polygons up to the end of each polyhedron.
    pub cell_ends: Vec<usize>,
    /// The site of each polyhedron.
    pub sites: Vec<u32>,
}

/// The cells' edges inside the solid and the walls' traces on its surface, each once.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Edges {
    /// Their ends.
    pub points: Vec<[f64; 3]>,
    /// Indices of `points`.
    pub segments: Vec<[u32; 2]>,
}

impl Complex {
    pub(crate) fn into_polyhedra(self) -> Polyhedra {
        let (pieces, points) = self.into_pieces();
        let sites = pieces.iter().map(|&(site, _)| site).collect();
        let (mut corner_count, mut cell_ends) = (0, Vec::with_capacity(pieces.len()));
        for (_, piece) in &pieces {
            corner_count += piece.corners.len();
            cell_ends.push(cell_ends.last().unwrap_or(&0) + piece.loops().len());
        }

        // The pieces lie all over the memory, so all threads gather them.
        let mut corners = vec![0; corner_count];
        let mut polygon_ends = vec![0; cell_ends.last().copied().unwrap_or(0)];
        let (mut corners_left, mut ends_left) = (&mut corners[..], &mut polygon_ends[..]);
        let places = pieces.chunks(GATHERED_AT_ONCE).map(|some| {
            let count = |of: fn(&Shape) -> usize| some.iter().map(|(_, it)| of(it)).sum::<usize>();
            let first = corner_count - corners_left.len();
            let corners = corners_left.split_off_mut(..count(|it| it.corners.len()));
            let ends = ends_left.split_off_mut(..count(|it| it.loops().len()));
            (some, first, corners.zip(ends).expect("they were counted"))
        });
        places.collect::<Vec<_>>().into_par_iter().for_each(|(some, first, (corners, ends))| {
            let mut filled = 0;
            for ((_, polygon), end) in some.iter().flat_map(|(_, it)| it.loops()).zip(ends) {
                corners[filled..][..polygon.len()].copy_from_slice(polygon);
                filled += polygon.len();
                *end = first + filled;
            }
        });
        pieces.into_par_iter().for_each(drop);
        Polyhedra {
            points: keep_used(points, &mut corners),
            corners,
            polygon_ends,
            cell_ends,
            sites,
        }
    }

    pub(crate) fn into_surfaces(self) -> Result<Surfaces, Error> {
        let (tolerance, (pieces, points)) = (self.tolerance, self.into_pieces());
        let convex = |(site, piece): (u32, Shape)| {
            let mut parts = Shape::default();
            for (across, corners) in piece.loops() {
                let polygon = [corners.to_vec()];
                let sheet = Sheet::of(&polygon, &points, tolerance);
                let [polygon] = polygon;
                sheet.convex_parts(polygon).iter().for_each(|part| parts.push(across, part));
            }
            (site, parts.vertices(), parts)
        };
        let mut all = Surfaces::default();
        for (site, vertices, piece) in pieces.into_par_iter().map(convex).collect::<Vec<_>>() {
            let first = all.points.len();
            require(first + vertices.len() <= u32::MAX as usize, || {
                super::numbering::TOO_MANY.to_owned()
            })?;
            all.points.extend(vertices.iter().map(|&vertex| points[vertex as usize].to_array()));
            for (_, corners) in piece.loops() {
                let own =
                    |corner: &u32| (first + vertices.partition_point(|it| it < corner)) as u32;
                all.corners.extend(corners.iter().map(own));
                all.ends.push(all.corners.len());
                all.sites.push(site);
            }
        }
        Ok(all)
    }

    /// In a periodic box, each is moved to have its middle inside.
    pub(crate) fn into_edges(self, periodic: Option<&Lattice>) -> Edges {
        let Self { shapes, mut points, tolerance, .. } = self;
        let of_walls = |(rank, shape): (usize, Shape)| {
            let shape =
                if shape.is_irregular { shape.tidied(rank as u32, |loops| loops) } else { shape };
            let is_listed = |across: Across| across != Across::SURFACE && across.0 > rank as u32;
            let walls = shape.loops().filter(|&(across, _)| is_listed(across));
            each_once(walls.flat_map(|(_, corners)| sides(corners)).collect())
        };
        let mut segments =
            each_once(shapes.into_par_iter().enumerate().flat_map_iter(of_walls).collect());
        if let Some(lattice) = periodic {
            let way_in = lattice.way_in();
            let moved = |ends: &[u32; 2]| {
                let [a, b] = ends.map(|end| points[end as usize]);
                [a, b].map(|end| end + way_in(a.midpoint(b)))
            };
            points = segments.par_iter().flat_map_iter(moved).collect();
            segments = each_once(weld(&points, tolerance).as_chunks().0.to_vec());
        }
        Edges { points: keep_used(points, segments.as_flattened_mut()), segments }
    }

    /// With the site of each, in their order.
    fn into_pieces(self) -> (Vec<(u32, Shape)>, Vec<DVec3>) {
        let Self { shapes, sites, points, tolerance } = self;
        let pieces = |(rank, (shape, site)): (usize, (Shape, u32))| {
            let parts = shape.is_irregular.then(|| shape.pieces(rank as u32, &points, tolerance));
            let whole =
                Some(shape).filter(|shape| !shape.is_irregular && !shape.corners.is_empty());
            parts.into_iter().flatten().chain(whole).map(move |piece| (site, piece))
        };
        let mut pieces: Vec<_> =
            shapes.into_par_iter().zip(sites).enumerate().flat_map_iter(pieces).collect();
        pieces.par_sort_by_key(|&(site, _)| site);
        (pieces, points)
    }
}

fn each_once(mut segments: Vec<[u32; 2]>) -> Vec<[u32; 2]> {
    segments.retain(|[a, b]| a != b);
    segments.iter_mut().for_each(|ends| ends.sort_unstable());
    segments.par_sort_unstable();
    segments.dedup();
    segments
}

/// Drops the points that no index names, and renumbers the rest.
fn keep_used(mut points: Vec<DVec3>, indices: &mut [u32]) -> Vec<[f64; 3]> {
    let is_used: Vec<AtomicBool> = points.iter().map(|_| false.into()).collect();
    indices.par_iter().for_each(|&index| is_used[index as usize].store(true, Relaxed));
    let (mut is_used, mut numbers, mut count) = (is_used.into_iter(), Vec::new(), 0);
    points.retain(|_| {
        let is_kept = is_used.next().is_some_and(AtomicBool::into_inner);
        numbers.push(count);
        count += u32::from(is_kept);
        is_kept
    });
    indices.par_iter_mut().for_each(|index| *index = numbers[*index as usize]);
    cast_vec(points)
}
