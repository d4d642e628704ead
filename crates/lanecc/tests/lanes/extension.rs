//! Lanes carried on beyond their paint.

use gpuvision_lanecc::Lane;
use ndarray::{Array2, s};

use crate::drawing::{
    attempt, blank, error, in_the_frame, lanes, lanes_with, paint, ray, rays, reach,
};

fn extended(mask: Array2<u8>) -> Vec<Lane> {
    lanes_with(mask, |options| options.extend = true)
}

#[test]
fn lanes_reach_the_farthest_row_of_any_and_the_bottom_or_a_side() {
    let lines = [(-2.3, 330..400), (-0.7, 450..600), (0.9, 285..420), (3.1, 350..720)];
    let found = extended(rays(&lines));
    let reaches: Vec<_> = found.iter().map(reach).collect();
    assert_eq!(reaches, [510.0, 710.0, 710.0, 440.0].map(|bottom| [290.0, bottom]));
    assert!(found.iter().zip(lines).all(|(lane, (slope, _))| error(lane, ray(slope)) < 1.5));
}

#[test]
fn a_small_masks_lanes_reach_the_bottom_of_the_frame() {
    let mut options = in_the_frame();
    (options.extend, options.rows) = (true, Some(719..=719));
    let mask = rays(&[(1.0, 300..500)]).slice(s![..;4, ..;4]).to_owned();
    let found = attempt(mask, false, &options).unwrap().lanes;
    assert!(found.len() == 1 && error(&found[0], ray(1.0)) < 3.0);
}

#[test]
fn each_end_of_a_bend_goes_on_in_its_own_direction() {
    let line = |y: f64| 500.0 + 0.5 * ((y - 400.0).hypot(20.0));
    let mut mask = blank();
    paint(&mut mask, line, 250..550, 12.0, 1);
    paint(&mut mask, |_| 1000.0, 100..300, 12.0, 1);
    let (painted, whole) = (lanes(mask.clone()).lanes.remove(0), extended(mask).remove(0));
    assert_eq!(reach(&whole), [100.0, 710.0]);
    assert!(painted.points.iter().all(|point| whole.points.contains(point)));
    assert!(error(&whole, line) < 15.0, "{}", error(&whole, line));
}

#[test]
fn a_curled_tip_does_not_turn_a_lane() {
    let mut mask = blank();
    paint(&mut mask, |y| ray(-0.8)(y) + (y - 540.0).max(0.0) / 2.0, 280..552, 14.0, 1);
    assert!(error(&extended(mask)[0], ray(-0.8)) < 6.0);
}

#[test]
fn a_short_wavering_lane_is_steadied_by_the_others() {
    let with_stub = |mut mask| {
        let stub = |y: f64| ray(0.8)(y) + 0.15 * (y - 370.0) + 5.0 * ((y - 370.0) / 3.0).cos();
        paint(&mut mask, stub, 340..401, 26.0, 1);
        extended(mask).iter().map(|lane| error(lane, ray(0.8))).fold(f64::MAX, f64::min)
    };
    let alone = with_stub(blank());
    let beside_others = with_stub(rays(&[(-2.4, 300..500), (-0.8, 300..720), (2.4, 300..500)]));
    assert!(alone > 30.0 && beside_others < alone / 2.0, "{alone}, {beside_others}");
}

#[test]
fn a_clean_line_that_leaves_the_road_keeps_its_direction() {
    let exit = |y: f64| 1000.0 + 0.3 * (y - 300.0);
    let mut mask = rays(&[(-2.4, 300..500), (-0.8, 300..720), (0.6, 300..720)]);
    paint(&mut mask, exit, 300..450, 12.0, 1);
    let found = extended(mask);
    assert!(error(&found[3], exit) < 5.0, "{}", error(&found[3], exit));
}

#[test]
fn parallel_lines_stay_parallel() {
    let (columns, mut mask) = ([300.0, 500.0, 700.0], blank());
    for (x, rows) in columns.into_iter().zip([0..200, 100..400, 500..600]) {
        paint(&mut mask, |_| x, rows, 11.0, 1);
    }
    let found = extended(mask);
    assert_eq!(found.iter().map(reach).collect::<Vec<_>>(), [[0.0, 710.0]; 3]);
    assert!(found.iter().zip(columns).all(|(lane, x)| error(lane, |_| x) < 1e-6));
}
