//! A site's convex cell, exactly: each vertex is three planes.

use super::formulas::{Cutter, Recipe};
use super::space::Space;
use crate::cpu::Name;
use crate::enclosure::{Enclosure, Image};

/// An edge of a face, which runs anticlockwise as seen from outside.
#[derive(Clone, Copy)]
pub(super) struct HalfEdge {
    pub(super) face: u32,
    /// The faces beside this edge, and beside the next.
    pub(super) beside: u32,
    next_beside: u32,
    /// The point at which it ends.
    pub(super) end: u32,
}

/// The half-edges of each face in turn, in their order around it.
pub(super) fn cut_out(
    space: &mut Space,
    enclosure: &Enclosure,
    rank: u32,
    walls: &[Name],
) -> Vec<HalfEdge> {
    for (slab, sign) in (0..3).flat_map(|slab| [(slab, -1), (slab, 1)]) {
        space.add_plane(match enclosure.repeats_along(slab) {
            true => Cutter::Wall(Name { rank, image: Image::along(slab, sign) }),
            false => Cutter::Side { slab, sign: sign.into() },
        });
    }
    // A vertex's planes turn anticlockwise, as seen from outside.
    let vertex = |space: &mut Space, planes| (planes, space.add_point(Recipe::Planes(planes)));
    let corner = |bits: u32| {
        let [x, y, z] = [0, 1, 2].map(|slab| 2 * slab + (bits >> slab & 1));
        vertex(space, if bits.count_ones() % 2 == 1 { [x, y, z] } else { [x, z, y] })
    };
    let (mut vertices, mut lost) = (Vec::with_capacity(64), Vec::with_capacity(64));
    vertices.extend((0..8).map(corner));

    for &wall in walls {
        let plane = space.add_plane(Cutter::Wall(wall));
        lost.clear();
        vertices.retain(|&([a, b, c], point)| {
            let is_lost = space.is_above(point, plane);
            if is_lost {
                lost.extend([[a, b], [b, c], [c, a]]);
            }
            !is_lost
        });
        let rim = lost.iter().filter(|&&[a, b]| !lost.contains(&[b, a]));
        vertices.extend(rim.map(|&[a, b]| vertex(space, [a, b, plane])));
    }

    let ending_at = |&([a, b, c], end): &([u32; 3], u32)| {
        let edge = |face, beside, next_beside| HalfEdge { face, beside, next_beside, end };
        [edge(a, b, c), edge(b, c, a), edge(c, a, b)]
    };
    let mut edges: Vec<HalfEdge> = vertices.iter().flat_map(ending_at).collect();
    edges.sort_unstable_by_key(|edge| edge.face);
    for face in edges.chunk_by_mut(|a, b| a.face == b.face) {
        for place in 1..face.len() {
            let next = face[place..].iter().position(|it| it.beside == face[place - 1].next_beside);
            face.swap(place, place + next.unwrap_or(0));
        }
    }
    edges
}

pub(super) fn faces(edges: &[HalfEdge]) -> impl Iterator<Item = &[HalfEdge]> {
    edges.chunk_by(|a, b| a.face == b.face)
}

/// Each half-edge, after the point at which it starts.
pub(super) fn with_starts(edges: &[HalfEdge]) -> impl Iterator<Item = (u32, &HalfEdge)> {
    faces(edges)
        .flat_map(|face| face.iter().cycle().skip(face.len() - 1).map(|it| it.end).zip(face))
}
