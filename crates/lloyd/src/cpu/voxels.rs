//! The cell of each voxel. A tile of them searches the tree together.

use std::ops::ControlFlow;

use glam::DVec3;
use ndarray::{Array3, ArrayViewMut3, Axis};
use rayon::prelude::*;
use wide::f64x4;

use super::points::{LANES, Points};
use super::sites::{Site, Sites};
use crate::Solid;
use crate::enclosure::Image;
use crate::geometry::{Bounds, TOLERANCE};
use crate::tree::{Search, nearest_first};
use crate::voxels::Voxels;

/// The voxels along each side of a tile.
const TILE: usize = 8;

/// 1 for each voxel whose centre is in the solid, and else 0.
pub(crate) fn inside(solid: &Solid, voxels: &Voxels) -> Array3<u32> {
    let (_, height, width) = voxels.dim();
    let centre = |at: usize| voxels.centre((at / width / height, at / width % height, at % width));
    // A section across x has its rows along y.
    let axis = usize::from(width == 1);
    let (len, mut inside) = (voxels.counts[axis] as usize, vec![0_u32; voxels.len()]);
    inside.par_chunks_mut(len).enumerate().for_each(|(row, values)| {
        if solid.lattice().is_some() {
            let places = values.iter_mut().zip(row * len..);
            return places.for_each(|(value, at)| *value = voxels.is_in_box(centre(at)).into());
        }
        solid.surface.for_each_crossing(centre(row * len), axis, |distance, sign| {
            if let Some(first_past) = values.get_mut(voxels.first_past(distance, sign)) {
                *first_past = first_past.wrapping_add_signed(-sign);
            }
        });
        let mut winding = 0_i32;
        for value in values {
            winding = winding.wrapping_add_unsigned(*value);
            *value = u32::from(winding > 0);
        }
    });
    Array3::from_shape_vec(voxels.dim(), inside).expect("there is a value a voxel")
}

/// Replaces each 1 by the index of its voxel's site, plus 1.
pub(crate) fn name(sites: &Sites, voxels: &Voxels, labels: &mut Array3<u32>) {
    let mut layers: Vec<_> = labels.axis_chunks_iter_mut(Axis(0), TILE).collect();
    let bars = layers.iter_mut().enumerate().flat_map(|(z, layer)| {
        layer.axis_chunks_iter_mut(Axis(1), TILE).enumerate().map(move |(y, bar)| (z, y, bar))
    });
    bars.collect::<Vec<_>>().into_par_iter().for_each(|(z, y, mut bar)| {
        for (x, tile) in bar.axis_chunks_iter_mut(Axis(2), TILE).enumerate() {
            let centre = |(k, j, i)| voxels.centre((TILE * z + k, TILE * y + j, TILE * x + i));
            name_tile(sites, centre, tile);
        }
    });
}

fn name_tile(
    sites: &Sites,
    centre: impl Fn((usize, usize, usize)) -> DVec3,
    mut labels: ArrayViewMut3<u32>,
) {
    let inside = labels.indexed_iter().filter(|&(_, &label)| label != 0);
    let centres: Vec<DVec3> = inside.map(|(place, _)| centre(place)).collect();
    let Some(&last) = centres.last() else { return };
    let (bounds, blocks) = (Bounds::around(centres.iter().copied()), centres.len().div_ceil(LANES));
    let mut tile = Tile {
        sites,
        points: Points::default(),
        bounds,
        best: vec![(f64x4::splat(f64::INFINITY), f64x4::ZERO); blocks],
        worst: f64::INFINITY,
    };
    tile.points.resize(centres.len());

    let (enclosure, periods) = (&sites.enclosure, sites.enclosure.periods(bounds.centre()));
    let search = |tile: &mut Tile, image: Image| {
        let offset = enclosure.offset(periods + image.steps());
        for slot in 0..LANES * blocks {
            tile.points.set(slot, centres.get(slot).unwrap_or(&last) - offset);
        }
        tile.bounds = bounds.relative_to(offset);
        let _ = sites.tree.search_around(tile.bounds.centre(), tile);
    };
    search(&mut tile, Image::ITSELF);
    let images = enclosure.images_near(tile.bounds.centre(), tile.reach().sqrt(), bounds.radius());
    images.skip(1).for_each(|image| search(&mut tile, image));

    let indices = tile.best.iter().flat_map(|(_, indices)| indices.to_array());
    for (label, index) in labels.iter_mut().filter(|label| **label != 0).zip(indices) {
        *label = index as u32 + 1;
    }
}

struct Tile<'a> {
    sites: &'a Sites,
    points: Points,
    bounds: Bounds,
    /// Each point's least power distance so far, and the first site that has it.
    best: Vec<(f64x4, f64x4)>,
    /// The greatest of those distances.
    worst: f64,
}

impl Tile<'_> {
    fn offer(&mut self, site: &Site) {
        let (index, mut worst) = (f64x4::splat(site.index.into()), f64x4::splat(f64::MIN));
        for (block, (least, first)) in self.points.blocks().iter().zip(&mut self.best) {
            let power = block.distance_squared(site.position) - site.weight;
            let wins = power.simd_lt(*least) | (power.simd_eq(*least) & index.simd_lt(*first));
            (*least, *first) = (least.fast_min(power), wins.select(index, *first));
            worst = worst.fast_max(*least);
        }
        self.worst = worst.to_array().into_iter().fold(f64::MIN, f64::max);
    }
}

impl Search for Tile<'_> {
    fn reach(&self) -> f64 {
        let farthest = self.worst + self.sites.heaviest + TOLERANCE * self.sites.heaviest.abs();
        (farthest.sqrt() + self.bounds.radius()).powi(2) * (1.0 + TOLERANCE) + f64::MIN_POSITIVE
    }

    fn wants(&self, level: usize, node: usize) -> bool {
        let gap = self.sites.tree.levels[level][node].gap_squared(&self.bounds);
        gap - self.sites.heaviest_in[level][node] <= self.worst
    }

    fn visit_leaf(&mut self, leaf: usize) -> ControlFlow<()> {
        let (sites, centre) = (self.sites.tree.leaf(leaf), self.bounds.centre());
        let distances = sites.iter().map(|site| site.position.distance_squared(centre));
        for site in nearest_first(distances, 0.0..self.reach()).map(|(_, place)| &sites[place]) {
            if self.bounds.distance_squared(site.position) - site.weight <= self.worst {
                self.offer(site);
            }
        }
        ControlFlow::Continue(())
    }
}
