use gpuvision_formats::lines::{self, Format};

use crate::vtu_array;

const POINTS: [[f64; 3]; 3] = [[0.1, 0.0, 0.0], [1.0, 2.0, 3.0], [-1e-30, 0.0, 0.0]];

fn write(format: Format, points: &[[f64; 3]], segments: &[[u32; 2]]) -> Vec<u8> {
    let mut file = Vec::new();
    lines::write(&mut file, format, points, segments).unwrap();
    file
}

#[test]
fn obj_numbers_its_points_from_1() {
    let text = String::from_utf8(write(Format::Obj, &POINTS, &[[0, 1], [2, 1]])).unwrap();
    let expected = ["v 0.1 0.0 0.0", "v 1.0 2.0 3.0", "v -1e-30 0.0 0.0", "l 1 2", "l 3 2"];
    assert_eq!(text.lines().skip(1).collect::<Vec<_>>(), expected);
}

#[test]
fn vtu_has_a_line_cell_for_each_segment() {
    let file = write(Format::Vtu, &POINTS, &[[0, 1], [2, 1]]);
    assert_eq!(vtu_array::<[f64; 3]>(&file, "Points"), POINTS);
    assert_eq!(vtu_array::<u32>(&file, "connectivity"), [0, 1, 2, 1]);
    assert_eq!(vtu_array::<usize>(&file, "offsets"), [2, 4]);
    assert_eq!(vtu_array::<u8>(&file, "types"), [3, 3]);
}

#[test]
fn there_may_be_no_segments() {
    assert!(vtu_array::<u8>(&write(Format::Vtu, &[], &[]), "types").is_empty());
    assert_eq!(write(Format::Obj, &[], &[]), b"# 0 points, 0 segments\n");
}
