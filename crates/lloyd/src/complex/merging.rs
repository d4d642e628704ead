//! Makes one of the vertices that only a nudge, or rounding, has parted.
//!
//! Whichever vertices are made one, in all cells alike, the cells stay closed and leave no gaps. So
//! tolerances decide only how plain they are.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::DVec3;
use rayon::prelude::*;

use super::shape::{Shape, sides};
use crate::geometry::Bounds;
use crate::joining::Groups;

/// However small a cell is, it keeps its edges of this share of its size.
const KEPT: f64 = 1e-5;

/// An edge of fewer tolerances has no direction to speak of.
const SHORT: f64 = 100.0;

pub(super) fn merge(shapes: &mut [Shape], points: &[DVec3], tolerance: f64) {
    let is_renamed = rename(shapes, &join_short_edges(shapes, points, tolerance));
    // Only then can a sliver of a face have closed.
    if is_renamed {
        rename(shapes, &join_straight_vertices(shapes, points, tolerance));
    }
}

fn rename(shapes: &mut [Shape], names: &[u32]) -> bool {
    let rename = |shape: &mut Shape| {
        let is_renamed = shape.corners.iter().any(|&corner| names[corner as usize] != corner);
        if is_renamed {
            shape.corners.iter_mut().for_each(|corner| *corner = names[*corner as usize]);
            shape.is_irregular = true;
        }
        is_renamed
    };
    shapes.par_iter_mut().map(rename).reduce(|| false, |a, b| a || b)
}

fn join_short_edges(shapes: &[Shape], points: &[DVec3], tolerance: f64) -> Vec<u32> {
    let length = |[a, b]: [u32; 2]| points[a as usize].distance_squared(points[b as usize]);
    let short_edges = |shape: &Shape| {
        let edges = shape.loops().flat_map(|(_, corners)| sides(corners));
        let mut short: Vec<_> =
            edges.filter(|&it| it[0] < it[1] && length(it) < tolerance.powi(2)).collect();
        if !short.is_empty() {
            let size = Bounds::around(shape.corners.iter().map(|&it| points[it as usize])).size();
            short.retain(|&edge| length(edge) < (KEPT * size).powi(2));
        }
        short
    };
    let mut groups = Groups::new(points.len());
    for some in shapes.chunks(1 << 16) {
        let edges: Vec<_> = some.par_iter().flat_map_iter(short_edges).collect();
        edges.into_iter().for_each(|[a, b]| groups.join(a, b));
    }
    groups.into_heads()
}

/// Where four cells meet along a line, slivers of faces end anywhere on it. A vertex whose edges
/// all run along one line slides to a corner.
fn join_straight_vertices(shapes: &[Shape], points: &[DVec3], tolerance: f64) -> Vec<u32> {
    let is_corner: Vec<AtomicBool> = points.iter().map(|_| false.into()).collect();
    let edges = |corners| sides(corners).filter(|[a, b]| a != b);
    let step = |[a, b]: [u32; 2]| points[b as usize] - points[a as usize];
    shapes.par_iter().flat_map_iter(Shape::loops).for_each(|(_, corners)| {
        for (before, after) in edges(corners).zip(edges(corners).skip(1).chain(edges(corners))) {
            let is_corner = &is_corner[after[0] as usize];
            if !is_corner.load(Relaxed) {
                let (a, b) = (step(before), step(after));
                let (shorter, longer) = (a.length().min(b.length()), a.length().max(b.length()));
                if shorter < SHORT * tolerance || a.cross(b).length() > tolerance * longer {
                    is_corner.store(true, Relaxed);
                }
            }
        }
    });

    let is_straight = |vertex: u32| !is_corner[vertex as usize].load(Relaxed);
    let loops = shapes.par_iter().flat_map_iter(Shape::loops);
    let mut links: Vec<_> =
        loops.flat_map_iter(|(_, it)| edges(it).filter(|it| is_straight(it[0]))).collect();
    let mut ends = HashMap::new();
    let mut is_sliding = true;
    while std::mem::take(&mut is_sliding) {
        links.retain(|&[from, to]| {
            let end = if is_straight(to) { ends.get(&to).copied() } else { Some(to) };
            end.inspect(|&end| {
                ends.entry(from).or_insert(end);
                is_sliding = true;
            });
            end.is_none()
        });
    }
    let mut names: Vec<u32> = (0..points.len() as u32).collect();
    ends.into_iter().for_each(|(vertex, end)| names[vertex as usize] = end);
    names
}
