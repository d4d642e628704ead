use gpuvision_formats::Result;
use gpuvision_formats::mesh::{self, Mesh};

use crate::{assert_refused, gzip, with_files};

const CORNERS: &str = "0.0 0.0 0.0\n1.0 0.0 0.0\n0.0 1.0 0.0\n0.0 0.0 1.5\n";

fn read(header: &str, tets: &str) -> Result<Mesh> {
    with_files(&[("a.tet", format!("{header}\n{CORNERS}{tets}").as_bytes())], mesh::read)
}

#[test]
fn the_short_form_is_written_back_as_the_long_one() {
    let mesh = read("4 vertices 1 tets", "3 1 2 0").unwrap();
    let mut bytes = Vec::new();
    mesh::write_tet(&mut bytes, &mesh).unwrap();
    assert_eq!(bytes, format!("4 vertices\n1 cells\n{CORNERS}4 3 1 2 0\n").as_bytes());
    assert_eq!(read("4 vertices\n1 cells", "4 3 1 2 0").unwrap(), mesh);
}

#[test]
fn counts_must_match_the_rows() {
    assert_refused(read("2000000000 vertices\n2000000000 cells", ""), "but 4 rows");
    assert_refused(read("4 vertices\n1 cells", "0 1 2 3\n0 1 2 3"), "but 6 rows");
    assert_refused(read("4 vertices\n0 cells", ""), "no tetrahedra");
    assert_refused(read("hello", ""), "line 1: expected `N vertices`");
}

#[test]
fn a_bad_cell_is_named() {
    assert_refused(read("4 vertices 1 cells", "1 2 3 4"), "line 6: there is no vertex 4");
    assert_refused(read("4 vertices 1 cells", "8 0 1 2 3 0 1 2 3"), "hexahedron");
    assert_refused(read("4 vertices 2 cells", "4 0 1 2 3\n3 0 1 2"), "line 7: it has 4 columns");
}

#[test]
fn vertices_and_tets_may_each_have_their_separator() {
    let text = format!("4 vertices 1 tets # a corner\n{}3 1 2 0", CORNERS.replace(' ', ","));
    assert_eq!(read_as("a.tet", text).unwrap(), one_tet());
}

#[test]
fn damaged_gzip_is_found_past_the_last_tet() {
    let text = "MeshVersionFormatted 2 Vertices 1 0 0 0 0 Tetrahedra 1 1 1 1 1 0 End";
    let mut bytes = gzip((text.to_owned() + &" ".repeat(1 << 20)).as_bytes());
    assert_eq!(read_as("a.mesh.gz", &bytes).unwrap().tets, [[0; 4]]);
    let checksum = bytes.len() - 8;
    bytes[checksum] ^= 1;
    assert_refused(read_as("a.mesh.gz", &bytes), "checksum");
}

#[test]
fn another_extension_is_told_which_is_read() {
    assert_refused(with_files(&[("a.stl", b"solid")], mesh::read), ".tet");
}

/// The mesh that the tests of every other format spell out.
pub(crate) fn one_tet() -> Mesh {
    let vertices = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.5]];
    Mesh { vertices, tets: vec![[3, 1, 2, 0]] }
}

pub(crate) fn read_as(name: &str, bytes: impl AsRef<[u8]>) -> Result<Mesh> {
    with_files(&[(name, bytes.as_ref())], mesh::read)
}

pub(crate) fn read_field(name: &str, bytes: impl AsRef<[u8]>, field: &str) -> Result<Vec<f64>> {
    Ok(with_files(&[(name, bytes.as_ref())], |path| mesh::read_with_field(path, field))?.1)
}

/// Checks that a file is [`one_tet`], and that no cut gives another mesh and no damage a panic.
#[track_caller]
pub(crate) fn assert_is_one_tet(name: &str, bytes: impl AsRef<[u8]>) {
    let bytes = bytes.as_ref();
    assert_eq!(read_as(name, bytes).unwrap(), one_tet());
    for at in 0..bytes.len() {
        assert!(
            read_as(name, &bytes[..at]).ok().is_none_or(|mesh| mesh == one_tet()),
            "cut at {at}"
        );
        for byte in [b'9', 0xff] {
            let damaged = [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
            if let Ok(Mesh { vertices, tets }) = read_as(name, &damaged) {
                assert!(tets.as_flattened().iter().all(|&it| (it as usize) < vertices.len()));
            }
            drop(read_field(name, damaged, "rho"));
        }
    }
}

pub(crate) fn big_endian_ints(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

pub(crate) fn big_endian_doubles(numbers: &[f64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}
