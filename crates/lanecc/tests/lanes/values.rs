//! Masks of instances and of classes.

use gpuvision_lanecc::{Lane, LaneOptions};
use gpuvision_synthetic::masks;
use ndarray::{Array2, s};

use crate::drawing::{FRAME, attempt, blank, error, paint, ray};

fn by_value(mask: Array2<u8>) -> Vec<Lane> {
    attempt(mask, true, &LaneOptions::default()).unwrap().lanes
}

#[test]
fn pieces_of_different_values_never_join() {
    let mut mask = Array2::zeros((400, 300));
    mask.slice_mut(s![0..190, 100..106]).fill(1);
    mask.slice_mut(s![210..400, 100..106]).fill(2);
    let count =
        |by_value| attempt(mask.clone(), by_value, &LaneOptions::default()).unwrap().lanes.len();
    assert_eq!((count(false), count(true)), (1, 2));
}

#[test]
fn shallow_lanes_of_other_values_are_not_clutter() {
    let (slopes, mut mask) = ([-6.0, -5.0, -4.0, -3.0], blank());
    for (slope, value) in slopes.into_iter().zip(1..) {
        paint(&mut mask, ray(slope), 290..335, 50.0, value);
    }
    let found = by_value(mask);
    assert_eq!(found.len(), slopes.len());
    assert!(found.iter().zip(slopes).all(|(lane, slope)| error(lane, ray(slope)) < 1.0));
}

#[test]
fn the_class_of_the_road_itself_is_not_clutter() {
    let mut mask = blank();
    mask.slice_mut(s![280.., ..]).fill(1);
    paint(&mut mask, ray(-1.0), 300..700, 12.0, 2);
    let found = by_value(mask);
    assert!(found.len() == 1 && error(&found[0], ray(-1.0)) < 1.0);
}

#[test]
fn a_texture_of_many_values_is_no_lanes() {
    let bit = |place| masks::blocks(FRAME[0], FRAME[1], 4, 0.5, place).mapv(|it| (it & 1) << place);
    assert!(by_value(bit(0) + bit(1) + bit(2)).is_empty());
}
