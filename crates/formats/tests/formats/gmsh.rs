use crate::assert_refused;
use crate::meshes::{
    assert_is_one_tet, big_endian_doubles, big_endian_ints, one_tet, read_as, read_field,
};

const VERSION_2: &str = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n\
    $Nodes\n4\n9 0 0 0\n2 1 0 0\n3 0 1 0\n5 0 0 1.5\n$EndNodes\n\
    $Elements\n3\n1 2 0 9 2 3\n2 4 2 1 1 5 2 3 9\n3 4 2 2 1 5 2 3 9\n$EndElements\n";
const VERSION_4: &str = "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Comments\n$Nodes\n$EndComments\n\
    $Nodes\n2 4 2 9\n1 1 1 1\n9\n0 0 0 0.25\n3 1 0 3\n2\n3\n5\n1 0 0\n0 1 0\n0 0 1.5\n$EndNodes\n\
    $Elements\n2 2 1 2\n1 1 1 1\n1 9 2\n3 1 11 1\n2 5 2 3 9 2 2 2 2 2 2\n$EndElements\n";
const FIELD: &str =
    "$NodeData\n1\n\"rho\"\n1\n0.0\n3\n0\n1\n4\n2 20\n3 30\n5 50\n9 90\n$EndNodeData\n";

#[test]
fn a_tet_in_two_physical_groups_counts_once() {
    assert_is_one_tet("a.msh", VERSION_2);
}

#[test]
fn blocks_may_be_parametric_or_of_second_order() {
    assert_is_one_tet("a.msh", [VERSION_4, FIELD].concat());
}

#[test]
fn binary_elements_come_in_runs() {
    let mut bytes = b"$MeshFormat\n2.2 1 8\n\0\0\0\x01\n$EndMeshFormat\n$Nodes\n4\n".to_vec();
    for (vertex, number) in one_tet().vertices.iter().zip(1..) {
        bytes.extend([big_endian_ints(&[number]), big_endian_doubles(vertex)].concat());
    }
    bytes.extend(b"\n$EndNodes\n$Elements\n3\n");
    bytes.extend(big_endian_ints(&[15, 2, 0, 1, 1, 2, 2, 4, 1, 1, 3, 7, 4, 2, 3, 1]));
    bytes.extend(b"\n$EndElements\n");
    assert_is_one_tet("a.msh", bytes);
}

#[test]
fn a_field_follows_the_order_of_the_nodes() {
    let read = |field: &str, name| read_field("a.msh", [VERSION_2, field].concat(), name);
    assert_eq!(read(FIELD, "rho").unwrap(), [90.0, 20.0, 30.0, 50.0]);
    assert_refused(read(FIELD, "mass"), "its scalar point fields are \"rho\"");
    assert_refused(read(&FIELD.replace("4\n2 20", "3"), "rho"), "no value for node 2");
    assert_refused(read(&[FIELD, &FIELD.replace("3\n0", "3\n1")].concat(), "rho"), "time steps");
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (file, good, bad, cause) in [
        (VERSION_2, "1 1 5 2", "1 1 4 2", "line 14: there is no node 4"),
        (VERSION_2, "2 4 2", "2 6 2", "line 14: a prism"),
        (VERSION_2, "$Elements\n3", "$Elements\n2", "line 15: more follows"),
        (VERSION_2, "9 0 0 0", "5 0 0 0", "two nodes have the number 5"),
        (VERSION_4, "2 4 2 9", "2 5 2 9", "line 8: it declares 5 nodes, but has 4"),
        (VERSION_4, "4.1", "4", "version 2.2 or 4.1"),
    ] {
        assert_refused(read_as("a.msh", file.replace(good, bad)), cause);
    }
}
