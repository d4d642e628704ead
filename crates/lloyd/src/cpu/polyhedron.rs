//! A convex polyhedron that planes cut, after Powell and Abel's r3d (2015).
//!
//! Each vertex has three edges. Its side of a plane is decided once, and new vertices are placed
//! along the cut edges, so the graph stays valid whatever the rounding and no exact predicate is
//! needed.
//!
//! Half-edge `4 v + k` leaves vertex `v`. A face's next half-edge is the one after the twin's.

use bytemuck::cast_slice;
use glam::DVec3;
use wide::f64x4;

use super::points::{LANES, Points, list_slots};
use crate::enclosure::Image;
use crate::geometry::Plane;

/// What made a face: for a wall, an image of the site of this rank.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(8))]
pub(crate) struct Name {
    pub(crate) rank: u32,
    pub(crate) image: Image,
}

impl Name {
    /// A side of the enclosure, or any other face that is no wall.
    pub(super) const SIDE: Self = Self { rank: u32::MAX, image: Image::ITSELF };
}

#[derive(Default)]
pub(super) struct Polyhedron {
    /// NaN in a vacant slot, which is on neither side of any plane.
    slots: Points,
    /// The fourth of each slot is padding, which spares a division at every step along an edge.
    twins: Vec<[u32; 4]>,
    /// The name of each half-edge's face.
    faces: Vec<[Name; 4]>,
    vacant: Vec<u32>,
    scratch: Scratch,
}

#[derive(Default)]
struct Scratch {
    heights: Vec<f64x4>,
    removed: Vec<u32>,
    /// The removed vertices' half-edges that lead to kept ones.
    crossing: Vec<u32>,
    unseen: Vec<[bool; 4]>,
    corners: Vec<DVec3>,
}

/// What a plane did.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cut {
    Missed,
    Trimmed,
    LeftNothing,
}

fn after(half_edge: u32) -> u32 {
    half_edge + 1 - 3 * (half_edge >> 1 & 1)
}

fn start_of(half_edge: u32) -> usize {
    half_edge as usize / 4
}

impl Polyhedron {
    /// Makes it a right-handed box, with a name for the low and the high side along each axis.
    pub(super) fn reset_to(&mut self, corners: [DVec3; 8], names: [[Name; 2]; 3]) {
        self.slots.resize(0);
        self.twins.clear();
        self.faces.clear();
        self.vacant.clear();
        self.make_room(8);
        self.vacant.clear();
        for corner in 0..8_u32 {
            // A corner's bits choose its sides. The edges' order alternates, so that all faces turn
            // one way.
            let axes = if corner.count_ones().is_multiple_of(2) { [0, 1, 2] } else { [0, 2, 1] };
            let twin = |edge: usize| 4 * (corner ^ 1 << axes[edge]) + [0, 2, 1][edge];
            let side = |axis: usize| names[axis][corner as usize >> axis & 1];
            self.slots.set(corner as usize, corners[corner as usize]);
            self.faces[corner as usize] = [side(axes[1]), side(axes[2]), side(axes[0]), Name::SIDE];
            self.twins[corner as usize] = [twin(0), twin(1), twin(2), 0];
        }
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.slots.copy_from(&other.slots);
        self.twins.clone_from(&other.twins);
        self.faces.clone_from(&other.faces);
        self.vacant.clone_from(&other.vacant);
    }

    /// The vertices, and NaN for each vacant slot.
    pub(super) fn slots(&self) -> &Points {
        &self.slots
    }

    pub(super) fn vertices(&self) -> impl Iterator<Item = DVec3> {
        self.slots.iter().filter(|vertex| !vertex.x.is_nan())
    }

    fn make_room(&mut self, vertices: usize) {
        while self.vacant.len() < vertices {
            let slots = self.twins.len() as u32;
            self.slots.resize(slots as usize + LANES);
            self.twins.extend([[0; 4]; LANES]);
            self.faces.extend([[Name::SIDE; 4]; LANES]);
            self.vacant.extend((slots..slots + LANES as u32).rev());
        }
    }

    /// Keeps what is below the plane, and names the new face. A vertex within `slack` is on the
    /// plane.
    #[inline(always)]
    pub(super) fn cut(&mut self, plane: Plane, slack: f64, name: Name) -> Cut {
        let heights = self.slots.blocks().iter().map(|block| block.height(plane));
        let above = heights.fold(f64x4::ZERO, |any, height| any | height.simd_gt(slack));
        if above.any() { self.remove_above(plane, slack, name) } else { Cut::Missed }
    }

    #[inline(never)]
    fn remove_above(&mut self, plane: Plane, slack: f64, name: Name) -> Cut {
        let heights = &mut self.scratch.heights;
        heights.clear();
        heights.extend(self.slots.blocks().iter().map(|block| block.height(plane)));
        if heights.iter().fold(f64x4::ZERO, |any, height| any | height.simd_lt(-slack)).none() {
            return Cut::LeftNothing;
        }
        let (removed, crossing) = self.list_above(slack);
        self.make_room(crossing);
        self.close_hole(crossing, slack, name);
        for &vertex in &self.scratch.removed[..removed] {
            self.slots.set(vertex as usize, DVec3::NAN);
            self.vacant.push(vertex);
        }
        Cut::Trimmed
    }

    /// Lists the removed vertices and the crossing half-edges, and counts them.
    fn list_above(&mut self, slack: f64) -> (usize, usize) {
        let Scratch { heights, removed, crossing, .. } = &mut self.scratch;
        let removed = list_slots(heights.iter().map(|height| height.simd_gt(slack)), removed);
        if crossing.len() < 3 * removed.len() {
            crossing.resize(3 * removed.len(), 0);
        }
        let (heights, mut count): (&[f64], _) = (cast_slice(heights), 0);
        for &vertex in removed {
            for (edge, &twin) in self.twins[vertex as usize][..3].iter().enumerate() {
                crossing[count] = 4 * vertex + edge as u32;
                count += usize::from(heights[start_of(twin)] <= slack);
            }
        }
        (removed.len(), count)
    }

    /// Makes the new face, with a vertex on each crossing edge.
    fn close_hole(&mut self, count: usize, slack: f64, name: Name) {
        let heights: &[f64] = cast_slice(&self.scratch.heights);
        let crossing = &self.scratch.crossing[..count];
        let (twins, faces) = (self.twins.as_flattened_mut(), self.faces.as_flattened_mut());
        let spare = self.vacant.len() - count;
        let created = || crossing.iter().zip(&self.vacant[spare..]);

        // A new vertex's half-edge 0 leads to the kept end.
        for (&outer, &vertex) in created() {
            let (inner, new) = (twins[outer as usize], 4 * vertex as usize);
            let (kept, lost) = (self.slots.get(start_of(inner)), self.slots.get(start_of(outer)));
            let (low, high) = (heights[start_of(inner)].min(0.0), heights[start_of(outer)]);
            self.slots.set(vertex as usize, kept + (lost - kept) * (low / (low - high)));
            let names = [faces[outer as usize], faces[inner as usize], name];
            faces[new..new + 3].copy_from_slice(&names);
            (twins[new], twins[inner as usize]) = (inner, new as u32);
        }

        // Each old face leaves the kept part at one new vertex and comes back at another.
        for (&outer, &vertex) in created() {
            let mut end = twins[after(outer) as usize];
            while heights[start_of(end)] > slack {
                end = twins[after(end) as usize];
            }
            let (leaving, returning) = (4 * vertex + 1, twins[end as usize] + 2);
            (twins[leaving as usize], twins[returning as usize]) = (returning, leaving);
        }
        self.vacant.truncate(spare);
    }

    /// Calls `visit` with each face's name and vertices, which turn anticlockwise seen from
    /// outside.
    #[inline(always)]
    pub(super) fn for_each_face(&mut self, mut visit: impl FnMut(Name, &[DVec3])) {
        let Scratch { unseen, corners, .. } = &mut self.scratch;
        unseen.clear();
        unseen.resize(self.twins.len(), [true, true, true, false]);
        self.vacant.iter().for_each(|&slot| unseen[slot as usize] = [false; 4]);
        let (unseen, twins) = (unseen.as_flattened_mut(), self.twins.as_flattened());
        for first in 0..unseen.len() {
            if unseen[first] {
                let mut half_edge = first as u32;
                corners.clear();
                while std::mem::take(&mut unseen[half_edge as usize]) {
                    corners.push(self.slots.get(start_of(half_edge)));
                    half_edge = after(twins[half_edge as usize]);
                }
                visit(self.faces.as_flattened()[first], corners);
            }
        }
    }
}
