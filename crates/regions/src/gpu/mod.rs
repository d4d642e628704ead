//! The work on a GPU. It checks neither the arrays' shapes nor that labels stay within their count,
//! and its memory safety rests on both.

mod components;
mod distance;
mod kernels;

use gpuvision_cuda::{Buffer, DeviceSamples, Gpu, Grid, RankedSet, Result};

pub use self::components::{Components, Packing};
pub use self::distance::squared_distances;
pub use self::kernels::{ComponentsRef, RunsRef, over};
use self::kernels::{Findings, Kernels};
use crate::{Lattice, Numbered, Regions, Scale, Shape, Span, Totals};

/// `COLUMN_ROWS` in `tile.cuh`.
const COLUMN_ROWS: u32 = 32;

/// Enough blocks to fill the GPU, for a kernel whose threads stride over their items.
pub fn resident_grid(gpu: &Gpu) -> Grid {
    Grid::new(8 * gpu.info().multiprocessors as usize, Grid::BLOCK_THREADS)
}

/// A block for each `Tile` of `tile.cuh`.
pub fn tile_grid(Lattice { width, height, depth, .. }: Lattice) -> Grid {
    const BLOCK_WARPS: u32 = Grid::BLOCK_THREADS / 32;

    let planes = if depth >= BLOCK_WARPS { BLOCK_WARPS } else { 1 };
    let across = width.div_ceil(Grid::BLOCK_THREADS / planes);
    let tiles = across * height.div_ceil(COLUMN_ROWS) * depth.div_ceil(planes);
    Grid::new(tiles as usize, Grid::BLOCK_THREADS)
}

/// Each sample's rank among the labels that occur, in a set with a bit for every label up to the
/// greatest. The ranks take the place of a run's output.
pub fn number(gpu: &Gpu, samples: DeviceSamples) -> Result<Numbered<Buffer<u32>>> {
    let (kernels, grid, count) = (Kernels::on(gpu), resident_grid(gpu), samples.count() as u32);
    let (mut labels, mut findings) = (gpu.alloc_output(samples.count())?, gpu.zeros(1)?);
    // SAFETY: there is a label for each sample.
    unsafe { kernels.read_labels(grid, samples.as_argument(), count, &mut labels, &mut findings)? };
    drop(samples);
    let Findings { greatest, not_first_invalid } = findings.get(0)?;
    if not_first_invalid != 0 {
        return Ok(Numbered::Invalid(!not_first_invalid));
    }

    let mut present = RankedSet::empty(gpu, greatest as usize + 1)?;
    let set = present.as_argument();
    // SAFETY: no label exceeds the greatest, and there is a name for each member of the set.
    unsafe {
        kernels.insert_labels(grid, &labels, count, set)?;
        let names = present.rank()?;
        if names - 1 == greatest {
            let names = gpu.upload(&(0..names).collect::<Vec<_>>())?;
            return Ok(Numbered::Labels(Regions { labels, count: greatest }, names));
        }
        let mut names = gpu.zeros(names as usize)?;
        kernels.number_labels(grid, set, count, &mut labels, &mut names)?;
        Ok(Numbered::Labels(Regions { labels, count: names.len() as u32 - 1 }, names))
    }
}

/// The shape of each region, from label 1.
pub fn shapes(
    gpu: &Gpu,
    lattice: Lattice,
    regions: &Regions<Buffer<u32>>,
) -> Result<Buffer<Shape>> {
    let mut shapes = gpu.zeros(regions.count as usize)?;
    // SAFETY: there is a shape for each label.
    unsafe {
        Kernels::on(gpu).sum_shapes(tile_grid(lattice), lattice, &regions.labels, &mut shapes)?
    };
    Ok(shapes)
}

/// Both passes over the values of each region, from label 1.
pub fn brightness(
    gpu: &Gpu,
    lattice: Lattice,
    Regions { labels, count }: &Regions<Buffer<u32>>,
    samples: &DeviceSamples,
    scale: Scale,
) -> Result<(Buffer<Span>, Buffer<Totals>)> {
    let (kernels, grid, samples) = (Kernels::on(gpu), tile_grid(lattice), samples.as_argument());
    let (mut spans, mut totals) = (gpu.zeros(*count as usize)?, gpu.zeros(*count as usize)?);
    // SAFETY: both tables have an entry for each label.
    unsafe {
        kernels.find_spans(grid, lattice, labels, samples, scale, &mut spans)?;
        kernels.sum_values(grid, lattice, labels, samples, scale, &spans, &mut totals)?;
    }
    Ok((spans, totals))
}
