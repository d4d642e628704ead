//! Whole searches on small pictures.

use std::ops::ControlFlow;

use gpuvision_evolve::{Device, Effort, Error, Evolution, Evolver, Options, Samples, ShapeKind};
use ndarray::Array3;

fn options(shapes: u32, kind: ShapeKind, generations: u32) -> Options {
    let mut options = Options::with_effort(Effort::Fast);
    (options.shapes, options.kind, options.generations) = (shapes, kind, generations);
    options
}

fn attempt(device: Device, picture: &Samples, options: &Options) -> Result<Evolution, Error> {
    Evolver::new(device)?.run(picture, 255.0, options, |_| ControlFlow::Continue(()))
}

fn evolve(picture: &Samples, options: &Options) -> Evolution {
    attempt(Device::Cpu, picture, options).unwrap()
}

fn svg(found: &Evolution) -> String {
    let mut bytes = Vec::new();
    found.drawing.write_svg(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Smooth colours with sharp rings in them.
fn rings(width: usize, height: usize, channels: usize) -> Samples {
    let level = |(y, x, channel)| ((x * x + 2 * y * y) / (9 + 4 * channel) % 256) as u8;
    Array3::from_shape_fn((height, width, channels), level).into()
}

/// One colour in the middle of 32 by 32 pixels, and another around it.
fn square<const N: usize>(inside: [u8; N], outside: [u8; N]) -> Samples {
    let colour = |x, y| if (8..24).contains(&x) && (8..24).contains(&y) { inside } else { outside };
    Array3::from_shape_fn((32, 32, N), |(y, x, channel)| colour(x, y)[channel]).into()
}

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
    let mut file = Vec::new();
    found.drawing.write_png(&mut file).unwrap();
    let mut pixels = [0; 32 * 32 * 4];
    png::Decoder::new(std::io::Cursor::new(file))
        .read_info()
        .unwrap()
        .next_frame(&mut pixels)
        .unwrap();
    let alpha = |x: usize, y: usize| pixels[4 * (32 * y + x) + 3];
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
        .run(&rings(90, 70, 3), 255.0, &options, stop_at_ten)
        .unwrap();
    assert!(errors.len() == 10 && errors.is_sorted_by(|a, b| a >= b) && errors[9] < errors[0]);
    assert!((found.rmse / errors[9] - 1.0).abs() < 0.01);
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
    assert_eq!(too_many.unwrap_err().to_string(), "shapes must be from 1 to 20000");
    let no_white = Evolver::new(Device::Cpu).unwrap().run(
        &rings(4, 4, 3),
        f64::NAN,
        &fine,
        |_| unreachable!(),
    );
    assert!(matches!(no_white, Err(Error::White(_))));
}

fn assert_devices_agree(picture: &Samples, options: &Options) {
    let [cpu, gpu] = [Device::Cpu, Device::Cuda(0)]
        .map(|device| svg(&attempt(device, picture, options).unwrap()));
    assert!(cpu == gpu, "{:?}, {options:?}", picture.dim());
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_at_any_size_with_or_without_alpha() {
    for (width, height) in [(1, 1), (1, 300), (31, 2), (33, 65), (600, 270)] {
        for (channels, kind) in [(3, ShapeKind::Triangle), (4, ShapeKind::Polygon)] {
            let mut options = options(12, kind, 4);
            options.size = 600;
            assert_devices_agree(&rings(width, height, channels), &options);
        }
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_with_any_population_and_a_long_genome() {
    for (shapes, population) in [(1, 1), (20, 31), (20, 33), (20, 128), (700, 8)] {
        let mut options = options(shapes, ShapeKind::Polygon, 4);
        options.population = population;
        assert_devices_agree(&rings(100, 80, 3), &options);
    }
}
