use crate::meshes::{assert_is_one_tet, big_endian_doubles, big_endian_ints, one_tet, read_as};
use crate::{assert_refused, gzip};

const TEXT: &str = "MeshVersionFormatted 2\nDimension\n3\n# Vertices 9\nVertices 4\n\
    0 0 0 7\n1 0 0 7\n0 1 0 7\n0 0 1.5D+00 7\nTriangles 1\n1 2 3 0\nTetrahedra\n1\n4 2 3 1 -1\nEnd\n";

#[test]
fn text_is_read_past_comments_and_triangles() {
    assert_is_one_tet("a.mesh", TEXT);
    let windows = format!("\u{feff}{}", TEXT.replace('\n', "\r\n"));
    assert_eq!(read_as("A.MESH.gz", gzip(windows.as_bytes())).unwrap(), one_tet());
}

#[test]
fn a_second_order_tet_gives_its_corners() {
    let text = TEXT.replace("Tetrahedra", "TetrahedraP2").replace("1 -1", "1 1 1 1 1 1 1 -1");
    assert_eq!(read_as("a.mesh", text).unwrap(), one_tet());
}

#[test]
fn binary_sections_are_found_by_their_positions() {
    let mut bytes = big_endian_ints(&[1, 2, 3, 20, 3, 6, 32, 0, 4, 156, 4]);
    for vertex in one_tet().vertices {
        bytes.extend([big_endian_doubles(&vertex), big_endian_ints(&[7])].concat());
    }
    bytes.extend(big_endian_ints(&[8, 188, 1, 4, 2, 3, 1, 0, 54, 0]));
    assert_is_one_tet("a.meshb", &bytes);
    bytes[27] = 20;
    assert_refused(read_as("a.meshb", bytes), "runs into the next");
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (good, bad, cause) in [
        ("4 2 3 1", "5 2 3 1", "line 14: there is no vertex 5"),
        ("4 2 3 1", "3 1 2 0", "line 14: there is no vertex 0"),
        ("Vertices 4", "Vertices 3", "line 9: more follows the 3 vertices"),
        ("Vertices 4", "Vertices 2000000000", "line 10: expected as many numbers"),
        ("1 0 0 7", "nan 0 0 7", "line 7: NaN"),
        ("End", "Hexahedra 1", "line 15: a hexahedron"),
        ("Dimension\n3", "Dimension 2", "2 dimensions"),
    ] {
        assert_refused(read_as("a.mesh", TEXT.replace(good, bad)), cause);
    }
}
