use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::bufread::ZlibEncoder;

use crate::assert_refused;
use crate::meshes::{assert_is_one_tet, big_endian_ints, read_as, read_field};

const CORNERS: [i32; 4] = [3, 1, 2, 0];

/// A piece whose connectivity array ends as given.
fn piece(connectivity: &str) -> String {
    format!(
        "<Piece NumberOfPoints='4' NumberOfCells='1'>\
         <Points><DataArray type='Float32'>0 0 0 1 0 0 0 1 0 0 0 1.5</DataArray></Points>\
         <PointData><DataArray Name='rho'>1 2 3 4</DataArray></PointData>\
         <Cells><DataArray Name='offsets'>4</DataArray><DataArray Name='types'>10</DataArray>\
         <DataArray Name='connectivity' type='Int32' {connectivity}</DataArray></Cells></Piece>"
    )
}

fn file(compressor: &str, pieces: &str, appended: &[u8]) -> Vec<u8> {
    let start = format!(
        "<VTKFile byte_order='BigEndian' compressor='{compressor}'>\
         <UnstructuredGrid>{pieces}</UnstructuredGrid><AppendedData encoding='raw'>\n_"
    );
    [start.as_bytes(), appended, b"</AppendedData></VTKFile>"].concat()
}

#[test]
fn base64_may_start_afresh_after_the_length() {
    let encode = |numbers: &[i32]| BASE64_STANDARD.encode(big_endian_ints(numbers));
    for digits in [encode(&[16, 3, 1, 2, 0]), encode(&[16]) + "\n" + &encode(&CORNERS)] {
        assert_is_one_tet("a.vtu", file("", &piece(&format!("format='binary'>{digits}")), b""));
    }
}

#[test]
fn appended_blocks_are_decompressed() {
    let zlib: fn(&[u8]) -> Vec<u8> = |bytes| {
        let mut compressed = Vec::new();
        ZlibEncoder::new(bytes, Compression::fast()).read_to_end(&mut compressed).unwrap();
        compressed
    };
    let lz4 = |literals: &[u8]| [&[(literals.len() as u8) << 4], literals].concat();
    for (name, compress) in [("vtkZLibDataCompressor", zlib), ("vtkLZ4DataCompressor", lz4)] {
        let blocks: Vec<_> = big_endian_ints(&CORNERS).chunks(12).map(compress).collect();
        let header = big_endian_ints(&[2, 12, 4, blocks[0].len() as i32, blocks[1].len() as i32]);
        let appended = [vec![0], header, blocks.concat()].concat();
        assert_is_one_tet("a.vtu", file(name, &piece("format='appended' offset='1'>"), &appended));
    }
}

#[test]
fn pieces_are_joined() {
    let bytes = file("", &piece(">3 1 2 0").repeat(2), b"");
    assert_eq!(read_as("a.vtu", &bytes).unwrap().tets, [[3, 1, 2, 0], [7, 5, 6, 4]]);
    assert_eq!(read_field("a.vtu", &bytes, "rho").unwrap(), [1.0, 2.0, 3.0, 4.0].repeat(2));
}

#[test]
fn a_fault_is_named() {
    for (good, bad, cause) in [
        ("Points='4'", "Points='2000000000'", "has 12 numbers, not 6000000000"),
        ("1.5", "inf", "point 3"),
        (">10<", ">42<", "a polyhedron"),
        (">4<", ">5<", "its offset, 5, is wrong"),
    ] {
        let bytes = file("", &piece(">3 1 2 0").replace(good, bad), b"");
        assert_refused(read_as("a.vtu", bytes), cause);
    }
    assert_refused(read_as("a.vtu", file("vtkLZMADataCompressor", "", b"")), "zlib or LZ4");
}
