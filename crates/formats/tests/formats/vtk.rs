use crate::assert_refused;
use crate::meshes::{
    assert_is_one_tet, big_endian_doubles, big_endian_ints, one_tet, read_as, read_field,
};

const VERSION_4: &str = "# vtk DataFile Version 4.2\n\nASCII\nDATASET UNSTRUCTURED_GRID\n\
    POINTS 4 float\n0 0 0 1 0 0\n0 1 0 0 0 1.5\nCELLS 2 9\n3 0 1 2\n4 3 1 2 0\nCELL_TYPES 2\n5\n10\n";

#[test]
fn cells_follow_their_lengths_in_version_4() {
    assert_is_one_tet("a.vtk", VERSION_4);
}

#[test]
fn binary_cells_have_offsets_in_version_5() {
    let parts: [&[u8]; 9] = [
        b"# vtk DataFile Version 5.1\nASCII art\nBINARY\nDATASET UNSTRUCTURED_GRID\n",
        b"FIELD FieldData 1\nnote 1 1 string\n\xc2hi\nPOINTS 4 double\n",
        &big_endian_doubles(one_tet().vertices.as_flattened()),
        b"\nMETADATA\nCOMPONENT_NAMES\n\ny\n\nINFORMATION 0\n\nCELLS 2 4\nOFFSETS vtktypeint32\n",
        &big_endian_ints(&[0, 4]),
        b"\nCONNECTIVITY vtktypeint32\n",
        &big_endian_ints(&[3, 1, 2, 0]),
        b"\nCELL_TYPES 1\n",
        &big_endian_ints(&[10]),
    ];
    assert_is_one_tet("a.vtk", parts.concat());
}

#[test]
fn a_field_is_a_scalar_on_the_points() {
    let fields = "CELL_DATA 2\nSCALARS id int\nLOOKUP_TABLE default\n1 2\nPOINT_DATA 4\n\
        SCALARS wall%20gap float 1\nLOOKUP_TABLE default\n1 2 3 4\n\
        FIELD f 2\nuv 2 4 int\n0 0 0 0 0 0 0 0\nrho 1 4 double\n5 6 nan 8\n";
    let read = |name| read_field("a.vtk", [VERSION_4, fields].concat(), name);
    assert_eq!(read("wall gap").unwrap(), [1.0, 2.0, 3.0, 4.0]);
    assert_refused(read("id"), "fields are \"wall gap\", \"rho\"");
    assert_refused(read("uv"), "has 2 components");
    assert_refused(read("rho"), "vertex 2");
}

#[test]
fn a_fault_is_named() {
    for (good, bad, cause) in [
        ("4 3 1", "4 4 1", "cell 1, counting from 0: there is no point 4"),
        ("5\n10", "5\n14", "a pyramid"),
        ("5\n10", "5\n9", "no tetrahedra"),
        ("5\n10", "10\n10", "cannot have 3 points"),
        ("CELLS 2", "CELLS 3", "line 8: its 9 numbers do not make 3 cells"),
        ("POINTS 4", "POINTS 3", "line 7: more follows"),
        ("UNSTRUCTURED_GRID", "POLYDATA", "POLYDATA"),
    ] {
        assert_refused(read_as("a.vtk", VERSION_4.replace(good, bad)), cause);
    }
}
