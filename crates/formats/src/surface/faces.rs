//! Polygons as they are read, and the triangles that they become.

use rayon::prelude::*;

use super::triangulate::triangulate;
use crate::error::{Result, invalid};

/// How many faces one thread cuts into triangles at a time.
const BLOCK_LEN: usize = 1 << 12;

/// Triangles as a file has them: nothing says that they close, or share their vertices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    /// Finite coordinates, which may repeat or be unused.
    pub vertices: Vec<[f64; 3]>,
    /// Indices into `vertices`, in the file's orientation. A triangle may have no area.
    pub triangles: Vec<[u32; 3]>,
}

/// Polygons as they have been read, and not yet checked.
#[derive(Default)]
pub(crate) struct Faces {
    pub(crate) vertices: Vec<[f64; 3]>,
    pub(crate) polygons: Vec<Vec<u32>>,
}

impl Faces {
    pub(super) fn into_surface(self) -> Result<Surface> {
        let Self { vertices, polygons } = self;
        if let Some(at) = vertices.as_flattened().iter().position(|value| !value.is_finite()) {
            return Err(invalid!("vertex {}, counted from 0, is not finite", at / 3));
        }
        let cut_block = |(block, polygons): (usize, &[Vec<u32>])| {
            let mut triangles = Vec::with_capacity(polygons.len());
            for (number, polygon) in (block * BLOCK_LEN + 1..).zip(polygons) {
                triangulate(&vertices, polygon, &mut triangles)
                    .map_err(|cause| invalid!("face {number}: {cause}"))?;
            }
            Ok(triangles)
        };
        let blocks: Vec<_> = polygons.par_chunks(BLOCK_LEN).enumerate().map(cut_block).collect();
        let triangles = blocks.into_iter().collect::<Result<Vec<_>>>()?.concat();
        Ok(Surface { vertices, triangles })
    }
}

/// Blanks, NULs and DOS's mark for the end of a file, with which programs fill up a last block.
pub(super) fn is_padding(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, 0 | 0x1a)
}
