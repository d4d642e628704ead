//! The lanes nearest the car.

use gpuvision_lanecc::Lane;
use ndarray::Array2;

use crate::drawing::{blank, lanes, lanes_with, paint, rays};

fn nearest(mask: Array2<u8>, count: usize) -> Vec<Lane> {
    lanes_with(mask, |options| options.nearest = Some(count))
}

/// Each lane's position, and its slope to a tenth.
fn names(lanes: &[Lane]) -> Vec<String> {
    lanes.iter().map(|lane| format!("{} {:.1}", lane.position, lane.polynomial[1])).collect()
}

/// Three lines on the left and one on the right. The nearest have the least paint.
fn lopsided() -> Array2<u8> {
    rays(&[(-3.6, 300..410), (-2.1, 320..540), (-0.6, 560..700), (0.9, 600..700)])
}

#[test]
fn each_side_keeps_its_own_nearest() {
    let all = ["L2 -3.6", "L1 -2.1", "L0 -0.6", "R0 0.9"];
    for (count, first) in [(1, 2), (2, 1), (3, 0), (usize::MAX, 0)] {
        assert_eq!(names(&nearest(lopsided(), count)), all[first..]);
    }
}

#[test]
fn max_lanes_chooses_among_the_nearest() {
    let found = lanes_with(lopsided(), |it| (it.nearest, it.max_lanes) = (Some(1), Some(1)));
    assert_eq!(names(&found), ["L0 -0.6"]);
}

#[test]
fn a_lane_is_on_the_side_where_it_would_pass_the_car() {
    let mut mask = blank();
    for slope in [-1.5, -0.2] {
        paint(&mut mask, |y| 1050.0 + slope * (y - 240.0), 290..420, 12.0, 1);
    }
    assert_eq!(names(&nearest(mask, 1)), ["L0 -1.5", "R0 -0.2"]);
}

#[test]
fn a_scrap_beside_a_line_does_not_take_the_place_of_the_next() {
    let mask = rays(&[(0.9, 300..720), (1.1, 580..700), (2.7, 300..470)]);
    assert_eq!(lanes(mask.clone()).lanes.len(), 3);
    assert_eq!(names(&nearest(mask, 2)), ["R0 0.9", "R1 2.7"]);
}

#[test]
fn a_double_line_is_two_and_dashes_between_thick_lines_are_no_scrap() {
    let double = rays(&[(0.9, 450..720), (1.1, 450..720)]);
    assert_eq!(nearest(double, 2).len(), 2);

    let mut from_above = blank();
    paint(&mut from_above, |_| 700.0, (0..720).filter(|y| y % 200 < 70), 24.0, 1);
    paint(&mut from_above, |_| 820.0, 0..720, 24.0, 1);
    assert_eq!(nearest(from_above, 2).len(), 2);
}
