//! Each step in its plainest form. NaN is the background.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gpuvision_watershed::Connectivity;
use ndarray::{Array3, indices};

pub(crate) type Voxel = (usize, usize, usize);

pub(crate) fn neighbours(
    relief: &Array3<f64>,
    (z, y, x): Voxel,
    connectivity: Connectivity,
) -> Vec<Voxel> {
    let most_axes =
        crate::CONNECTIVITIES.iter().position(|&other| other == connectivity).unwrap() + 1;
    let steps = indices((3, 3, 3)).into_iter();
    let steps = steps.filter(|&(a, b, c)| {
        (1..=most_axes).contains(&[a, b, c].iter().filter(|&&step| step != 1).count())
    });
    let voxels = steps.map(|(a, b, c)| {
        ((z + a).wrapping_sub(1), (y + b).wrapping_sub(1), (x + c).wrapping_sub(1))
    });
    voxels.filter(|&voxel| relief.get(voxel).is_some_and(|value| !value.is_nan())).collect()
}

/// Meyer's flood from a first-in first-out queue for each level, as ITK runs it. The relief is
/// whole numbers.
pub(crate) fn flood(
    relief: &Array3<f64>,
    markers: &Array3<u32>,
    connectivity: Connectivity,
) -> Array3<u32> {
    let (mut labels, mut queue, mut arrivals) =
        (Array3::zeros(relief.dim()), BinaryHeap::new(), 0..);
    for (voxel, &marker) in
        markers.indexed_iter().filter(|&(voxel, &marker)| marker != 0 && !relief[voxel].is_nan())
    {
        labels[voxel] = marker;
        queue.push(Reverse((relief[voxel] as i64, arrivals.next(), voxel)));
    }
    while let Some(Reverse((level, _, voxel))) = queue.pop() {
        for neighbour in neighbours(relief, voxel, connectivity) {
            if labels[neighbour] == 0 {
                labels[neighbour] = labels[voxel];
                queue.push(Reverse((
                    level.max(relief[neighbour] as i64),
                    arrivals.next(),
                    neighbour,
                )));
            }
        }
    }
    labels
}

/// The voxels that can be reached from `start` without rising above `level`.
pub(crate) fn lake(
    relief: &Array3<f64>,
    start: Voxel,
    level: f64,
    connectivity: Connectivity,
) -> Vec<Voxel> {
    let (mut lake, mut seen, mut next) = (vec![start], Array3::from_elem(relief.dim(), false), 0);
    seen[start] = true;
    while let Some(&voxel) = lake.get(next) {
        next += 1;
        let low = neighbours(relief, voxel, connectivity)
            .into_iter()
            .filter(|&other| relief[other] <= level);
        lake.extend(low.filter(|&other| !std::mem::replace(&mut seen[other], true)));
    }
    lake
}

/// The lakes `depth` deep over each voxel that is the lowest and first of its own, by their first
/// voxels.
pub(crate) fn minima(
    relief: &Array3<f64>,
    depth: f64,
    connectivity: Connectivity,
) -> Vec<Vec<Voxel>> {
    let mut lakes: Vec<Vec<Voxel>> = (relief.indexed_iter().filter(|(_, value)| !value.is_nan()))
        .map(|(voxel, value)| lake(relief, voxel, value + depth, connectivity))
        .filter(|lake| {
            lake.iter().all(|&other| (relief[other], other) >= (relief[lake[0]], lake[0]))
        })
        .collect();
    lakes.sort_by_key(|lake| lake.iter().copied().min());
    lakes
}

/// How far water must rise over a minimum to reach a lower one, or an equal and earlier one.
pub(crate) fn depth_of(relief: &Array3<f64>, floor: Voxel, connectivity: Connectivity) -> u32 {
    let reaches_an_elder = |&depth: &u32| {
        let lake = lake(relief, floor, relief[floor] + f64::from(depth), connectivity);
        lake.iter().any(|&other| (relief[other], other) < (relief[floor], floor))
    };
    let highest = relief.iter().copied().fold(0.0, f64::max) as u32;
    (0..=highest).find(reaches_an_elder).unwrap_or(u32::MAX)
}

pub(crate) fn numbered(lakes: &[Vec<Voxel>], shape: Voxel) -> Array3<u32> {
    let mut markers = Array3::zeros(shape);
    lakes
        .iter()
        .zip(1..)
        .for_each(|(lake, label)| lake.iter().for_each(|&voxel| markers[voxel] = label));
    markers
}

/// The distance to the nearest voxel outside the foreground; `spacing` is along x, y and z.
pub(crate) fn distances(foreground: &Array3<bool>, spacing: [f64; 3]) -> Array3<f64> {
    Array3::from_shape_fn(foreground.dim(), |(z, y, x)| {
        let background = foreground.indexed_iter().filter(|(_, inside)| !**inside);
        let square =
            |a: usize, b: usize, axis: usize| (a.abs_diff(b) as f64 * spacing[axis]).powi(2);
        background
            .map(|((c, b, a), _)| square(z, c, 2) + square(y, b, 1) + square(x, a, 0))
            .fold(f64::INFINITY, f64::min)
            .sqrt()
    })
}

/// The magnitude of the slopes between each voxel's neighbours; it stands in for one that is missing.
pub(crate) fn gradient(values: &Array3<f64>, spacing: [f64; 3]) -> Array3<f32> {
    Array3::from_shape_fn(values.dim(), |voxel| {
        let squared_slope = |axis: usize| {
            let [(before, back), (after, forth)] = [-1, 1].map(|step| {
                let mut other = <[usize; 3]>::from(voxel);
                other[axis] = other[axis].wrapping_add_signed(step);
                values
                    .get(other)
                    .filter(|it| !it.is_nan())
                    .map_or((values[voxel], 0.0), |&it| (it, 1.0))
            });
            ((after - before) / (f64::max(back + forth, 1.0) * spacing[2 - axis])).powi(2)
        };
        let magnitude = (0..3).map(squared_slope).sum::<f64>().sqrt() as f32;
        if values[voxel].is_nan() { f32::NAN } else { magnitude }
    })
}

/// A Gaussian cut off at four sigma, over the volume and its mirror images; `sigmas` are in voxels
/// along z, y and x.
pub(crate) fn smoothed(values: &Array3<f64>, sigmas: [f64; 3]) -> Array3<f64> {
    let lengths = <[usize; 3]>::from(values.dim());
    let taps = |axis: usize, position: usize| {
        let (radius, length) = ((4.0 * sigmas[axis]).round() as i64, lengths[axis] as i64);
        (-radius..=radius).map(move |step| {
            let folded = (position as i64 + step).rem_euclid(2 * length);
            (
                folded.min(2 * length - 1 - folded) as usize,
                (-0.5 * (step as f64 / sigmas[axis]).powi(2)).exp(),
            )
        })
    };
    Array3::from_shape_fn(values.dim(), |(z, y, x)| {
        let (mut sum, mut weights) = (0.0, 0.0);
        for ((z, wz), (y, wy)) in taps(0, z).flat_map(|z| taps(1, y).map(move |y| (z, y))) {
            taps(2, x).for_each(|(x, wx)| {
                (sum, weights) = (sum + wz * wy * wx * values[(z, y, x)], weights + wz * wy * wx)
            });
        }
        sum / weights
    })
}
