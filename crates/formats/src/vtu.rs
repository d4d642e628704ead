//! Writes `.vtu` files, whose arrays are made and encoded a block at a time on all threads.
//!
//! `vtkio` would first copy every array, and then hold its base64 in memory as well.

use std::io::{self, Write};
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::Pod;

use crate::blocks::write_ranges;
use crate::error::{Result, invalid};

const BYTE_ORDER: &str = if cfg!(target_endian = "big") { "BigEndian" } else { "LittleEndian" };
/// Whole values of any type and whole groups of base64, so that blocks join without padding.
const BLOCK_BYTES: usize = 3 << 15;

#[derive(Clone, Copy)]
pub(crate) enum CellType {
    Line = 3,
    Polygon = 7,
    Polyhedron = 42,
}

pub(crate) trait Value: Pod + Sync {
    const TYPE: &str;
}

impl Value for u8 {
    const TYPE: &str = "UInt8";
}

/// Indices are signed, which every reader takes.
impl Value for u32 {
    const TYPE: &str = "Int32";
}

impl Value for usize {
    const TYPE: &str = if usize::BITS == 64 { "Int64" } else { "Int32" };
}

impl Value for f64 {
    const TYPE: &str = "Float64";
}

/// Refuses more points than an `i32` can number.
pub(crate) fn check_indices_fit(points: &[[f64; 3]]) -> Result<()> {
    match i32::try_from(points.len()) {
        Ok(_) => Ok(()),
        Err(_) => Err(invalid!("its {} points are over the limit of {}", points.len(), i32::MAX)),
    }
}

/// A grid whose points have been written, and which takes the arrays that describe its cells.
pub(crate) struct Grid<W> {
    out: W,
    cells: usize,
}

impl<W: Write> Grid<W> {
    pub(crate) fn start(mut out: W, points: &[[f64; 3]], cells: usize) -> io::Result<Self> {
        writeln!(
            out,
            "<?xml version=\"1.0\"?>\n\
             <VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=\"{BYTE_ORDER}\" \
             header_type=\"UInt64\">\n\
             <UnstructuredGrid>\n<Piece NumberOfPoints=\"{}\" NumberOfCells=\"{cells}\">\n<Points>",
            points.len(),
        )?;
        let (mut grid, coordinates) = (Self { out, cells }, points.as_flattened());
        let attributes = r#"Name="Points" NumberOfComponents="3""#;
        grid.encode(attributes, coordinates.len(), |range| &coordinates[range])?;
        writeln!(grid.out, "</Points>\n<Cells>")?;
        Ok(grid)
    }

    pub(crate) fn array<T: Value>(&mut self, name: &str, values: &[T]) -> io::Result<()> {
        self.derived_array(name, values.len(), |range| &values[range])
    }

    /// An array that is never whole in memory: `values` gives any range of it.
    pub(crate) fn derived_array<T: Value, V: AsRef<[T]>>(
        &mut self,
        name: &str,
        len: usize,
        values: impl Fn(Range<usize>) -> V + Sync,
    ) -> io::Result<()> {
        self.encode(&format!(r#"Name="{name}""#), len, values)
    }

    pub(crate) fn finish(mut self, cell_type: CellType, sites: Option<&[u32]>) -> io::Result<()> {
        self.derived_array("types", self.cells, |range| vec![cell_type as u8; range.len()])?;
        writeln!(self.out, "</Cells>")?;
        if let Some(sites) = sites {
            writeln!(self.out, r#"<CellData Scalars="site">"#)?;
            self.array("site", sites)?;
            writeln!(self.out, "</CellData>")?;
        }
        writeln!(self.out, "</Piece>\n</UnstructuredGrid>\n</VTKFile>")
    }

    /// In base64, which keeps the file well-formed XML, as raw appended data would not.
    fn encode<T: Value, V: AsRef<[T]>>(
        &mut self,
        attributes: &str,
        len: usize,
        values: impl Fn(Range<usize>) -> V + Sync,
    ) -> io::Result<()> {
        writeln!(self.out, r#"<DataArray {attributes} type="{}" format="binary">"#, T::TYPE)?;
        let header = ((len * size_of::<T>()) as u64).to_ne_bytes();
        let index = |byte: usize| byte.saturating_sub(header.len()) / size_of::<T>();
        write_ranges(&mut self.out, header.len() + len * size_of::<T>(), BLOCK_BYTES, |block| {
            let values = values(index(block.start)..index(block.end));
            let bytes: &[u8] = bytemuck::cast_slice(values.as_ref());
            let text = match block.start {
                0 => BASE64_STANDARD.encode([&header, bytes].concat()),
                _ => BASE64_STANDARD.encode(bytes),
            };
            Ok(text.into_bytes())
        })?;
        writeln!(self.out, "\n</DataArray>")
    }
}
