//! A convex polyhedron that planes cut, after Powell and Abel's r3d (2015).
//!
//! Each vertex has three edges. Its side of a plane is decided once, and new vertices are placed
//! along the cut edges, so the graph stays valid whatever the rounding and no exact predicate is
//! needed.
//!
//! Half-edge `3 v + k` leaves vertex `v`. A face's next half-edge is the one after the twin's.

use glam::DVec3;
use multiversion::multiversion;

use crate::geometry::{Bounds, Plane};

/// The face of the box that a cell starts as.
pub(super) const BOX_FACE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Polyhedron {
    /// The coordinates of each slot, apart so that a plane's test vectorises. NaN in a vacant one.
    x: Vec<f64>,
    y: Vec<f64>,
    z: Vec<f64>,
    twins: Vec<[u32; 3]>,
    /// The name of each half-edge's face.
    faces: Vec<[u32; 3]>,
    vacant: Vec<u32>,
    /// Scratch of a cut.
    heights: Vec<f64>,
    removed: Vec<u32>,
    created: Vec<(u32, u32)>,
}

/// What a plane did.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cut {
    Missed,
    Trimmed,
    LeftNothing,
}

#[inline]
fn after(half_edge: u32) -> u32 {
    if half_edge % 3 == 2 { half_edge - 2 } else { half_edge + 1 }
}

/// Writes each slot's height, and says whether any is above the slack and any below.
#[multiversion(targets("x86_64+avx2"))]
fn classify(
    coordinates: [&[f64]; 3],
    plane: Plane,
    slack: f64,
    heights: &mut [f64],
) -> (bool, bool) {
    let ([x, y, z], mut above, mut below) = (coordinates, 0_u64, 0_u64);
    for (((height, &x), &y), &z) in heights.iter_mut().zip(x).zip(y).zip(z) {
        *height = plane.height(DVec3::new(x, y, z));
        above |= u64::from(*height > slack);
        below |= u64::from(*height < -slack);
    }
    (above != 0, below != 0)
}

impl Polyhedron {
    pub(super) fn reset_to(&mut self, bounds: &Bounds) {
        [&mut self.x, &mut self.y, &mut self.z].into_iter().for_each(Vec::clear);
        [&mut self.twins, &mut self.faces].into_iter().for_each(Vec::clear);
        self.vacant.clear();
        for corner in 0..8_u32 {
            // A corner's bits choose its sides. The edges' order alternates, so that all faces turn
            // one way.
            let position = DVec3::select(
                [0, 1, 2].map(|axis| corner >> axis & 1 == 1).into(),
                bounds.high,
                bounds.low,
            );
            let axes = if corner.count_ones().is_multiple_of(2) { [0, 1, 2] } else { [0, 2, 1] };
            self.add_vertex(
                position,
                [0, 1, 2].map(|edge| 3 * (corner ^ 1 << axes[edge]) + [0, 2, 1][edge]),
                [BOX_FACE; 3],
            );
        }
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.x.clone_from(&other.x);
        self.y.clone_from(&other.y);
        self.z.clone_from(&other.z);
        self.twins.clone_from(&other.twins);
        self.faces.clone_from(&other.faces);
        self.vacant.clone_from(&other.vacant);
    }

    /// The vertices, and NaN for each vacant slot.
    #[inline]
    pub(super) fn slots(&self) -> impl Iterator<Item = DVec3> {
        self.x.iter().zip(&self.y).zip(&self.z).map(|((&x, &y), &z)| DVec3::new(x, y, z))
    }

    pub(super) fn vertices(&self) -> impl Iterator<Item = DVec3> {
        self.slots().filter(|vertex| !vertex.x.is_nan())
    }

    #[inline]
    pub(super) fn position(&self, vertex: u32) -> DVec3 {
        DVec3::new(self.x[vertex as usize], self.y[vertex as usize], self.z[vertex as usize])
    }

    #[inline]
    fn twin(&self, half_edge: u32) -> u32 {
        self.twins.as_flattened()[half_edge as usize]
    }

    #[inline]
    fn face(&self, half_edge: u32) -> u32 {
        self.faces.as_flattened()[half_edge as usize]
    }

    #[inline]
    fn join(&mut self, a: u32, b: u32) {
        let twins = self.twins.as_flattened_mut();
        (twins[a as usize], twins[b as usize]) = (b, a);
    }

    #[inline(always)]
    fn add_vertex(&mut self, position: DVec3, twins: [u32; 3], faces: [u32; 3]) -> u32 {
        let Some(slot) = self.vacant.pop() else {
            self.x.push(position.x);
            self.y.push(position.y);
            self.z.push(position.z);
            self.twins.push(twins);
            self.faces.push(faces);
            return self.x.len() as u32 - 1;
        };
        let index = slot as usize;
        (self.x[index], self.y[index], self.z[index]) = position.into();
        (self.twins[index], self.faces[index]) = (twins, faces);
        slot
    }

    /// Keeps what is below the plane, and names the new face. A vertex within `slack` is on the
    /// plane.
    pub(super) fn cut(&mut self, plane: Plane, slack: f64, name: u32) -> Cut {
        let (mut heights, mut removed) =
            (std::mem::take(&mut self.heights), std::mem::take(&mut self.removed));
        heights.resize(self.x.len(), 0.0);
        let (any_above, any_below) =
            classify([&self.x, &self.y, &self.z], plane, slack, &mut heights);
        let outcome = if !any_above {
            Cut::Missed
        } else if !any_below {
            Cut::LeftNothing
        } else {
            removed.resize(heights.len(), 0);
            let mut count = 0;
            for (vertex, &height) in heights.iter().enumerate() {
                removed[count] = vertex as u32;
                count += usize::from(height > slack);
            }
            self.remove(&removed[..count], &heights, slack, name);
            Cut::Trimmed
        };
        (self.heights, self.removed) = (heights, removed);
        outcome
    }

    fn remove(&mut self, removed: &[u32], heights: &[f64], slack: f64, name: u32) {
        // A new vertex on each cut edge. Its half-edge 0 leads to the kept end.
        let mut created = std::mem::take(&mut self.created);
        created.clear();
        for &vertex in removed {
            for outer in 3 * vertex..3 * vertex + 3 {
                let inner = self.twin(outer);
                let (low, high) = (heights[inner as usize / 3], heights[vertex as usize]);
                if low <= slack {
                    let (kept, lost, low) =
                        (self.position(inner / 3), self.position(vertex), low.min(0.0));
                    let faces = [self.face(outer), self.face(inner), name];
                    let new = self.add_vertex(
                        kept + (lost - kept) * (low / (low - high)),
                        [inner; 3],
                        faces,
                    );
                    self.twins.as_flattened_mut()[inner as usize] = 3 * new;
                    created.push((new, outer));
                }
            }
        }

        // Each old face leaves the kept part at one new vertex and comes back at another.
        let is_removed = |half_edge: u32| heights[half_edge as usize / 3] > slack;
        for &(new, outer) in &created {
            let mut half_edge = after(outer);
            while is_removed(self.twin(half_edge)) {
                half_edge = after(self.twin(half_edge));
            }
            self.join(3 * new + 1, self.twin(self.twin(half_edge)) + 2);
        }
        self.created = created;
        removed.iter().for_each(|&vertex| self.x[vertex as usize] = f64::NAN);
        self.vacant.extend(removed);
    }

    /// Calls `visit` with each face's name and vertices, which turn anticlockwise seen from
    /// outside.
    pub(super) fn for_each_face(&mut self, mut visit: impl FnMut(u32, &[DVec3])) {
        let mut unseen = std::mem::take(&mut self.removed);
        unseen.clear();
        unseen.extend(self.x.iter().flat_map(|x| [u32::from(!x.is_nan()); 3]));
        let mut corners = Vec::with_capacity(16);
        for first in 0..unseen.len() as u32 {
            let mut half_edge = first;
            corners.clear();
            while std::mem::take(&mut unseen[half_edge as usize]) == 1 {
                corners.push(self.position(half_edge / 3));
                half_edge = after(self.twin(half_edge));
            }
            if !corners.is_empty() {
                visit(self.face(first), &corners);
            }
        }
        self.removed = unseen;
    }
}
