//! The distance to the background, an axis at a time.

use gpuvision_cuda::{Buffer, Gpu, Grid, Result};

use super::kernels::Kernels;
use crate::Axis;

/// The square of each voxel's distance to the nearest that is 0, among bytes or labels.
pub fn squared_distances<T: Into<u32>>(
    gpu: &Gpu,
    foreground: &Buffer<T>,
    axes: [Axis; 3],
) -> Result<Buffer<f64>> {
    let mut long_axes = axes.into_iter().filter(|axis| axis.length > 1);
    let squares = start(gpu, foreground, long_axes.next().unwrap_or(axes[0]))?;
    long_axes.try_fold(squares, |squares, axis| {
        if axis.stride > 1 {
            return spread(gpu, squares, axis);
        }
        // A warp's lines must lie side by side, which is worth two more passes.
        let lines = squares.len() as u32 / axis.length;
        let turned = transpose(gpu, squares, lines, axis.length)?;
        transpose(gpu, spread(gpu, turned, Axis { stride: lines, ..axis })?, axis.length, lines)
    })
}

fn start<T: Into<u32>>(gpu: &Gpu, foreground: &Buffer<T>, axis: Axis) -> Result<Buffer<f64>> {
    const { assert!(matches!(size_of::<T>(), 1 | 4)) };
    let (count, bytes, is_labels) =
        (foreground.len(), foreground.ptr().cast(), (size_of::<T>() == 4).into());
    let (lines, kernels) = (Grid::covering(count / axis.length as usize), Kernels::on(gpu));
    let (mut behind, mut squares) = (gpu.alloc(count)?, gpu.alloc(count)?);
    // SAFETY: all three are as long, and the axis is one of theirs.
    unsafe {
        kernels.start_distances(
            lines,
            bytes,
            is_labels,
            count as u32,
            axis,
            &mut behind,
            &mut squares,
        )?
    };
    Ok(squares)
}

fn spread(gpu: &Gpu, squares: Buffer<f64>, axis: Axis) -> Result<Buffer<f64>> {
    let (lines, count) =
        (Grid::covering(squares.len() / axis.length as usize), squares.len() as u32);
    let (mut spread, mut stacks) = (gpu.alloc(squares.len())?, gpu.alloc(squares.len())?);
    // SAFETY: the axis is one of the squares', and a line's envelope is no longer than the line.
    unsafe {
        Kernels::on(gpu).spread_distances(lines, &squares, count, axis, &mut stacks, &mut spread)?
    };
    Ok(spread)
}

fn transpose(gpu: &Gpu, from: Buffer<f64>, rows: u32, columns: u32) -> Result<Buffer<f64>> {
    const SQUARE_SIDE: u32 = 32;

    let blocks = rows.div_ceil(SQUARE_SIDE) as usize * columns.div_ceil(SQUARE_SIDE) as usize;
    let (grid, mut to) = (Grid::new(blocks, Grid::BLOCK_THREADS), gpu.alloc(from.len())?);
    // SAFETY: both have as many values as the rows and columns.
    unsafe { Kernels::on(gpu).transpose(grid, &from, rows, columns, &mut to)? };
    Ok(to)
}
