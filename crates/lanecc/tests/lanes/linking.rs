//! A bending road of solid and dashed lines, whole or spoilt.

use gpuvision_lanecc::{Device, Labeler, LaneOptions, Options, Rect, Road};
use gpuvision_synthetic::masks;
use ndarray::{Array2, Axis, Zip, s};

use crate::drawing::{FRAME, attempt, in_the_frame, lanes};

const TOP: f64 = 290.0;
/// In lane widths from the car. The inner two are dashed.
const LINES: [f64; 4] = [-1.5, -0.5, 0.5, 1.5];

fn nearness(y: f64) -> f64 {
    (y - 250.0) / 470.0
}

/// Where a line of the bending road crosses a row of the frame.
fn centre(line: f64, y: f64) -> f64 {
    640.0 + 400.0 * line * nearness(y) + 6.0 / nearness(y)
}

/// The road, `shrink` times smaller than the frame. Line `n` has the value `n + 1`.
fn road(shrink: usize, half_width: fn(f64) -> f64) -> Array2<u8> {
    Array2::from_shape_fn((FRAME[1] / shrink, FRAME[0] / shrink), |(y, x)| {
        let [x, y] = [x, y].map(|at| (at as f64 + 0.5) * shrink as f64 - 0.5);
        let is_painted = |line: f64| line.abs() > 1.0 || (1.2 / nearness(y)).fract() < 0.6;
        let is_on = |&line: &f64| (x - centre(line, y)).abs() < half_width(y) && is_painted(line);
        LINES.iter().position(is_on).filter(|_| y >= TOP).map_or(0, |line| line as u8 + 1)
    })
}

fn tapering(y: f64) -> f64 {
    3.0 + 8.0 * nearness(y)
}

#[track_caller]
fn assert_follows_the_lines(road: &Road, tolerance: f64) {
    let positions: Vec<_> = road.lanes.iter().map(|lane| lane.position.to_string()).collect();
    assert_eq!(positions, ["L1", "L0", "R0", "R1"]);
    for (lane, line) in road.lanes.iter().zip(LINES) {
        assert!(lane.points.len() >= 38, "{:?}", lane.points);
        for &[x, y] in &lane.points {
            assert!(y >= TOP && (x - centre(line, y)).abs() < tolerance, "line {line} at {x}, {y}");
        }
    }
}

#[test]
fn dashes_are_linked_and_their_gaps_bridged() {
    let found = lanes(road(1, tapering));
    assert_follows_the_lines(&found, 2.0);
    assert!(found.lanes[0].labels.len() == 1 && found.lanes[1].labels.len() > 5);
}

#[test]
fn lines_that_merge_near_the_horizon_are_parted() {
    let mask = road(1, |_| 20.0);
    assert!(mask.slice(s![292, 640..770]).iter().all(|&value| value > 0));
    assert_follows_the_lines(&lanes(mask), 16.0);
}

#[test]
fn a_small_ragged_dusty_mask_gives_the_lanes_of_the_frame() {
    for seed in 0..10 {
        let noise = |density, seed| masks::blocks(FRAME[0] / 2, FRAME[1] / 2, 1, density, seed);
        let mut mask = road(2, |y| tapering(y) + 2.0);
        let (core, fringe, dust) =
            (road(2, |y| tapering(y) - 1.0), noise(0.5, seed), noise(0.002, !seed));
        Zip::from(&mut mask)
            .and(&core)
            .and(&fringe)
            .and(&dust)
            .for_each(|value, core, fringe, dust| *value = *value & fringe | core | dust);
        let found = attempt(mask, false, &in_the_frame()).unwrap();
        assert_eq!(found.lanes.len(), 4, "seed {seed}");
        for (lane, line) in found.lanes.iter().zip(LINES) {
            let follows = |&&[x, y]: &&[f64; 2]| (x - centre(line, y)).abs() < 5.0;
            assert!(lane.points.iter().filter(follows).count() >= 36, "seed {seed}, line {line}");
        }
    }
}

#[test]
fn dust_blots_and_textures_are_no_lanes() {
    for (block, density) in [(1, 0.0), (3, 0.01), (1, 0.3), (1, 0.6), (2, 0.4), (1, 1.0)] {
        let found = lanes(masks::blocks(FRAME[0], FRAME[1], block, density, 1));
        assert!(found.lanes.is_empty(), "{density} in blocks of {block}");
    }
}

#[test]
fn the_best_supported_lanes_are_kept() {
    let mut options = LaneOptions::default();
    options.max_lanes = Some(2);
    let found = attempt(road(1, tapering), false, &options).unwrap();
    let feet: Vec<_> = found.lanes.iter().map(|lane| lane.points[0][0].round()).collect();
    assert_eq!(feet, [-1.5, 1.5].map(|line| centre(line, 710.0).round()));
}

#[test]
fn rows_outside_the_frame_are_refused() {
    let mut options = in_the_frame();
    options.rows = Some(160..=720);
    let message = options.check().unwrap_err().to_string();
    assert_eq!(message, "rows 160 to 720 do not lie in the frame, whose rows are 0 to 719");
    options.frame_size = None;
    assert!(options.check().is_ok() && attempt(road(1, tapering), false, &options).is_err());
}

#[test]
fn a_line_that_the_region_cuts_keeps_its_centre() {
    let mut options = Options::default();
    (options.runs, options.roi) = (true, Some(Rect { x: 300, y: 0, width: 600, height: 720 }));
    let mask = road(1, tapering).insert_axis(Axis(2)).into();
    let found = Labeler::new(Device::Cpu).unwrap().run(&mask, &options).unwrap();
    let [x, y] = *found.lanes(&LaneOptions::default()).unwrap().lanes[0].path.last().unwrap();
    assert!(x < 298.0 && (x - centre(LINES[0], y)).abs() < 1.0, "{x}, {y}");
}
