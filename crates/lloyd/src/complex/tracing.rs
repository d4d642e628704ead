//! One cell's loops of vertices, each named by what makes it, so that its neighbours name it alike.

use std::collections::HashMap;

use glam::DVec3;

use super::clipping::{Place, clip};
use super::formulas::{Cutter, Recipe};
use super::hull;
use super::outline::cycles;
use super::scene::{Scene, mix};
use super::shape::{Across, Shape};
use super::space::Space;
use crate::cpu::{Name, Scratch, touching};

/// A vertex, as any of its cells names it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C, packed(4))]
pub(super) struct VertexName {
    /// The rank of the first of those cells.
    pub(super) owner: u32,
    /// Of its sites, sides and triangles. It need only tell the owner's vertices apart.
    hash: u64,
}

/// The shape's corners are indices of the names.
#[derive(Default)]
pub(super) struct Traced {
    pub(super) shape: Shape,
    pub(super) names: Vec<VertexName>,
    pub(super) positions: Vec<DVec3>,
}

struct Tracer<'a> {
    scene: &'a Scene<'a>,
    rank: u32,
    space: Space<'a>,
    traced: Traced,
}

pub(super) fn trace(scene: &Scene, rank: usize, scratch: &mut Scratch) -> Option<Traced> {
    touching(scene.sites, rank, scratch).map(|walls| trace_within(scene, rank, &walls))
}

/// `walls` has every site that may touch the cell.
fn trace_within(scene: &Scene, rank: usize, walls: &[Name]) -> Traced {
    let mut space = Space::new(scene, rank);
    let hull = hull::cut_out(&mut space, &scene.sites.enclosure, rank as u32, walls);
    let place = match (hull.is_empty(), scene.solid.lattice()) {
        (true, _) => Place::Outside,
        (false, Some(_)) => Place::Inside,
        (false, None) => clip(scene, rank, &mut space, &hull),
    };
    let (names, positions) =
        (Vec::with_capacity(hull.len() / 3), Vec::with_capacity(hull.len() / 3));
    let traced = Traced { shape: Shape::with_room_for(hull.len()), names, positions };
    let mut tracer = Tracer { scene, rank: rank as u32, space, traced };
    match place {
        Place::Outside => {}
        Place::Inside => {
            let points = hull.iter().map(|edge| edge.end).max().unwrap_or(0);
            let mut numbers = vec![None; points as usize + 1];
            let mut corners = Vec::with_capacity(hull.len() / 3);
            for face in hull::faces(&hull) {
                let number =
                    |point: u32| *numbers[point as usize].get_or_insert_with(|| tracer.add(point));
                corners.clear();
                corners.extend(face.iter().map(|edge| edge.end).map(number));
                let across = tracer.across(face[0].face);
                tracer.traced.shape.push(across, &corners);
            }
        }
        Place::Across(clipped) => {
            let mut numbers = HashMap::new();
            let mut number = |tracer: &mut Tracer, point: u32| {
                *numbers.entry(tracer.name(point)).or_insert_with(|| tracer.add(point))
            };
            for patch in clipped.patches {
                let corners: Vec<_> = patch.into_iter().map(|it| number(&mut tracer, it)).collect();
                tracer.traced.shape.push(Across::SURFACE, &corners);
            }
            for (plane, outline) in clipped.outlines {
                let segments =
                    outline.into_iter().map(|ends| ends.map(|it| number(&mut tracer, it)));
                let (loops, across) = (cycles(segments.collect()), tracer.across(plane));
                loops.iter().for_each(|corners| tracer.traced.shape.push(across, corners));
            }
            tracer.traced.shape.is_irregular = true;
        }
    }
    tracer.traced
}

impl Tracer<'_> {
    fn add(&mut self, point: u32) -> u32 {
        let position = match self.space.recipe(point) {
            Recipe::Vertex(vertex) => self.scene.skin.given[vertex as usize],
            _ => self.scene.position(self.rank) + self.space.position(point) / self.scene.scale,
        };
        self.traced.names.push(self.name(point));
        self.traced.positions.push(position);
        self.traced.names.len() as u32 - 1
    }

    fn across(&self, plane: u32) -> Across {
        match self.space.cutter(plane) {
            Cutter::Wall(name) if self.scene.shift(self.rank, name) == DVec3::ZERO => {
                Across(name.rank)
            }
            Cutter::Wall(_) => Across::IMAGE,
            Cutter::Side { .. } => Across::SURFACE,
        }
    }

    fn name(&self, point: u32) -> VertexName {
        // Each kind of part hashes in its own way, and their order does not matter.
        let part = |kind: u64, number: u64| mix(mix(number).wrapping_add(kind));
        let site = |rank: u32, shift: DVec3| {
            shift
                .to_array()
                .into_iter()
                .fold(part(0, rank.into()), |hash, it| mix(hash ^ it as i64 as u64))
        };
        let (planes, hash): (&[u32], _) = match &self.space.recipe(point) {
            Recipe::Planes(planes) => (&{ *planes }, 0),
            Recipe::OnTriangle { triangle, planes } => (&{ *planes }, part(1, (*triangle).into())),
            Recipe::OnEdge { ends: [a, b], plane } => {
                (&[*plane], part(2, (*a).into()).wrapping_add(part(2, (*b).into())))
            }
            Recipe::Vertex(vertex) => (&[], part(3, (*vertex).into())),
        };
        let (mut owner, mut hash) = (self.rank, hash.wrapping_add(site(self.rank, DVec3::ZERO)));
        for &plane in planes {
            hash = hash.wrapping_add(match self.space.cutter(plane) {
                Cutter::Side { slab, sign } => part(4, 2 * slab as u64 + u64::from(sign > 0)),
                Cutter::Wall(name) => {
                    let shift = self.scene.shift(self.rank, name);
                    owner = if shift == DVec3::ZERO { owner.min(name.rank) } else { owner };
                    site(name.rank, shift)
                }
            });
        }
        VertexName { owner, hash }
    }
}
