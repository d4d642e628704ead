//! Polygons as the cells of a `.vtu` file.
//!
//! `vtkio` would first copy every array, and then hold its base64 in memory as well.

use std::io::{self, Write};

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;
use bytemuck::Pod;

const VTK_POLYGON: u8 = 7;
const BYTE_ORDER: &str = if cfg!(target_endian = "big") { "BigEndian" } else { "LittleEndian" };

pub(super) fn write(
    out: &mut impl Write,
    points: &[[f64; 3]],
    corners: &[u32],
    ends: &[usize],
    sites: &[u32],
) -> io::Result<()> {
    writeln!(
        out,
        "<?xml version=\"1.0\"?>\n\
         <VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=\"{BYTE_ORDER}\" \
         header_type=\"UInt64\">\n\
         <UnstructuredGrid>\n<Piece NumberOfPoints=\"{}\" NumberOfCells=\"{}\">\n<Points>",
        points.len(),
        ends.len()
    )?;
    write_array(out, r#"Name="Points" type="Float64" NumberOfComponents="3""#, points)?;
    writeln!(out, "</Points>\n<Cells>")?;
    write_array(out, r#"Name="connectivity" type="Int32""#, corners)?;
    write_array(out, &format!(r#"Name="offsets" type="Int{}""#, usize::BITS), ends)?;
    write_array(out, r#"Name="types" type="UInt8""#, &vec![VTK_POLYGON; ends.len()])?;
    writeln!(out, "</Cells>\n<CellData Scalars=\"site\">")?;
    write_array(out, r#"Name="site" type="Int32""#, sites)?;
    writeln!(out, "</CellData>\n</Piece>\n</UnstructuredGrid>\n</VTKFile>")
}

/// In base64, which keeps the file well-formed XML, as raw appended data would not.
fn write_array<T: Pod>(out: &mut impl Write, attributes: &str, values: &[T]) -> io::Result<()> {
    writeln!(out, r#"<DataArray {attributes} format="binary">"#)?;
    let bytes: &[u8] = bytemuck::cast_slice(values);
    let mut encoder = EncoderWriter::new(out, &STANDARD);
    encoder.write_all(&(bytes.len() as u64).to_ne_bytes())?;
    encoder.write_all(bytes)?;
    writeln!(encoder.finish()?, "\n</DataArray>")
}
