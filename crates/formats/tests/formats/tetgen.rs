use gpuvision_formats::Result;
use gpuvision_formats::mesh::{self, Mesh};

use crate::meshes::one_tet;
use crate::{assert_refused, gzip, with_files};

const NODES: &[u8] = b"4 3 0 1\n1 0 0 0 9\n2 1 0 0 9\n3 0 1 0 9\n4 0 0 1.5 9\n# by tetgen\n";

fn read(tets: &str) -> Result<Mesh> {
    with_files(&[("a.1.node", NODES), ("a.1.ele", tets.as_bytes())], mesh::read)
}

#[test]
fn nodes_are_numbered_from_0_or_1_and_either_file_may_be_given() {
    assert_eq!(read("1 10 0\n1 4 2 3 1 1 1 1 1 1 1").unwrap(), one_tet());
    let nodes = gzip(b"4\n0 0 0 0\n1 1 0 0\n2 0 1 0\n3 0 0 1.5");
    with_files(&[("A.ELE", b"1 4 1\n0 3 1 2 0 0.5"), ("A.NODE.gz", &nodes)], |path| {
        assert_eq!(mesh::read(path).unwrap(), one_tet());
        assert_eq!(mesh::companions(path), [path.with_file_name("A.NODE.gz")]);
    });
}

#[test]
fn a_fault_in_the_other_file_names_it() {
    assert_refused(read("1 4 0\n0 3 1 2 0"), "a.1.ele: line 2: there is no node 0");
    assert_refused(read("2 4 0\n1 4 2 3 1"), "a.1.ele: line 1: it declares 2 tets");
    assert_refused(read("1 3 1\n1 4 2 3 1"), "its cells have 3 nodes");
    assert_refused(with_files(&[("a.node", NODES)], mesh::read), "a.ele: cannot be read");
}
