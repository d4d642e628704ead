//! The solid's trees, which are copied to the device, and the sites', which is built there.

use bytemuck::Pod;
use glam::DVec3;
use gpuvision_cuda::{Buffer, Gpu, Grid, Result};

use super::device::Cuda;
use super::kernels::{Site, SitesRef, SolidRef, TreeRef};
use crate::enclosure::Enclosure;
use crate::geometry::{Bounds, Tet};
use crate::hilbert::{BITS, Curve};
use crate::solid::Body;
use crate::steps::Weights;
use crate::survey::Survey;
use crate::tree::{self, level_sizes};

struct Tree<T> {
    items: Buffer<T>,
    boxes: Buffer<Bounds>,
}

impl<T: Pod> Tree<T> {
    fn upload(gpu: &Gpu, tree: &tree::Tree<T>) -> Result<Self> {
        Ok(Self { items: gpu.upload(&tree.items)?, boxes: gpu.upload(&tree.levels.concat())? })
    }

    fn as_argument(&self) -> TreeRef {
        let level_starts = std::array::from_fn(|level| {
            level_sizes(self.items.len()).take(level).sum::<usize>() as u32
        });
        TreeRef {
            items: self.items.ptr().cast(),
            boxes: self.boxes.ptr(),
            item_count: self.items.len() as u32,
            level_starts,
        }
    }
}

pub(crate) struct Solid {
    tets: Tree<Tet>,
    surface: Tree<[DVec3; 3]>,
    bounds: Bounds,
    pub(super) enclosure: Enclosure,
    pub(super) body: Body,
    pub(super) leaves: usize,
    pub(super) is_uniform: bool,
}

impl Solid {
    pub(super) fn upload(gpu: &Gpu, solid: &crate::Solid) -> Result<Self> {
        let (tets, surface) = (Tree::upload(gpu, &solid.tets)?, Tree::upload(gpu, &solid.surface)?);
        let crate::Solid { bounds, enclosure, body, is_uniform, .. } = *solid;
        Ok(Self { tets, surface, bounds, enclosure, body, leaves: solid.leaves(), is_uniform })
    }

    pub(super) fn is_surface(&self) -> bool {
        matches!(self.body, Body::Surface)
    }

    pub(super) fn is_box(&self) -> bool {
        matches!(self.body, Body::Box(_))
    }

    pub(super) fn as_argument(&self) -> SolidRef {
        SolidRef {
            tets: self.tets.as_argument(),
            surface: self.surface.as_argument(),
            bounds: self.bounds,
            body: match self.body {
                Body::Tets => 0,
                Body::Box(_) => 1,
                Body::Surface => 2,
            },
            padding: [0; 3],
        }
    }
}

pub(super) struct Sites {
    tree: Tree<Site>,
    pub(super) indices: Buffer<u32>,
    heaviest: f64,
    heaviest_in: Buffer<f64>,
    pub(super) is_weighted: bool,
    enclosure: Enclosure,
}

impl Sites {
    pub(super) fn new(
        cuda: &Cuda,
        solid: &Solid,
        positions: &Buffer<DVec3>,
        weights: &Weights<Buffer<f64>>,
    ) -> Result<Self> {
        let enclosure = solid.enclosure;
        let wrapped = enclosure.is_periodic().then(|| {
            // SAFETY: the result has an entry for each position.
            cuda.for_each_site(positions.len(), |grid, count, wrapped| unsafe {
                cuda.kernels.wrap_sites(grid, positions, count, enclosure, wrapped)
            })
        });
        let wrapped = wrapped.transpose()?;
        let positions = wrapped.as_ref().unwrap_or(positions);
        let (count, indices) =
            (positions.len(), order(cuda, Curve::around(&solid.bounds), positions)?);
        let (mut items, mut boxes) =
            (cuda.gpu.alloc(count)?, cuda.gpu.alloc(level_sizes(count).sum())?);
        let mut heaviest_in = cuda.gpu.alloc(boxes.len())?;
        // SAFETY: the indices are a permutation of the sites, and the boxes and weights have room
        // for every level.
        unsafe {
            cuda.kernels.gather_sites(
                Grid::covering(count),
                positions,
                &weights.values,
                &indices,
                count as u32,
                &mut items,
                &mut boxes,
                &mut heaviest_in,
            )?;
            let mut first = 0;
            for size in level_sizes(count).take_while(|&size| size > tree::FAN) {
                cuda.kernels.bound_level(
                    Grid::covering(size),
                    &mut boxes,
                    &mut heaviest_in,
                    first,
                    size as u32,
                )?;
                first += size as u32;
            }
        }
        let (heaviest, is_weighted) = (weights.heaviest, weights.differ());
        Ok(Self {
            tree: Tree { items, boxes },
            indices,
            heaviest,
            heaviest_in,
            is_weighted,
            enclosure,
        })
    }

    pub(super) fn as_argument(&self, survey: Survey) -> SitesRef {
        SitesRef {
            tree: self.tree.as_argument(),
            indices: self.indices.ptr(),
            heaviest: self.heaviest,
            heaviest_in: self.heaviest_in.ptr(),
            slack_size: survey.slack_size(self.enclosure.size),
            enclosure: self.enclosure,
            is_weighted: self.is_weighted.into(),
            is_periodic: self.enclosure.is_periodic().into(),
        }
    }
}

/// The sites' indices in their order on the curve.
fn order(cuda: &Cuda, curve: Curve, positions: &Buffer<DVec3>) -> Result<Buffer<u32>> {
    let (grid, count) = (Grid::covering(positions.len()), positions.len() as u32);
    let (mut indices, mut keys) =
        (cuda.gpu.alloc(positions.len())?, cuda.gpu.alloc(positions.len())?);
    let mut sort_by = |keys: &mut Buffer<u64>, fine: bool, restart: bool| {
        // SAFETY: all three buffers have an entry a site, and the first call restarts the indices.
        unsafe {
            cuda.kernels.key_sites(
                grid,
                positions,
                count,
                curve,
                fine.into(),
                restart.into(),
                &mut indices,
                keys,
            )?
        };
        cuda.gpu.sort_by_key(keys, &mut indices, 3 * BITS)
    };
    sort_by(&mut keys, false, true)?;

    let mut is_crowded = cuda.gpu.zeros(1)?;
    // SAFETY: there are `count` keys.
    unsafe { cuda.kernels.find_crowding(grid, &keys, count, &mut is_crowded)? };
    if is_crowded.get(0)? != 0 {
        sort_by(&mut keys, true, false)?;
        sort_by(&mut keys, false, false)?;
    }
    Ok(indices)
}
