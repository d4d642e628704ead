//! Lanes on drawn roads whose lines are known.

use std::num::NonZeroU32;
use std::time::Duration;

use gpuvision_lanecc::{
    Device, Homography, Labeler, LaneError, LaneOptions, Options, Position, Rect, Road,
};
use gpuvision_synthetic::masks;
use ndarray::{Array2, Axis, Zip, s};
use serde_json::{Value, json};

const FRAME: [usize; 2] = [1280, 720];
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

fn attempt(mask: Array2<u8>, by_value: bool, lanes: &LaneOptions) -> Result<Road, LaneError> {
    let mut options = Options::default();
    (options.runs, options.by_value) = (true, by_value);
    let mask = mask.insert_axis(Axis(2)).into();
    Labeler::new(Device::Cpu).unwrap().run(&mask, &options).unwrap().lanes(lanes)
}

fn lanes(mask: Array2<u8>) -> Road {
    attempt(mask, false, &LaneOptions::default()).unwrap()
}

fn in_the_frame() -> LaneOptions {
    let mut options = LaneOptions::default();
    options.frame_size = Some(FRAME.map(|side| NonZeroU32::new(side as u32).unwrap()));
    options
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
fn pieces_of_different_values_never_join() {
    let mut mask = Array2::zeros((400, 300));
    mask.slice_mut(s![0..190, 100..106]).fill(1);
    mask.slice_mut(s![210..400, 100..106]).fill(2);
    let count =
        |by_value| attempt(mask.clone(), by_value, &LaneOptions::default()).unwrap().lanes.len();
    assert_eq!((count(false), count(true)), (1, 2));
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

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn each_format_is_as_its_readers_expect() {
    let mut mask = Array2::zeros((50, 40));
    mask.slice_mut(s![15..45, 10..13]).fill(1);
    let road = lanes(mask);
    assert_eq!(written(|out| road.write_culane(out)), "11.000 40 11.000 30 11.000 20\n");
    assert_eq!(
        written(|out| road.write_tusimple(out, "a/20.jpg", Duration::from_micros(1500))),
        r#"{"raw_file":"a/20.jpg","h_samples":[0,10,20,30,40],"lanes":[[-2,-2,11,11,11]],"run_time":1.5}"#
            .to_owned()
            + "\n"
    );

    // Half a metre a pixel, with x ahead and y to the left, as vehicles have it.
    let ground = Homography::new([[0.0, -1.0, 50.0], [-1.0, 0.0, 20.0], [0.0, 0.0, 2.0]]);
    let native: Value =
        written(|out| road.write_native(out, "a.png", ground.as_ref())).parse().unwrap();
    let lane = &native["lanes"][0];
    assert_eq!((&lane["position"], &lane["labels"]), (&json!("L0"), &json!([1])));
    assert_eq!(lane["ground"]["points"], json!([[5.0, 4.5], [10.0, 4.5], [15.0, 4.5]]));
    assert_eq!(lane["ground"]["variable"], "x");
    let constant = |polynomial: &Value| polynomial[0].as_f64().unwrap();
    assert!((constant(&lane["polynomial"]) - 11.0).abs() < 1e-9);
    assert!((constant(&lane["ground"]["polynomial"]) - 4.5).abs() < 1e-9);
}

#[test]
fn a_singular_homography_is_refused_at_any_scale() {
    for scale in [1e-9, 1.0, 1e9] {
        let scaled =
            |rows: [[f64; 3]; 3]| Homography::new(rows.map(|row| row.map(|it| it * scale)));
        assert!(scaled([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]]).is_none());
        assert!(scaled([[1e-3, 0.0, -0.64], [0.0, 0.0, 1500.0], [0.0, 1e-3, -0.25]]).is_some());
    }
    assert!(Homography::new([[0.0; 3]; 3]).is_none());
}

/// A flat road as a camera 1.5 m above it sees it, up to 80 m ahead.
#[derive(Clone, Copy)]
struct Street {
    /// Each line's metres to the right of the car, and whether it has dashes of 3 m in 12.
    lines: &'static [(f64, bool)],
    /// Where the dashes start, in metres.
    phase: f64,
    /// One over the bend's radius.
    curvature: f64,
}

impl Street {
    const HIGHWAY: Self = Self {
        lines: &[(-5.4, false), (-1.8, true), (1.8, true), (5.4, false)],
        phase: 0.0,
        curvature: 0.0,
    };

    fn ahead(y: f64) -> f64 {
        1500.0 / (y - 360.0)
    }

    fn centre(&self, line: usize, y: f64) -> f64 {
        let ahead = Self::ahead(y);
        640.0 + 1000.0 * (self.lines[line].0 / ahead + self.curvature * ahead / 2.0)
    }

    fn mask(&self) -> Array2<u8> {
        Array2::from_shape_fn((FRAME[1], FRAME[0]), |(y, x)| {
            let (x, y, ahead) = (x as f64, y as f64, Self::ahead(y as f64));
            let is_on = |line: usize| {
                (x - self.centre(line, y)).abs() < 75.0 / ahead
                    && (!self.lines[line].1 || (ahead - self.phase).rem_euclid(12.0) < 3.0)
            };
            u8::from((0.0..80.0).contains(&ahead) && (0..self.lines.len()).any(is_on))
        })
    }

    /// Each lane must lie on its line for 50 m, and reach from `near` metres to `far`.
    #[track_caller]
    fn assert_found(&self, road: &Road, [near, far]: [f64; 2]) {
        let scene = format!("phase {}, curvature {}", self.phase, self.curvature);
        assert_eq!(road.lanes.len(), self.lines.len(), "{scene}");
        for (line, lane) in road.lanes.iter().enumerate() {
            let is_left = matches!(lane.position, Position::Left(_));
            assert_eq!(is_left, self.lines[line].0 < 0.0, "{scene}, line {line}");
            let reach = [lane.path[lane.path.len() - 1], lane.path[0]].map(|it| Self::ahead(it[1]));
            assert!(reach[0] <= near && reach[1] >= far, "{scene}, line {line}: {reach:?}");
            for &[x, y] in lane.path.iter().filter(|it| Self::ahead(it[1]) <= 50.0) {
                let error = (x - self.centre(line, y)).abs();
                assert!(
                    error < 3.0 + 2500.0 * self.curvature.abs(),
                    "{scene}, line {line}: {x}, {y}"
                );
            }
        }
    }
}

#[test]
fn highway_dashes_are_whole_lanes_wherever_they_start() {
    for lines in [Street::HIGHWAY.lines, &[(-1.8, true), (1.8, true)], &[(0.05, true)]] {
        for phase in (0..24).map(|step| f64::from(step) / 2.0) {
            let street = Street { lines, phase, ..Street::HIGHWAY };
            let nearest_dash = (phase - 1.4).rem_euclid(12.0) + 1.4;
            street.assert_found(&lanes(street.mask()), [nearest_dash.max(8.5) + 0.2, 25.0]);
        }
    }
}

#[test]
fn dashes_follow_a_bend() {
    for radius in [-600.0, -250.0, 150.0, 400.0] {
        for phase in (0..12).map(f64::from) {
            let street = Street { phase, curvature: 1.0 / radius, ..Street::HIGHWAY };
            street.assert_found(&lanes(street.mask()), [14.0, 25.0]);
        }
    }
}

const SOLID: &[(f64, bool)] = &[(-1.8, false), (1.8, false), (5.4, false)];

#[test]
fn a_stop_line_neither_bends_nor_parts_the_lanes_that_it_touches() {
    let street = Street { lines: SOLID, ..Street::HIGHWAY };
    for columns in [300..1000, 460..820, 640..1000] {
        let mut mask = street.mask();
        mask.slice_mut(s![505..520, columns]).fill(1);
        street.assert_found(&lanes(mask), [8.6, 60.0]);
    }
}

#[test]
fn a_lane_goes_on_behind_a_car() {
    for curvature in [0.0, 1.0 / 150.0] {
        let street = Street { lines: SOLID, curvature, ..Street::HIGHWAY };
        let mut mask = street.mask();
        for y in 410..500 {
            let x = street.centre(1, y as f64) as usize;
            mask.slice_mut(s![y, x - 20..x + 20]).fill(0);
        }
        street.assert_found(&lanes(mask), [9.5, 50.0]);
    }
}

#[test]
fn on_a_bend_a_lane_seen_only_far_away_keeps_its_place() {
    let street = Street { lines: SOLID, curvature: 1.0 / 60.0, ..Street::HIGHWAY };
    let mut mask = street.mask();
    for y in 440..720 {
        mask.slice_mut(s![y, (street.centre(0, y as f64) as usize + 40)..]).fill(0);
    }
    street.assert_found(&lanes(mask), [20.0, 40.0]);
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
