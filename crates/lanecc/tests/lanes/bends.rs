//! Dashes on a bend, seen from above.

use gpuvision_lanecc::Lane;

use crate::drawing::{blank, error, lanes, paint, reach};

fn bend(start: f64, bow: f64) -> impl Fn(f64) -> f64 + Copy {
    move |y| start + bow * (y - 500.0).powi(2)
}

#[track_caller]
fn assert_is_whole(lane: &Lane, line: impl Fn(f64) -> f64, rows: &[usize]) {
    let ends = [rows[0].next_multiple_of(10), rows[rows.len() - 1] / 10 * 10];
    assert_eq!(reach(lane), ends.map(|row| row as f64));
    assert!(error(lane, line) < 1.5, "{:?}", lane.points);
}

#[test]
fn each_line_is_one_lane_that_bends_across_its_gaps() {
    for bow in [-9e-4, -4e-4, 0.0, 6e-4, 1e-3] {
        for phase in (0..210).step_by(15) {
            let lines = [(480.0, 0), (630.0, 70), (780.0, 140)].map(|(start, shift)| {
                let rows = (0..720).filter(|y| (y + phase + shift) % 210 < 70);
                (bend(start, bow), rows.collect::<Vec<_>>())
            });
            let mut mask = blank();
            for (line, rows) in &lines {
                paint(&mut mask, line, rows.iter().copied(), 12.0, 1);
            }
            let found = lanes(mask).lanes;
            assert_eq!(found.len(), 3, "bow {bow}, phase {phase}");
            for (lane, (line, rows)) in found.iter().zip(&lines) {
                assert_is_whole(lane, line, rows);
            }
        }
    }
}

#[test]
fn two_dashes_on_a_tight_bend_are_joined_by_their_arc() {
    let (line, mut mask) = (bend(600.0, 7e-4), blank());
    let rows: Vec<_> = (340..410).chain(610..680).collect();
    paint(&mut mask, line, rows.iter().copied(), 8.0, 1);
    let found = lanes(mask).lanes;
    assert_eq!(found.len(), 1);
    assert_is_whole(&found[0], line, &rows);
}

#[test]
fn a_gap_that_shifts_a_straight_line_is_bridged_straight() {
    let (line, mut mask) = (|y: f64| 600.0 + (y.clamp(299.0, 450.0) - 299.0) / 10.0, blank());
    let rows: Vec<_> = (100..300).chain(450..650).collect();
    paint(&mut mask, line, rows.iter().copied(), 12.0, 1);
    assert_is_whole(&lanes(mask).lanes[0], line, &rows);
}
