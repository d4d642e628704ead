//! Sites with what their file says of them: a box, names and radii, in one frame or many.

mod columns;
mod dump;
mod extended;
mod head;
mod labels;
mod layout;
mod plain;
mod reader;
mod trajectory;

use std::path::Path;

pub use self::columns::Columns;
pub use self::labels::Labels;
use self::reader::Reader;
pub use self::trajectory::{Frame, Trajectory};
use crate::error::Result;
use crate::{points, source};

/// What to read beside the positions.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    /// The names of the columns, for a file that has none.
    pub columns: Option<Columns>,
    /// The name of the column of radii.
    pub radii: Option<String>,
}

/// A box, as its file gives it. Its numbers are finite, but it may be flat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    /// The corner at which the vectors start.
    pub origin: [f64; 3],
    /// Its three edges.
    pub vectors: [[f64; 3]; 3],
}

/// The sites of one frame, in the file's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Atoms {
    /// At least one, and all finite.
    pub positions: Vec<[f64; 3]>,
    /// The file's box.
    pub lattice: Option<Lattice>,
    /// Which of the box's vectors wrap. It is there if the box is, and may be without it.
    pub periodic: Option<[bool; 3]>,
    /// The column `id`.
    pub ids: Option<Labels>,
    /// The column `type`, or else `element` or `species`.
    pub types: Option<Labels>,
    /// The column that was asked for: finite, and not negative.
    pub radii: Option<Vec<f64>>,
}

/// Reads the one frame of a file or a pipe. A second frame is an error.
pub fn read(path: &Path, wanted: &Wanted) -> Result<Atoms> {
    Reader::open(path, wanted)?.only_frame()
}

/// Whether the path's extension is that of a LAMMPS dump.
pub fn is_dump_name(path: &Path) -> bool {
    matches!(source::extension(path).as_deref(), Some("dump" | "lammpstrj"))
}

/// Whether the path's extension is that of any file of sites, and so not a mesh's.
pub fn is_sites_name(path: &Path) -> bool {
    let is_known = |it: String| {
        points::TEXT_EXTENSIONS.contains(&&*it) || matches!(&*it, "extxyz" | "npy" | "ply")
    };
    is_dump_name(path) || source::extension(path).is_some_and(is_known)
}

impl Lattice {
    /// The point at these fractions of the vectors.
    fn place(&self, [a, b, c]: [f64; 3]) -> [f64; 3] {
        let [u, v, w] = self.vectors;
        [0, 1, 2].map(|axis| self.origin[axis] + (a * u[axis] + b * v[axis] + c * w[axis]))
    }
}
