//! From a picture on the device to its circles on the host.

use anyhow::Result;
use gpuvision_formats::image::write_png;
use gpuvision_hough::{Detector, Options, Samples, Shape};
use gpuvision_synthetic::scenes::{Scene, flattened, scattered};
use ndarray::Axis;

use crate::Bench;
use crate::case::{Case, On};

const FRAME: [usize; 2] = [3840, 2160];
const LARGE: [usize; 2] = [5600, 3600];

pub(super) fn run(bench: &Bench) -> Result<()> {
    let frame = || frame(1);
    time(bench, "3840x2160, 144 discs, radii 15 to 110", 1.0, Some([15.0, 110.0]), frame)?;
    time(bench, "3840x2160, 144 discs, any radius", 1.0, None, frame)?;
    time_ellipses(bench)?;

    let dots = || discs(LARGE, [200, 100], [4.0, 9.0]).noise(2.0, 1, 1);
    time(bench, "20 megapixels, 20,000 discs", 15.0, None, dots)?;
    for (name, grain) in [("20 megapixels of noise", 1), ("20 megapixels of texture", 3)] {
        time(bench, name, 15.0, None, || Scene::new(LARGE[0], LARGE[1]).noise(20.0, grain, 1))?;
    }
    time(bench, "20 megapixels, a tight grid of dots", 15.0, None, || {
        let place = |dot: usize| [dot % 350, dot / 350].map(|index| 8.0 + 16.0 * index as f64);
        let dots = (0..350 * 225).map(place);
        dots.fold(Scene::new(LARGE[0], LARGE[1]), |scene, [x, y]| scene.disc([x, y, 5.0], 200.0))
    })
}

pub(super) fn frame(seed: u64) -> Scene {
    discs(FRAME, [16, 9], [20.0, 100.0]).noise(8.0, 1, seed)
}

pub(super) fn discs(size: [usize; 2], cells: [usize; 2], radii: [f64; 2]) -> Scene {
    Scene::new(size[0], size[1]).discs(&scattered(size, cells, radii, 1), 70.0)
}

/// The peers are timed only where there are `radii` to give them.
fn time(
    bench: &Bench,
    name: &str,
    target: f64,
    radii: Option<[f64; 2]>,
    scene: impl Fn() -> Scene,
) -> Result<()> {
    let Some(case) = bench.case(&format!("hough, {name}"))? else { return Ok(()) };
    let mut options = Options::default();
    if let Some([min, max]) = radii {
        (options.min_radius, options.max_radius) = (min, Some(max));
    }
    time_search(&case, &scene(), &options, target)?;

    let Some([min, max]) = radii.map(|radii| radii.map(|radius| radius.to_string())) else {
        return case.command(&["hough", "picture.png"], None);
    };
    case.command(&["hough", "picture.png", "--min-radius", &min, "--max-radius", &max], None)?;
    case.peer("circles.py", &["picture.png", &min, &max])
}

fn time_ellipses(bench: &Bench) -> Result<()> {
    let Some(case) = bench.case("hough, 3840x2160, 144 ellipses")? else { return Ok(()) };
    let ellipses = flattened(&scattered(FRAME, [16, 9], [25.0, 100.0], 1), 0.4, 1);
    let scene = Scene::new(FRAME[0], FRAME[1]).ovals(&ellipses, 0.0, 70.0).noise(8.0, 1, 1);
    let mut options = Options::default();
    options.shape = Shape::Ellipse;
    time_search(&case, &scene, &options, 4.0)?;
    case.command(&["hough", "picture.png", "--shape", "ellipse"], None)?;
    case.peer("circles.py", &["picture.png"])
}

/// Also saves the picture for commands and peers.
fn time_search(case: &Case, scene: &Scene, options: &Options, target: f64) -> Result<()> {
    let picture = scene.picture().insert_axis(Axis(2));
    case.save("picture.png", |file| write_png(file, picture.view()))?;
    let (picture, places) =
        (Samples::from(picture), [On::Gpu(Some(target)), On::AllCores, On::TwoCores]);
    case.kernels(&places, Detector::new, |detector| {
        let found = detector.run(&picture, options)?;
        Ok((found.timings, format!("{} found", found.circles.len())))
    })
}
