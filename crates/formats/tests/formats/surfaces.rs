use std::path::Path;

use gpuvision_formats::Result;
use gpuvision_formats::surface::{self, Surface};

use crate::{assert_refused, gzip, with_files};

/// Single precision would round its first number.
const TRIANGLE: [[f64; 3]; 3] = [[0.1, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 2.0]];
const STL: &str = "solid a b\n facet normal nan -1.#IND 0\n  outer loop\n   vertex 0.1 0 0\n   \
                   vertex 1 0 0\n   vertex 0 1 2e+000\n  endloop\n endfacet\nendsolid a b\n";
const OBJ: &str = "v 0.1 0 0\nv 1 0 0\nv 0 1 2\nf 1 2 3\n";
const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n\
                   property float z\nelement face 1\nproperty list uchar int vertex_indices\n\
                   end_header\n.1 0 0\n1 0 0\n0 1 2\n3 0 1 2\n";

pub(crate) fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Surface> {
    with_files(&[(name, bytes.as_ref())], surface::read)
}

#[track_caller]
fn corners(name: &str, bytes: impl AsRef<[u8]>) -> Vec<[[f64; 3]; 3]> {
    let Surface { vertices, triangles } = read(name, bytes).unwrap();
    triangles.iter().map(|triangle| triangle.map(|at| vertices[at as usize])).collect()
}

/// Two triangles, whose numbers count up from `first`.
fn binary_stl(title: &[u8], count: u32, first: f32) -> Vec<u8> {
    let mut file = title.to_vec();
    file.resize(80, b' ');
    let numbers = [f32::NAN; 3].into_iter().chain((0..9_u8).map(|it| first + f32::from(it)));
    let triangle: Vec<_> = numbers.flat_map(f32::to_le_bytes).chain([0, 0]).collect();
    [file, count.to_le_bytes().into(), triangle.repeat(2)].concat()
}

#[test]
fn names_are_told_in_any_case() {
    assert!(
        ["a.stl", "a.OBJ", "a.Ply.GZ"].iter().all(|it| surface::is_surface_name(Path::new(it)))
    );
    assert!(!surface::is_surface_name(Path::new("stl.vtu")));
    assert_refused(read("a.off", "OFF"), ".stl, .obj and .ply");
}

#[test]
fn text_is_read_in_doubles_however_it_was_saved() {
    for (name, text) in [("a.stl", STL), ("a.obj", OBJ), ("a.ply", PLY)] {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let texts = [
            text.trim_end().to_owned(),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', " \n\n").replace(' ', "\t"),
            format!("\u{feff}{text}"),
        ];
        for file in texts.map(String::into_bytes).into_iter().chain([utf16, gzip(text.as_bytes())])
        {
            assert_eq!(corners(name, file), [TRIANGLE], "{name}");
        }
    }
    for (name, text) in [("a.stl", STL), ("a.obj", OBJ)] {
        assert_eq!(corners(name, text.to_uppercase() + "\x1a\0\0"), [TRIANGLE]);
    }
}

#[test]
fn a_text_stl_may_have_several_solids() {
    assert_eq!(corners("a.stl", format!("{STL}solid\nendsolid\n{STL}")), [TRIANGLE; 2]);
}

#[test]
fn a_broken_text_stl_is_refused_with_its_line() {
    assert_refused(read("a.stl", STL.replace("0.1", "0,1")), "line 4: expected a number without");
    assert_refused(read("a.stl", STL.replace("0.1", "inf")), "line 4: inf is not a finite");
    assert_refused(read("a.stl", STL.replace("   vertex 1 0 0\n", "")), "line 6: expected vertex");
    assert_refused(read("a.stl", STL.replace("endsolid a b", "")), "cut short");
    assert_refused(read("a.stl", format!("{STL}facet")), "line 10: expected solid");
    assert_refused(read("a.stl", "<html>"), "expected solid");
    assert_refused(read("a.stl", "solid\nendsolid"), "no faces");
}

#[test]
fn a_binary_stl_may_have_any_title_and_padding() {
    let expected = [[[0.0, 1.0, 2.0], [3.0, 4.0, 5.0], [6.0, 7.0, 8.0]]; 2];
    for title in [&b""[..], b"solid a\nfacet normal vertex", b"\xef\xbb\xbf"] {
        let file = binary_stl(title, 2, 0.0);
        let padded = [&b""[..], b"end", &[0; 512]].map(|tail| [&file, tail].concat());
        for file in padded.into_iter().chain([gzip(&file)]) {
            assert_eq!(corners("a.stl", file), expected);
        }
    }
}

#[test]
fn a_binary_stl_must_have_its_count_of_finite_triangles() {
    assert_refused(read("a.stl", binary_stl(b"solid", 3, 0.0)), "cut short");
    assert_refused(read("a.stl", binary_stl(b"solid", u32::MAX, 0.0)), "cut short");
    assert_refused(read("a.stl", binary_stl(b"", 1, 0.0)), "more follows the 1 triangles");
    assert_refused(read("a.stl", binary_stl(b"", 2, f32::INFINITY)), "triangle 1 has a corner");
}

#[test]
fn an_obj_gives_the_faces_of_all_its_objects() {
    let file = b"mtllib no such.mtl\no caf\xe9\nf 1/1 2/1 3/1\nv 0.1 0 0 1\nv 1 0 0 .5 .5 .5\nvt 0\n\
                 vn 0 0 1\nv 0 1 \\\n 2 # top \\\ng b\nusemtl c\ns off\nf -3//1 -2//1 -1//1\nl 1 2\nf 1 2\n\
                 o d\nv 7 7 7\nf 1/1/1 -3/1/1\\\n3/1/1\n";
    assert_eq!(corners("a.obj", file), [TRIANGLE; 3]);
}

#[test]
fn a_broken_obj_is_refused_with_its_line() {
    for (line, cause) in [
        ("f 1 2 4", "there is no vertex 4"),
        ("f 0 1 2", "expected the number of a vertex, from 1"),
        ("f -1 -2 -4", "a face counts back past the 3 vertices"),
        ("v 1 2", "a vertex needs three"),
        ("v 1,5 2 3", "expected a number without a comma"),
        ("v nan 2 3", "expected a finite number"),
        ("v1 2 3", "expected a keyword"),
        ("surf 0 1 0 1 1 2 3", "a free-form surface"),
    ] {
        assert_refused(read("a.obj", format!("{OBJ}{line}")), &format!("line 5: {cause}"));
    }
    assert_refused(read("a.obj", "v 1 2 3"), "no faces");
}

#[test]
fn ply_faces_are_found_among_other_properties_and_elements() {
    let header = |encoding| {
        format!(
            "ply\nformat {encoding} 1.0\nelement face 1\nproperty list uchar uchar uv\n\
             property list uchar ushort vertex_index\nproperty uchar red\nelement edge 1\n\
             property uchar x\nelement vertex 3\nproperty double x\nproperty double y\n\
             property double z\nend_header\n"
        )
    };
    let text = header("ascii") + "1 9 3 0 1 2 9\n9\n.1 0 0\n1 0 0\n0 1 2";
    assert_eq!(corners("a.ply", text), [TRIANGLE]);
    let numbers = || TRIANGLE.as_flattened().iter();
    let little: Vec<_> = numbers().flat_map(|it| it.to_le_bytes()).collect();
    let big: Vec<_> = numbers().flat_map(|it| it.to_be_bytes()).collect();
    for (encoding, indices, vertices) in [
        ("binary_little_endian", [0, 0, 1, 0, 2, 0], little),
        ("binary_big_endian", [0, 0, 0, 1, 0, 2], big),
    ] {
        let file = [header(encoding).as_bytes(), &[1, 9, 3], &indices, &[9, 9], &vertices].concat();
        assert_eq!(corners("a.ply", file), [TRIANGLE]);
    }
}

#[test]
fn a_broken_ply_is_refused() {
    for (right, wrong, cause) in [
        ("3 0 1 2", "3 0 1 3", "face 1: a corner is none of the 3 vertices"),
        ("3 0 1 2", "3 0 1 -1", "line 13"),
        ("3 0 1 2", "4000000000 0 1 2", "line 13: it has 4 columns"),
        ("face 1", "face 2", "declares 5 rows, but 4"),
        ("face", "tristrips", "no `face` element"),
        ("vertex_indices", "corners", "no list `vertex_indices`"),
    ] {
        assert_refused(read("a.ply", PLY.replace(right, wrong)), cause);
    }
    let header = PLY[..PLY.find(".1").unwrap()].replace("ascii", "binary_big_endian");
    let binary =
        |filler, face: &[u8]| read("a.ply", [header.as_bytes(), &[filler; 36], face].concat());
    assert_refused(binary(0, &[3, 0]), "cut short");
    assert_refused(binary(0, &[1, 255, 255, 255, 255]), "none of the 3 vertices");
    assert_refused(binary(0, &[0, 7]), "more follows the 1 faces");
    assert_refused(binary(255, &[0]), "vertex 0, counted from 0, is not finite");
}
