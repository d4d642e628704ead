//! Cuts a polygon into triangles that keep its orientation and all its sides.
//!
//! Ear clippers drop corners on a straight stretch, which opens a closed surface. A constrained
//! Delaunay triangulation keeps them, and makes no sliver of them.

use std::collections::{HashMap, HashSet};

use glam::DVec3;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use crate::error::{Result, contain_panics, invalid};

/// Bounds the time, which at worst grows with the square of the corners.
const MAX_CORNERS: usize = 1 << 16;
/// A polygon that is so much narrower than long may be a line, rounded to single precision.
const LINE_WIDTH: f64 = 1e-6;

/// Adds the polygon's triangles, of which there are none if it has under three corners.
pub(super) fn triangulate(
    vertices: &[[f64; 3]],
    polygon: &[u32],
    triangles: &mut Vec<[u32; 3]>,
) -> Result<()> {
    if polygon.iter().any(|&corner| corner as usize >= vertices.len()) {
        return Err(invalid!(
            "a corner is none of the {} vertices, numbered from 0",
            vertices.len()
        ));
    }
    let point = |corner: u32| DVec3::from(vertices[corner as usize]);
    match *polygon {
        [] | [_] | [_, _] => {}
        [a, b, c] => triangles.push([a, b, c]),
        [a, b, c, d] if is_first_diagonal_fit([a, b, c, d].map(point)) => {
            triangles.extend([[a, b, c], [a, c, d]]);
        }
        [a, b, c, d] => triangles.extend([[a, b, d], [b, c, d]]),
        _ if polygon.len() > MAX_CORNERS => {
            return Err(invalid!("its corners are over the limit of {MAX_CORNERS}"));
        }
        _ => {
            let points: Vec<_> = polygon.iter().copied().map(point).collect();
            let cut = contain_panics(|| Ok(fill(&flatten(&points))))?
                .or_else(|| is_line(&points).then(|| fan(points.len()).collect()))
                .ok_or_else(|| {
                    invalid!(
                        "it crosses or touches itself; it starts at {:?}",
                        points[0].to_array()
                    )
                })?;
            triangles.extend(cut.iter().map(|triangle| triangle.map(|corner| polygon[corner])));
        }
    }
    Ok(())
}

/// Programs cut a quad from its first corner, and so do we unless that gives a fold or a sliver.
fn is_first_diagonal_fit([a, b, c, d]: [DVec3; 4]) -> bool {
    let normal = (c - a).cross(d - b);
    let size = |triangle| area(triangle).dot(normal);
    size([a, b, c]).min(size([a, c, d])) >= 0.01 * size([a, b, d]).min(size([b, c, d]))
}

fn fan(corners: usize) -> impl Iterator<Item = [usize; 3]> {
    (2..corners).map(|corner| [0, corner - 1, corner])
}

fn fan_areas(points: &[DVec3]) -> impl Iterator<Item = DVec3> {
    fan(points.len()).map(|triangle| area(triangle.map(|corner| points[corner])))
}

fn is_line(points: &[DVec3]) -> bool {
    let squared_length =
        points.iter().map(|point| point.distance_squared(points[0])).fold(0.0, f64::max);
    fan_areas(points).all(|area| area.length() <= LINE_WIDTH * squared_length)
}

/// Drops the axis nearest to the normal, which rounds nothing. The corners then run anticlockwise.
fn flatten(points: &[DVec3]) -> Vec<Point2<f64>> {
    let normal: DVec3 = fan_areas(points).sum();
    let axis = (0..3).max_by(|&a, &b| normal[a].abs().total_cmp(&normal[b].abs())).unwrap_or(0);
    let [u, v] = if normal[axis] > 0.0 { [1, 2] } else { [2, 1] }.map(|step| (axis + step) % 3);
    points.iter().map(|point| spade::mitigate_underflow(Point2::new(point[u], point[v]))).collect()
}

/// The triangles within an anticlockwise outline, unless it crosses itself.
fn fill(outline: &[Point2<f64>]) -> Option<Vec<[usize; 3]>> {
    // An outline comes by a place twice on its way to a hole and back.
    let (mut places, mut corners) = (HashMap::new(), Vec::new());
    let place_of = |(corner, point): (usize, &Point2<f64>)| {
        *places.entry([point.x, point.y].map(|it| (it + 0.0).to_bits())).or_insert_with(|| {
            corners.push(corner);
            corners.len() - 1
        })
    };
    let ring: Vec<_> = outline.iter().enumerate().map(place_of).collect();
    let sides = ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]);
    let sides: Vec<_> = sides.filter(|[from, to]| from != to).collect();
    let distinct: HashSet<_> = sides.iter().copied().collect();
    let is_border =
        |[from, to]: [usize; 2]| distinct.contains(&[from, to]) && !distinct.contains(&[to, from]);

    let (points, mut crosses) = (corners.iter().map(|&at| outline[at]).collect(), false);
    let mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::try_bulk_load_cdt(
        points,
        sides.clone(),
        |_| crosses = true,
    )
    .ok()?;
    let ends = |edge: Edge| edge.vertices().map(|vertex| vertex.index());
    let mut entries: Vec<_> = mesh.directed_edges().filter(|&edge| is_border(ends(edge))).collect();
    let borders = sides.iter().filter(|&&side| is_border(side)).count();
    if crosses || borders == 0 || entries.len() != borders {
        return None;
    }

    // Spreads from the left of the border, and reaches its right only if the outline winds wrongly.
    let (mut is_taken, mut triangles) = (vec![false; mesh.num_all_faces()], Vec::new());
    while let Some(entry) = entries.pop() {
        let face = entry.face().as_inner()?;
        if !std::mem::replace(&mut is_taken[face.index()], true) {
            triangles.push(face.vertices().map(|vertex| corners[vertex.index()]));
            let exits = face.adjacent_edges().into_iter().filter(|&edge| !is_border(ends(edge)));
            for exit in exits {
                if is_border(ends(exit.rev())) {
                    return None;
                }
                entries.push(exit.rev());
            }
        }
    }
    Some(triangles)
}

type Edge<'a> = spade::handles::DirectedEdgeHandle<'a, Point2<f64>, (), spade::CdtEdge<()>, ()>;

/// Twice the triangle's area, along its normal.
fn area([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}
