//! What a search finds, and how it goes on.

use std::num::NonZeroU8;
use std::ops::ControlFlow;

use gpuvision_evolve::{
    Background, Device, Drawing, Error, Evolver, Look, Options, Samples, ShapeKind, Task,
};
use ndarray::{Array3, s};

use crate::{KINDS, attempt, evolve, json, options, pixels, rings, square, svg};

#[test]
fn a_flat_picture_is_its_background_alone() {
    let flat = Array3::from_shape_fn((2, 3, 3), |(_, _, channel)| [10_u8, 200, 90][channel]);
    assert_eq!(
        svg(&evolve(&flat.into(), &options(5, ShapeKind::Polygon, 4))),
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"3\" height=\"2\" viewBox=\"0 0 12 8\" preserveAspectRatio=\"none\">\n\
         <rect fill=\"#0ac85a\" width=\"12\" height=\"8\"/>\n\
         </svg>\n"
    );
}

#[test]
fn one_polygon_finds_a_square_that_one_triangle_cannot() {
    let picture = square([250, 30, 30], [0, 0, 90]);
    assert!(evolve(&picture, &options(1, ShapeKind::Polygon, 200)).rmse < 2.0);
    assert!(evolve(&picture, &options(1, ShapeKind::Triangle, 200)).rmse > 20.0);
}

#[test]
fn transparency_is_kept() {
    // Black, so that only the alpha tells the square from its surroundings.
    let found = evolve(&square([0, 0, 0, 255], [0, 0, 0, 0]), &options(3, ShapeKind::Polygon, 100));
    let drawn = pixels(&found.drawing, Look::default());
    let alpha = |x: usize, y: usize| drawn[(y, x, 3)];
    assert!(alpha(10, 10) > 245 && alpha(21, 21) > 245 && alpha(5, 16) == 0 && alpha(16, 27) == 0);
}

#[test]
fn the_seed_decides_and_the_threads_do_not() {
    let run = |seed, threads| {
        let mut options = options(40, ShapeKind::Polygon, 4);
        options.seed = seed;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| svg(&evolve(&rings(50, 40, 3), &options)))
    };
    assert_eq!(run(5, 1), run(5, 3));
    assert_ne!(run(5, 1), run(6, 1));
}

#[test]
fn a_stopped_search_returns_the_best_picture_that_it_reported() {
    let mut errors = Vec::new();
    let stop_at_ten = |progress: gpuvision_evolve::Progress| {
        errors.push(progress.rmse);
        if progress.generation < 10 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let options = options(20, ShapeKind::Triangle, 50);
    let found = Evolver::new(Device::Cpu)
        .unwrap()
        .run_with_progress(&Task::new(&rings(90, 70, 3), 255.0, &options).unwrap(), stop_at_ten)
        .unwrap();
    assert!(errors.len() == 10 && errors.is_sorted_by(|a, b| a >= b) && errors[9] < errors[0]);
    assert!((found.rmse / errors[9] - 1.0).abs() < 0.01);
}

#[test]
fn a_stop_holds_for_all_tasks() {
    let tasks = [3, 4].map(|shapes| {
        Task::new(&rings(30, 20, 3), 255.0, &options(shapes, ShapeKind::Triangle, 50)).unwrap()
    });
    let bred = |first: ControlFlow<()>| {
        let mut answers = std::iter::once(first);
        let progress = |_| answers.next().unwrap_or(ControlFlow::Continue(()));
        Evolver::new(Device::Cpu).unwrap().run_all(&tasks.each_ref(), progress).unwrap()[1]
            .candidates
    };
    assert!(10 * bred(ControlFlow::Break(())) < bred(ControlFlow::Continue(())));
}

#[test]
fn slivers_of_pictures_keep_their_size() {
    for (width, height) in [(1, 1), (3, 700), (700, 1), (2, 2)] {
        let found = evolve(&rings(width, height, 1), &options(30, ShapeKind::Polygon, 3));
        assert!(svg(&found).contains(&format!("width=\"{width}\" height=\"{height}\"")));
    }
}

#[test]
fn bad_input_is_refused() {
    let fine = options(1, ShapeKind::Polygon, 1);
    assert!(matches!(attempt(Device::Cpu, &rings(0, 4, 3), &fine), Err(Error::Shape(_))));
    assert!(matches!(attempt(Device::Cpu, &rings(4, 4, 5), &fine), Err(Error::Shape(_))));
    let too_many = attempt(Device::Cpu, &rings(4, 4, 3), &options(u32::MAX, ShapeKind::Polygon, 1));
    assert_eq!(too_many.unwrap_err().to_string(), "`shapes` must be from 1 to 20000");
    assert!(matches!(Task::new(&rings(4, 4, 3), f64::NAN, &fine), Err(Error::Invalid(_))));
    let mut black = fine;
    black.importance = Some(Array3::<u8>::zeros((2, 2, 1)).into());
    assert!(matches!(Task::new(&rings(4, 4, 3), 255.0, &black), Err(Error::NothingImportant)));
}

#[test]
fn one_figure_finds_its_own_kind_at_an_angle() {
    let slanted = |norm: fn(f64, f64) -> f64| -> Samples {
        let level = |(y, x, _)| {
            let (x, y) = (x as f64 - 30.0, y as f64 - 33.0);
            if norm((0.8 * x + 0.6 * y) / 22.0, (0.8 * y - 0.6 * x) / 11.0) < 1.0 {
                200_u8
            } else {
                0
            }
        };
        Array3::from_shape_fn((64, 64, 1), level).into()
    };
    let (oval, bar) = (slanted(f64::hypot), slanted(|x, y| x.abs().max(y.abs())));
    let error = |picture, kind| evolve(picture, &options(1, kind, 100)).rmse;
    // The pictures' edges are steps, which alone make an error of 10 or so.
    assert!(error(&oval, ShapeKind::Ellipse) < 13.0 && error(&oval, ShapeKind::Rectangle) > 25.0);
    assert!(error(&bar, ShapeKind::Rectangle) < 13.0 && error(&bar, ShapeKind::Ellipse) > 25.0);
}

#[test]
fn a_fixed_opacity_and_background_are_kept() {
    let mut options = options(10, ShapeKind::Mixed, 6);
    (options.alpha, options.background) = (NonZeroU8::new(0x80), Background::Colour([1, 2, 3]));
    let found = evolve(&rings(40, 40, 4), &options);
    let text = svg(&found);
    assert!(text.contains(r##"<rect fill="#010203""##), "{text}");
    assert_eq!((text.matches(r#"80" "#).count(), found.drawing.shape_count()), (10, 10), "{text}");

    options.background = Background::Clear;
    assert!(!svg(&evolve(&rings(40, 40, 3), &options)).contains("<rect"));
}

#[test]
fn shapes_go_where_the_importance_is() {
    let Samples::U8(wanted) = rings(64, 64, 3) else { unreachable!() };
    let error_on_the_right = |mask: [u8; 2]| {
        let mut options = options(12, ShapeKind::Polygon, 12);
        options.importance = Some(Array3::from_shape_fn((1, 2, 1), |(_, x, _)| mask[x]).into());
        let drawn = pixels(&evolve(&wanted.clone().into(), &options).drawing, Look::default());
        let errors = (drawn.mapv(f64::from) - wanted.mapv(f64::from)).pow2();
        errors.slice(s![.., 32.., ..]).sum()
    };
    assert!(error_on_the_right([0, 9]) < 0.85 * error_on_the_right([9, 0]));
}

fn resuming(drawing: &Drawing, generations: u32) -> Options {
    let mut options = options(1, ShapeKind::Polygon, generations);
    options.resume_from(Drawing::from_json(&json(drawing)).unwrap());
    options
}

#[test]
fn a_stored_drawing_resumes_as_it_was_and_then_grows_or_shrinks() {
    for (kind, channels) in KINDS.into_iter().zip([3, 4].into_iter().cycle()) {
        let picture = rings(60, 50, channels);
        let first = evolve(&picture, &options(20, kind, 6));
        let mut options = resuming(&first.drawing, 0);
        assert_eq!((options.kind, svg(&evolve(&picture, &options))), (kind, svg(&first)));

        options.shapes = 5;
        assert_eq!(evolve(&picture, &options).drawing.shape_count(), 5);
        (options.shapes, options.generations) = (40, 4);
        assert!(evolve(&picture, &options).rmse < 0.97 * first.rmse);
    }
}

#[test]
fn a_drawing_keeps_its_style_past_a_blank_picture() {
    let mut first = options(12, ShapeKind::Triangle, 4);
    (first.alpha, first.background) = (NonZeroU8::new(0x80), Background::Colour([0; 3]));
    let first = evolve(&rings(40, 40, 3), &first);
    let blank = evolve(&Array3::<u8>::zeros((9, 9, 3)).into(), &resuming(&first.drawing, 8));
    let found = evolve(&rings(40, 40, 3), &resuming(&blank.drawing, 8));
    assert!(blank.drawing.shape_count() < 12 && found.drawing.shape_count() == 12);
    let text = svg(&found);
    assert!(
        text.contains(
            r##"0 0 160 160" preserveAspectRatio="none">
<rect fill="#000000""##
        ),
        "{text}"
    );
    assert!(
        text.lines()
            .skip(2)
            .take(12)
            .all(|it| it.contains(r#"80" d="#) && it.matches(' ').count() == 7),
        "{text}"
    );
}

#[test]
fn a_stop_while_shapes_are_dropped_keeps_a_good_picture() {
    let picture = rings(90, 70, 3);
    let first = evolve(&picture, &options(600, ShapeKind::Triangle, 2));
    let mut options = resuming(&first.drawing, 1);
    options.shapes = 10;
    let (task, stop) = (Task::new(&picture, 255.0, &options).unwrap(), |_| ControlFlow::Break(()));
    let found = Evolver::new(Device::Cpu).unwrap().run_with_progress(&task, stop).unwrap();
    assert!(found.rmse < 1.05 * first.rmse, "{} after {}", found.rmse, first.rmse);
}

#[test]
fn a_drawing_is_stretched_over_another_working_size() {
    let picture = square([250, 30, 30], [0, 0, 90]);
    let mut options =
        resuming(&evolve(&picture, &options(1, ShapeKind::Rectangle, 200)).drawing, 0);
    options.size = 16;
    let found = evolve(&picture, &options);
    assert!(found.rmse < 3.0 && svg(&found).contains("0 0 64 64"));
}

#[test]
fn opaque_shapes_leave_a_hole_clear_and_alpha_has_its_own_error() {
    let radius = |x: usize, y: usize| (x as f64 - 23.5).hypot(y as f64 - 23.5);
    let level = |(y, x, channel): (_, _, usize)| {
        [20, 90, 40, 255][channel] * u8::from((11.0..20.0).contains(&radius(x, y)))
    };
    let (ring, mut options) =
        (Array3::from_shape_fn((48, 48, 4), level), options(24, ShapeKind::Ellipse, 40));
    options.alpha = NonZeroU8::new(255);
    let found = evolve(&ring.clone().into(), &options);
    let alphas = pixels(&found.drawing, Look::default()).slice_move(s![.., .., 3]);
    assert!(alphas.indexed_iter().all(|((y, x), &alpha)| radius(x, y) > 9.0 || alpha == 0));
    let errors = alphas.mapv(f64::from) - ring.slice(s![.., .., 3]).mapv(f64::from);
    assert!(
        (found.alpha_rmse - errors.pow2().mean().unwrap().sqrt()).abs() < 1e-9
            && found.alpha_rmse < 40.0
    );
    assert_eq!(evolve(&rings(9, 9, 3), &options).alpha_rmse, 0.0);
}
