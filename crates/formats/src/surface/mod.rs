//! Surfaces of triangles.

pub(crate) mod faces;
mod obj;
mod stl;
mod triangulate;

use std::path::Path;

pub use self::faces::Surface;
use crate::error::{Result, invalid};
use crate::ply;
use crate::source::{self, Source};
use crate::text::MAX_ROWS;

/// Reads a surface of at least one triangle, in the format of the path's extension.
pub fn read(path: &Path) -> Result<Surface> {
    let source = Source::open(path)?;
    let surface = match source::extension(path).as_deref() {
        Some("stl") => stl::read(&source)?,
        Some("obj") => source.scan(obj::read)?.into_surface()?,
        Some("ply") => ply::read_faces(&source)?.into_surface()?,
        _ => return Err(invalid!("surfaces are read from .stl, .obj and .ply files")),
    };
    if surface.vertices.len().max(surface.triangles.len()) > MAX_ROWS {
        return Err(invalid!("it has more vertices or triangles than the limit of {MAX_ROWS}"));
    }
    if surface.triangles.is_empty() { Err(invalid!("it has no faces")) } else { Ok(surface) }
}

/// Whether the path's extension is one that [`read`] takes.
pub fn is_surface_name(path: &Path) -> bool {
    matches!(source::extension(path).as_deref(), Some("stl" | "obj" | "ply"))
}
