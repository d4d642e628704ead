//! Sites with what their file says of them: a box, names and radii, in one frame or many.

mod columns;
mod dump;
mod extended;
mod head;
mod labels;
mod layout;
mod names;
mod plain;
mod reader;
mod sites;
mod trajectory;

use std::path::Path;

pub use self::labels::Labels;
pub use self::names::Columns;
use self::reader::Reader;
pub use self::reader::{is_dump_name, is_sites_name};
pub use self::sites::{Atoms, Lattice, Wanted};
pub use self::trajectory::{Frame, Trajectory};
use crate::error::Result;

/// Reads the one frame of a file or a pipe. A second frame is an error.
pub fn read(path: &Path, wanted: &Wanted) -> Result<Atoms> {
    Reader::open(path, wanted)?.only_frame()
}
