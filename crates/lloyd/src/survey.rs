//! The cells' faces and walls, as a device records them. `kernels/lloyd/survey.cuh` has the same
//! types.

use bytemuck::{Pod, Zeroable};

use crate::enclosure::Image;

/// The faces of one cell: its walls, and its parts of a box's sides.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Faces {
    /// Their number.
    pub count: u32,
    /// The area of the cell's whole surface.
    pub surface_area: f64,
    /// How many have 3, 4, 5, 6, 7, and 8 or more edges, unless a mesh's surface cuts the cell.
    pub index: Option<[u32; 6]>,
}

/// What an evaluation records beside the integrals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Detail {
    None,
    Faces,
    /// Also each wall, with its area.
    Walls,
    /// Each wall with another site, however small, with its area over twice their distance: the
    /// volume that crosses it for a unit of weight.
    Couplings,
}

#[derive(Clone, Copy)]
pub(crate) struct Survey {
    pub(crate) detail: Detail,
    /// Smaller faces are not counted or listed.
    pub(crate) least_area: f64,
}

impl Survey {
    pub(crate) fn of(detail: Detail) -> Self {
        Self { detail, least_area: 0.0 }
    }

    /// The most that a cell's radius counts for in its walls' slack. To tell twins' walls apart,
    /// the slack must be little more than the rounding of the vertices, which the enclosure sets.
    pub(crate) fn slack_size(&self, solid_size: f64) -> f64 {
        if self.detail == Detail::None { f64::INFINITY } else { 4e-3 * solid_size }
    }
}

/// One cell's faces, and where its walls are listed.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Census {
    pub(crate) surface_area: f64,
    pub(crate) first_wall: u64,
    pub(crate) wall_count: u32,
    /// Whether a mesh's surface cuts the cell.
    pub(crate) is_cut: u32,
    pub(crate) index: [u32; 6],
}

impl Census {
    pub(crate) fn walls<'a>(&self, all: &'a [Wall]) -> &'a [Wall] {
        &all[self.first_wall as usize..][..self.wall_count as usize]
    }

    pub(crate) fn faces(&self) -> Faces {
        let index = (self.is_cut == 0).then_some(self.index);
        Faces { count: self.index.iter().sum(), surface_area: self.surface_area, index }
    }
}

/// A wall as one of its cells sees it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Wall {
    /// Its place in the input.
    pub(crate) neighbor: u32,
    pub(crate) image: Image,
    /// See [`Detail`].
    pub(crate) size: f64,
}
