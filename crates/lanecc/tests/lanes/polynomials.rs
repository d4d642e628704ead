//! The degree of a lane's polynomial.

use std::ops::Range;

use crate::drawing::{attempt, blank, in_the_frame, lanes, paint, ray};

fn polynomial(line: impl Fn(f64) -> f64, rows: Range<usize>, width: f64) -> [f64; 4] {
    let mut mask = blank();
    paint(&mut mask, line, rows, width, 1);
    lanes(mask).lanes[0].polynomial
}

fn at(polynomial: [f64; 4], y: f64) -> f64 {
    polynomial.iter().rfold(0.0, |sum, factor| sum * y + factor)
}

#[test]
fn a_short_wavering_dash_is_a_line_that_holds_beyond_its_ends() {
    for phase in (0..6).map(f64::from) {
        let found = polynomial(|y| ray(0.7)(y) + (y / 7.0 + phase).sin(), 400..490, 14.0);
        assert_eq!(found[2..], [0.0; 2]);
        assert!((at(found, 700.0) - ray(0.7)(700.0)).abs() < 8.0);
    }
}

#[test]
fn the_tips_of_a_shallow_stroke_are_no_bend_at_any_size_of_mask() {
    for shrink in [1, 2, 4] {
        let size = (720 / shrink, 1280 / shrink);
        let mask = ndarray::Array2::from_shape_fn(size, |(y, x)| {
            let [x, y] = [x, y].map(|at| (at * shrink) as f64);
            u8::from((900.0..1150.0).contains(&x) && (x - ray(5.0)(y)).abs() < 45.0)
        });
        let found = attempt(mask, false, &in_the_frame()).unwrap().lanes[0].polynomial;
        assert_eq!(found[2..], [0.0; 2], "{shrink} times smaller");
    }
}

#[test]
fn a_long_lane_has_the_degree_of_its_line() {
    let lines = [[400.0, 0.3, 0.0, 0.0], [400.0, 0.3, 6e-5, 0.0], [400.0, 0.8, -3e-3, 3e-6]];
    for line in lines {
        let found = polynomial(|y| at(line, y), 0..720, 12.0);
        assert_eq!(found.map(|factor| factor == 0.0), line.map(|factor| factor == 0.0));
        assert!((0..720).map(f64::from).all(|y| (at(found, y) - at(line, y)).abs() < 1.0));
    }
}
