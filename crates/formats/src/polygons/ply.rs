//! Polygons as the faces of a PLY file.

use std::io::{self, Write};
use std::iter;

use ply_rs::ply::PropertyType::{List, Scalar};
use ply_rs::ply::{PropertyAccess, ScalarType};
use ply_rs::writer::Writer;

use crate::ply;

/// VTK's reader keeps a face's length in a byte, whichever type the file gives it.
const MAX_CORNERS: usize = u8::MAX as usize;

#[derive(Default)]
struct Face {
    corners: Vec<i32>,
    site: i32,
}

impl PropertyAccess for Face {
    fn new() -> Self {
        Self::default()
    }

    fn get_int(&self, _: &str) -> Option<i32> {
        Some(self.site)
    }

    fn get_list_int(&self, _: &str) -> Option<&[i32]> {
        Some(&self.corners)
    }
}

pub(super) fn write(
    out: &mut impl Write,
    points: &[[f64; 3]],
    corners: &[u32],
    ends: &[usize],
    sites: &[u32],
) -> io::Result<()> {
    let starts = iter::once(&0).chain(ends);
    let faces = starts.zip(ends).zip(sites).flat_map(|((&start, &end), &site)| {
        fan(&corners[start..end]).map(move |(hub, rim)| (hub, rim, site))
    });
    let properties = [
        ("vertex_indices", List(ScalarType::UChar, ScalarType::Int)),
        ("site", Scalar(ScalarType::Int)),
    ];
    let element = ply::element("face", faces.clone().count(), properties);
    ply::write_points(out, points, Some(&element))?;

    let (writer, mut face) = (Writer::new(), Face::new());
    for (hub, rim, site) in faces {
        face.corners.clear();
        face.corners.extend(iter::once(&hub).chain(rim).map(|corner| corner.cast_signed()));
        face.site = site.cast_signed();
        writer.write_little_endian_element(out, &face, &element)?;
    }
    Ok(())
}

/// The polygon in parts that are short enough: its first corner, and a stretch of the others.
fn fan(polygon: &[u32]) -> impl Iterator<Item = (u32, &[u32])> + Clone {
    (1..polygon.len().saturating_sub(1))
        .step_by(MAX_CORNERS - 2)
        .map(|start| (polygon[0], &polygon[start..polygon.len().min(start + MAX_CORNERS - 1)]))
}
