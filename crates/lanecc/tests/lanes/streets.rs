//! Roads of true sizes, through a true camera.

use gpuvision_lanecc::{Position, Road};
use ndarray::{Array2, s};

use crate::drawing::{FRAME, lanes};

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
