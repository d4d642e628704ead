//! The planes and points of one cell, from its site, in any kind of number.
//!
//! Every site and period is nudged, always in the same way. Then no point lies exactly on a plane
//! that did not make it, and all cells see the same diagram.

use glam::DVec3;

use super::number::{Number, Vector};
use super::scene::{Scene, mix};
use crate::cpu::Name;

/// What bounds a cell.
#[derive(Clone, Copy)]
pub(super) enum Cutter {
    Wall(Name),
    /// The low or the high side of a slab of the enclosure.
    Side {
        slab: usize,
        sign: i32,
    },
}

/// What makes a point. Planes are numbered within their cell.
#[derive(Clone, Copy)]
pub(super) enum Recipe {
    Planes([u32; 3]),
    OnTriangle { triangle: u32, planes: [u32; 2] },
    OnEdge { ends: [u32; 2], plane: u32 },
    Vertex(u32),
}

/// The points whose product with the normal is under the offset.
pub(super) struct Plane<N> {
    pub(super) normal: Vector<N>,
    pub(super) offset: N,
}

/// The point at `scaled / weight`.
pub(super) struct Homogeneous<N> {
    pub(super) scaled: Vector<N>,
    pub(super) weight: N,
}

pub(super) struct Formulas<'a, N> {
    scene: &'a Scene<'a>,
    site: Vector<N>,
    weight: f64,
    /// Along each slab of the enclosure: its period, or the step from its middle to a side.
    spans: [Vector<N>; 3],
}

impl<'a, N: Number> Formulas<'a, N> {
    pub(super) fn new(scene: &'a Scene, rank: usize) -> Self {
        let (site, enclosure) = (&scene.sites.tree.items[rank], &scene.sites.enclosure);
        let spans = [0, 1, 2].map(|slab| nudged(scene, enclosure.span(slab), !(slab as u64)));
        Self { scene, site: nudged(scene, site.position, rank as u64), weight: site.weight, spans }
    }

    pub(super) fn plane(&self, cutter: Cutter) -> Plane<N> {
        match cutter {
            Cutter::Wall(name) => {
                let other = self.scene.sites.named(name);
                let mut arm =
                    nudged(self.scene, other.position, name.rank.into()).minus(&self.site);
                for (span, steps) in self.spans.iter().zip(name.image.steps().to_array()) {
                    if steps != 0.0 {
                        arm = arm.plus(&span.scaled(steps as i32));
                    }
                }
                let area = |weight: f64| N::area(weight * self.scene.scale * self.scene.scale);
                let offset = arm.dot(&arm).plus(&area(self.weight).minus(&area(other.weight)));
                Plane { normal: arm.scaled(2), offset }
            }
            // From the other spans, so that it runs exactly along any period.
            Cutter::Side { slab, sign } => {
                let normal =
                    self.spans[(slab + 1) % 3].cross(&self.spans[(slab + 2) % 3]).scaled(sign);
                let on_it = self
                    .step_to(self.scene.sites.enclosure.centre)
                    .plus(&self.spans[slab].scaled(sign));
                Plane { offset: normal.dot(&on_it), normal }
            }
        }
    }

    pub(super) fn point<'p>(
        &self,
        recipe: Recipe,
        plane: impl Fn(u32) -> &'p Plane<N>,
    ) -> Homogeneous<N>
    where
        N: 'p,
    {
        let vertex = |vertex: u32| self.step_to(self.scene.skin.shrunk[vertex as usize]);
        match recipe {
            Recipe::Planes([a, b, c]) => meet(plane(a), plane(b), plane(c)),
            Recipe::OnTriangle { triangle, planes: [first, second] } => {
                let [a, b, c] = self.scene.skin.triangles[triangle as usize].map(vertex);
                let normal = b.minus(&a).cross(&c.minus(&a));
                meet(&Plane { offset: normal.dot(&a), normal }, plane(first), plane(second))
            }
            Recipe::OnEdge { ends, plane: wall } => {
                let (Plane { normal, offset }, [a, b]) = (plane(wall), ends.map(vertex));
                let [at_a, at_b] = [&a, &b].map(|end| normal.dot(end).minus(offset));
                Homogeneous {
                    scaled: a.times(&at_b).minus(&b.times(&at_a)),
                    weight: at_b.minus(&at_a),
                }
            }
            Recipe::Vertex(index) => Homogeneous { scaled: vertex(index), weight: N::one() },
        }
    }

    fn step_to(&self, point: DVec3) -> Vector<N> {
        Vector::by_axis(|axis| N::length(point[axis] * self.scene.scale)).minus(&self.site)
    }
}

fn nudged<N: Number>(scene: &Scene, point: DVec3, seed: u64) -> Vector<N> {
    let nudge = |axis: usize| mix(mix(seed).wrapping_add(axis as u64)) as i32;
    Vector::by_axis(|axis| N::nudged(point[axis] * scene.scale, nudge(axis)))
}

/// By Cramer's rule.
#[inline]
fn meet<N: Number>(a: &Plane<N>, b: &Plane<N>, c: &Plane<N>) -> Homogeneous<N> {
    let across = b.normal.cross(&c.normal);
    let rest = b.normal.times(&c.offset).minus(&c.normal.times(&b.offset));
    Homogeneous {
        scaled: across.times(&a.offset).plus(&a.normal.cross(&rest)),
        weight: a.normal.dot(&across),
    }
}
