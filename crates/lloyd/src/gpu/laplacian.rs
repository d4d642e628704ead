//! The weights that move given volumes across the walls, as in `cpu/laplacian.rs`.

use bytemuck::{Pod, Zeroable};
use gpuvision_cuda::{Buffer, Gpu, Grid, Ptr, Result, kernels};

use super::device::Cuda;
use crate::steps::Evaluation;
use crate::survey::{Census, Wall};
use crate::volumes::{SOLVER_TOLERANCE, is_checked, most_solver_steps};

/// The lanes that share a site's walls.
const ROW_LANES: usize = 4;

/// It does not depend on the GPU, so neither does the rounding.
const MOST_BLOCKS: usize = 1024;

/// `System` in `laplacian.cu`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SystemRef {
    censuses: Ptr<Census>,
    walls: Ptr<Wall>,
    diagonal: Ptr<f64>,
    solution: Ptr<f64>,
    residual: Ptr<f64>,
    direction: Ptr<f64>,
    product: Ptr<f64>,
    stiffness: f64,
    count: u64,
}

kernels! {
    "lloyd/laplacian.ptx" {
        fn start_solving(system: SystemRef, sizes: &mut Buffer<f64>);
        fn multiply(system: SystemRef, curvatures: &mut Buffer<f64>);
        fn descend(
            system: SystemRef, sizes: &Buffer<f64>, curvatures: &Buffer<f64>,
            next_sizes: &mut Buffer<f64>,
        );
        fn turn(system: SystemRef, sizes: &Buffer<f64>, next_sizes: &Buffer<f64>);
    }
}

pub(super) fn solve(
    gpu: &Gpu,
    walls: &Evaluation<Cuda>,
    stiffness: f64,
    gains: &[f64],
) -> Result<Vec<f64>> {
    let (kernels, count) = (Kernels::on(gpu), gains.len());
    let (solution, residual, work) = (gpu.alloc(count)?, gpu.upload(gains)?, gpu.alloc(3 * count)?);
    let system = SystemRef {
        censuses: walls.censuses.ptr(),
        walls: walls.walls.ptr(),
        diagonal: work.ptr(),
        solution: solution.ptr(),
        residual: residual.ptr(),
        direction: work.ptr().offset(count),
        product: work.ptr().offset(2 * count),
        stiffness,
        count: count as u64,
    };
    let blocks = (count * ROW_LANES).div_ceil(Grid::BLOCK_THREADS as usize).min(MOST_BLOCKS);
    let grid = Grid::new(blocks, Grid::BLOCK_THREADS);
    let (mut sizes, mut next_sizes, mut curvatures) =
        (gpu.alloc(blocks)?, gpu.alloc(blocks)?, gpu.alloc(blocks)?);
    let total = |parts: &Buffer<f64>| parts.download().map(|parts| parts.iter().sum::<f64>());

    // SAFETY: each array has an entry for each site and each sum one for each block, and the walls
    // name sites.
    unsafe {
        kernels.start_solving(grid, system, &mut sizes)?;
        let enough = total(&sizes)? * SOLVER_TOLERANCE.powi(2);
        for step in 1..=most_solver_steps(count) {
            kernels.multiply(grid, system, &mut curvatures)?;
            kernels.descend(grid, system, &sizes, &curvatures, &mut next_sizes)?;
            kernels.turn(grid, system, &sizes, &next_sizes)?;
            std::mem::swap(&mut sizes, &mut next_sizes);
            if is_checked(step) && total(&sizes)? <= enough {
                break;
            }
        }
    }
    solution.download()
}
