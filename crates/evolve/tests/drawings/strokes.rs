//! Circles, strokes, the pen and the palette.

use std::num::NonZeroU8;

use gpuvision_evolve::{Background, Device, Drawing, Look, Samples, ShapeKind};
use ndarray::Array3;

use crate::{attempt, evolve, json, options, pixels, rings, svg};

/// Black where a distance is under 0, with soft edges.
fn blot(distance: impl Fn(f64, f64) -> f64) -> Samples {
    let level = |(y, x, _)| (255.0 * (distance(x as f64, y as f64) + 0.5).clamp(0.0, 1.0)) as u8;
    Array3::from_shape_fn((64, 96, 1), level).into()
}

#[test]
fn one_shape_finds_its_own_kind() {
    let disc = blot(|x, y| (x - 40.0).hypot(y - 30.0) - 17.0);
    let bar =
        blot(|x, y| ((0.6 * x - 0.8 * y).abs() - 2.0).max((0.8 * x + 0.6 * y - 45.0).abs() - 25.0));
    let bow = blot(|x, y| {
        ((y - 20.0 - (x - 48.0).powi(2) / 110.0).abs() - 2.0).max((x - 48.0).abs() - 36.0)
    });
    let error = |picture, kind| evolve(picture, &options(1, kind, 300)).rmse;
    assert!(error(&disc, ShapeKind::Circle) < 5.0 && error(&bar, ShapeKind::Line) < 5.0);
    assert!(error(&bow, ShapeKind::Curve) < 0.4 * error(&bow, ShapeKind::Line));
}

#[test]
fn a_thin_pen_hatches_a_grey_that_is_nearer_to_the_paper() {
    let mut options = options(400, ShapeKind::Line, 12);
    (options.alpha, options.stroke_width, options.size) = (NonZeroU8::new(255), Some(1.0), 32);
    (options.palette, options.background) = (vec![[0; 3]], Background::Colour([255; 3]));
    let found = evolve(&Array3::from_elem((128, 128, 1), 170_u8).into(), &options);
    let mean = pixels(&found.drawing, Look::default()).mapv(f64::from).mean().unwrap();
    assert!((150.0..190.0).contains(&mean), "{mean}");
    let (text, start) =
        (svg(&found), r##"<path fill="none" stroke="#000000" stroke-width="1" d="M"##);
    assert_eq!(text.matches(start).count(), found.drawing.shape_count());
}

#[test]
fn a_resumed_drawing_keeps_its_pen_and_palette_or_takes_new_ones() {
    let (picture, mut first) = (rings(60, 40, 3), options(8, ShapeKind::Curve, 4));
    (first.stroke_width, first.palette) = (Some(2.3), vec![[0, 0, 9], [200; 3]]);
    let mut next = options(1, ShapeKind::Polygon, 0);
    next.resume_from(Drawing::from_json(&json(&evolve(&picture, &first).drawing)).unwrap());
    assert_eq!(svg(&evolve(&picture, &next)).matches(r#"stroke-width="9.2""#).count(), 8);
    assert_eq!(next.palette, first.palette);
    (next.stroke_width, next.palette) = (Some(1.0), vec![[1, 2, 3]]);
    assert_eq!(svg(&evolve(&picture, &next)).matches(r##""#010203" stroke-width="4""##).count(), 8);
    next.stroke_width = Some(20.0);
    assert_eq!(evolve(&picture, &next).drawing.shape_count(), 8);
}

#[test]
fn a_pen_or_a_palette_out_of_range_is_refused() {
    for (pen, inks, cause) in [
        (0.0, 1, "stroke_width"),
        (f64::NAN, 1, "stroke_width"),
        (41.0, 1, "longer side"),
        (1.0, 65, "palette"),
    ] {
        let mut options = options(1, ShapeKind::Line, 1);
        (options.stroke_width, options.palette) = (Some(pen), vec![[0; 3]; inks]);
        assert!(
            attempt(Device::Cpu, &rings(40, 9, 3), &options)
                .unwrap_err()
                .to_string()
                .contains(cause)
        );
    }
}

#[test]
fn the_widest_pen_on_the_smallest_picture_opens_again() {
    for (width, height) in [(1, 1), (2, 9), (40, 3)] {
        let mut options = options(6, ShapeKind::Curve, 5);
        (options.stroke_width, options.background) =
            (Some(width.max(height) as f64), Background::Colour([255; 3]));
        let found = evolve(&rings(width, height, 3), &options);
        assert_eq!(
            Drawing::from_json(&json(&found.drawing)).unwrap().shape_count(),
            found.drawing.shape_count()
        );
    }
}
