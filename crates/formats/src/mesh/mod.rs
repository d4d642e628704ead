//! Tetrahedral meshes.

mod cells;
mod field;
mod gmsh;
mod medit;
mod numbering;
mod tet;
mod tetgen;
mod vtk;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use self::cells::Mesh;
use self::field::FieldSearch;
use crate::error::{Error, Result, invalid};
use crate::source::{self, Source};
use crate::text::MAX_ROWS;

/// Reads a mesh of at least one tet, in the format of the path's extension, or `.tet` from a pipe.
///
/// The vertices keep the file's order, and include those that no tet uses.
pub fn read(path: &Path) -> Result<Mesh> {
    read_and_search(path, &mut FieldSearch::default())
}

/// Reads a mesh and its scalar point field `name`, which has a finite value for each vertex.
pub fn read_with_field(path: &Path, name: &str) -> Result<(Mesh, Vec<f64>)> {
    let mut field = FieldSearch::new(name);
    let mesh = read_and_search(path, &mut field)?;
    let values = field.finish(mesh.vertices.len())?;
    Ok((mesh, values))
}

/// Whether the path's extension is one that [`read`] takes.
pub fn is_mesh_name(path: &Path) -> bool {
    const EXTENSIONS: [&str; 10] =
        ["tet", "node", "ele", "mesh", "meshb", "msh", "msh2", "msh4", "vtk", "vtu"];
    source::extension(path).is_some_and(|it| EXTENSIONS.contains(&it.as_str()))
}

/// The other files that [`read`] opens for this path.
pub fn companions(path: &Path) -> Vec<PathBuf> {
    tetgen::companion(path).into_iter().collect()
}

fn read_and_search(path: &Path, field: &mut FieldSearch) -> Result<Mesh> {
    let source = Source::open(path)?;
    let mesh = match source::extension(path).as_deref() {
        None | Some("tet") => tet::read(&source)?,
        Some("node" | "ele") => tetgen::read(path, &source)?,
        Some("mesh" | "meshb") => source.scan(medit::read)?,
        Some("msh" | "msh2" | "msh4") => source.scan(|window| gmsh::read(window, field))?,
        Some("vtk") => source.scan(|window| vtk::legacy::read(window, field))?,
        Some("vtu") => source.scan(|window| vtk::xml::read(window, field))?,
        Some(other) => {
            return Err(invalid!(
                "meshes are read from .tet, .mesh, .meshb, .msh, .node, .ele, .vtk and .vtu files, \
                 not .{other}"
            ));
        }
    };
    if mesh.vertices.len().max(mesh.tets.len()) > MAX_ROWS {
        return Err(invalid!("it has more vertices or tets than the limit of {MAX_ROWS}"));
    }
    if mesh.tets.is_empty() { Err(invalid!("it has no tetrahedra")) } else { Ok(mesh) }
}

/// Writes a `.tet` file that reads back exactly.
pub fn write_tet(out: impl Write, mesh: &Mesh) -> Result<()> {
    tet::write(out, mesh).map_err(Error::Write)
}
