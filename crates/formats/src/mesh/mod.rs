//! Tetrahedral meshes.

mod tet;

use std::io::Write;
use std::path::Path;

use crate::error::{Error, Result, invalid};
use crate::source::{self, Source};

/// Tetrahedra that share vertices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Finite coordinates.
    pub vertices: Vec<[f64; 3]>,
    /// Indices into `vertices`, in either orientation.
    pub tets: Vec<[u32; 4]>,
}

/// Reads a mesh of at least one tet from a `.tet` file or a pipe.
pub fn read(path: &Path) -> Result<Mesh> {
    let source = Source::open(path)?;
    let mesh = match source::extension(path).as_deref() {
        None | Some("tet") => tet::read(&source)?,
        Some(other) => return Err(invalid!("meshes are read from .tet files, not .{other}")),
    };
    if mesh.tets.is_empty() { Err(invalid!("it has no tetrahedra")) } else { Ok(mesh) }
}

/// Reads a mesh and its scalar point field `name`, which has a finite value for each vertex.
pub fn read_with_field(path: &Path, name: &str) -> Result<(Mesh, Vec<f64>)> {
    read(path)?;
    Err(invalid!("it has no point field {name:?}, nor any other"))
}

/// The other files that [`read`] opens for this path.
pub fn companions(_path: &Path) -> Vec<std::path::PathBuf> {
    Vec::new()
}

/// Writes a `.tet` file that reads back exactly.
pub fn write_tet(out: impl Write, mesh: &Mesh) -> Result<()> {
    tet::write(out, mesh).map_err(Error::Write)
}
