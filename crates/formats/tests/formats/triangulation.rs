//! Polygons become triangles with the same outline.

use gpuvision_formats::Result;
use gpuvision_formats::surface::Surface;

use crate::{assert_refused, surfaces};

/// The outline as an OBJ face in a tilted plane, where straight stretches are bent by rounding.
fn read(outline: &[[i32; 2]], tilt: f64) -> Result<Surface> {
    let mut text = String::new();
    for [x, y] in outline.iter().map(|point| point.map(f64::from)) {
        text += &format!("v {} {y} {}\n", x + tilt * y, tilt * (x + y));
    }
    text += "f";
    text.extend((1..=outline.len()).map(|corner| format!(" {corner}")));
    surfaces::read("a.obj", text)
}

fn sides(ring: &[[i32; 2]]) -> impl Iterator<Item = [[i32; 2]; 2]> {
    (0..ring.len()).map(|at| [ring[at], ring[(at + 1) % ring.len()]])
}

fn area(ring: &[[i32; 2]]) -> i32 {
    sides(ring).map(|[a, b]| a[0] * b[1] - a[1] * b[0]).sum()
}

/// From each first corner and either way round, no triangle is turned or flat and no side is lost.
#[track_caller]
fn assert_tiled(outline: &[[i32; 2]]) {
    let mut outline = outline.to_vec();
    for turn in 0..2 * outline.len() {
        if turn == outline.len() {
            outline.reverse();
        }
        outline.rotate_left(1);
        for tilt in [0.0, 0.1, 7.3] {
            let mut open: Vec<_> = sides(&outline).map(|[a, b]| [b, a]).collect();
            for triangle in read(&outline, tilt).unwrap().triangles {
                let triangle = triangle.map(|corner| outline[corner as usize]);
                assert!(area(&triangle) * area(&outline) > 0, "{triangle:?} of {outline:?}");
                open.extend(sides(&triangle));
            }
            let count = |side| open.iter().filter(|&&it| it == side).count();
            assert!(open.iter().all(|&[a, b]| count([a, b]) == count([b, a])), "{outline:?}");
        }
    }
}

#[test]
fn a_quad_is_cut_along_a_diagonal_within_it() {
    assert_tiled(&[[0, 0], [4, 0], [1, 1], [0, 4]]);
    assert_tiled(&[[0, 0], [4, 0], [2, 2], [0, 4]]);
}

#[test]
fn corners_on_a_straight_stretch_are_kept() {
    assert_tiled(&[[0, 0], [1, 0], [2, 0], [3, 0], [3, 3], [0, 3], [0, 2], [0, 1]]);
    assert_tiled(&[[0, 0], [1, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 2], [1, 3], [0, 3]]);
}

#[test]
fn an_outline_may_repeat_a_corner_or_go_in_to_a_hole() {
    assert_tiled(&[[0, 0], [2, 0], [2, 0], [2, 2], [0, 2], [0, 0]]);
    assert_tiled(&[[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]]);
}

#[test]
fn a_face_without_area_keeps_its_sides() {
    let line = read(&[[0, 0], [1, 0], [2, 0], [3, 0], [4, 0]], 0.0).unwrap();
    assert_eq!(line.triangles, [[0, 1, 2], [0, 2, 3], [0, 3, 4]]);
}

#[test]
fn an_outline_that_crosses_itself_is_refused() {
    let star = [[0, 0], [4, 3], [-1, 3], [3, 0], [2, 5]];
    let eight = [[0, 0], [2, 2], [3, 3], [3, 1], [2, 2], [0, 4]];
    for outline in [&star[..], &eight] {
        assert_refused(read(outline, 0.0), "face 1: it crosses or touches itself");
    }
}
