//! Volumes indexed `(z, y, x)`.

use ndarray::{Array3, Axis, Zip, s};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use crate::seeded;

type Shape = (usize, usize, usize);

/// Gaussian noise smoothed with a sigma of 3 voxels, wrapping at the faces, and scaled to all 16
/// bits.
pub fn field((depth, height, width): Shape, seed: u64) -> Array3<u16> {
    let mut values = vec![0.0_f32; depth * height * width];
    values.par_chunks_mut(height * width).enumerate().for_each(|(z, slice)| {
        let mut random = seeded(seed << 32 | z as u64);
        slice.fill_with(|| random.sample(StandardNormal));
    });
    for (length, stride) in [(depth, height * width), (height, width), (width, 1)] {
        values = blur(&values, length, stride, width);
    }
    let (low, high) = values
        .iter()
        .fold((f32::MAX, f32::MIN), |(low, high), &value| (low.min(value), high.max(value)));
    let scaled =
        values.into_par_iter().map(|value| ((value - low) / (high - low) * 65535.0).round() as u16);
    Array3::from_shape_vec((depth, height, width), scaled.collect()).expect("a value a voxel")
}

fn blur(values: &[f32], length: usize, stride: usize, width: usize) -> Vec<f32> {
    const SIGMA: f32 = 3.0;
    const RADIUS: isize = 12;

    let mut blurred = vec![0.0; values.len()];
    blurred.par_chunks_mut(width).enumerate().for_each(|(row, sums)| {
        let (start, position) = (row * width, row * width / stride % length);
        for step in -RADIUS..=RADIUS {
            let weight = (-0.5 * (step as f32 / SIGMA).powi(2)).exp();
            let moved = (position as isize + step).rem_euclid(length as isize) as usize;
            // Along x the row turns; along y and z it is another row.
            let (source, turn) = if stride < width {
                (start, moved)
            } else {
                (start - position * stride + moved * stride, 0)
            };
            let (tail, head) = values[source..source + width].split_at(turn);
            let (first, second) = sums.split_at_mut(head.len());
            first.iter_mut().zip(head).for_each(|(sum, value)| *sum += weight * value);
            second.iter_mut().zip(tail).for_each(|(sum, value)| *sum += weight * value);
        }
    });
    blurred
}

/// Independent values under `levels`: with few levels, a volume full of ties.
pub fn noise(shape: Shape, levels: u16, seed: u64) -> Array3<u16> {
    let mut random = seeded(seed);
    Array3::from_shape_simple_fn(shape, || random.random_range(0..levels))
}

/// The labels 1 to `count` on random voxels, and 0 elsewhere. A later one may land on an earlier.
pub fn scattered_markers((depth, height, width): Shape, count: u16, seed: u64) -> Array3<u16> {
    let (mut random, mut markers) = (seeded(seed), Array3::zeros((depth, height, width)));
    for label in 1..=count {
        markers[[depth, height, width].map(|length| random.random_range(0..length))] = label;
    }
    markers
}

/// Bright balls of about this radius on a jittered grid, each overlapping some neighbours, with
/// `grain` levels of noise.
pub fn packed_balls(shape: Shape, radius: f64, grain: u16, seed: u64) -> Array3<u16> {
    const BRIGHTNESS: u16 = 1000;

    let (mut random, mut inside) = (seeded(seed), Array3::from_elem(shape, false));
    let (pitch, lengths) = (2.0 * radius, <[usize; 3]>::from(shape));
    for cell in ndarray::indices(lengths.map(|length| (length as f64 / pitch) as usize)) {
        let centre = <[usize; 3]>::from(cell)
            .map(|index| (index as f64 + random.random_range(0.42..0.58)) * pitch);
        let radius = radius * random.random_range(0.92..1.12);
        let [z, y, x] = [0, 1, 2].map(|axis| {
            (centre[axis] - radius) as usize
                ..lengths[axis].min((centre[axis] + radius) as usize + 1)
        });
        let corner = [z.start, y.start, x.start];
        for (offset, inside) in inside.slice_mut(s![z, y, x]).indexed_iter_mut() {
            let offset = <[usize; 3]>::from(offset);
            *inside |= (0..3)
                .map(|axis| ((corner[axis] + offset[axis]) as f64 - centre[axis]).powi(2))
                .sum::<f64>()
                <= radius * radius;
        }
    }
    Zip::from(&inside)
        .map_collect(|&inside| BRIGHTNESS * u16::from(inside) + random.random_range(0..=grain))
}

/// A corridor of 0, `width` voxels square, that winds through walls of 1 as thick, row by row and
/// layer by layer; and a marker at each of its ends. `side` is a multiple of twice the width.
pub fn corridor(side: usize, width: usize) -> (Array3<u16>, Array3<u16>) {
    let (cells, mut walls) = (side / width, Array3::ones((side, side, side)));
    let mut carve = |from: [usize; 3], to: [usize; 3]| {
        let [z, y, x] = [0, 1, 2]
            .map(|axis| from[axis].min(to[axis]) * width..(from[axis].max(to[axis]) + 1) * width);
        walls.slice_mut(s![z, y, x]).fill(0);
    };
    let mut here = [0; 3];
    for z in (0..cells).step_by(2) {
        let rows: Vec<usize> = (0..cells).step_by(2).map(|y| y.abs_diff(here[1])).collect();
        for y in rows {
            let (start, end) = ([z, y, here[2]], [z, y, cells - 2 - here[2]]);
            carve(here, start);
            carve(start, end);
            here = end;
        }
    }
    let mut markers = Array3::zeros(walls.dim());
    (markers[[0; 3]], markers[here.map(|cell| cell * width)]) = (1, 2);
    (walls, markers)
}

/// A slope along y with a furrow in every other column. From each ridge, two chains of parents run
/// side by side to the slope's foot.
pub fn furrows(shape: Shape) -> Array3<u16> {
    Array3::from_shape_fn(shape, |(_, y, x)| (y + x % 2) as u16)
}

/// Steps of `tread` voxels that rise along x.
pub fn staircase(shape: Shape, tread: usize) -> Array3<u16> {
    let mut steps = Array3::zeros(shape);
    steps
        .axis_iter_mut(Axis(2))
        .enumerate()
        .for_each(|(x, mut plane)| plane.fill((x / tread) as u16));
    steps
}
