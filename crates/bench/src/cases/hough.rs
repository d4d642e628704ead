//! Whole calls, from a picture to its table.

use anyhow::Result;
use gpuvision_formats::image::write_png;
use gpuvision_synthetic::scenes::{Scene, flattened, scattered};
use ndarray::Axis;

use crate::case::Case;
use crate::options::Bench;

const FRAME: [usize; 2] = [3840, 2160];
const LARGE: [usize; 2] = [5600, 3600];

pub(super) fn run(bench: &Bench) -> Result<()> {
    if let Some(case) = bench.case("hough, 3840x2160, 144 discs")? {
        let scene = frame(1);
        time(&case, &scene, &["min_radius=15", "max_radius=110"], 1.0)?;
        case.package(&["hough", "cupy", "cuda", "picture.npy"], Some(1.0))?;
        case.peer("circles.py", &["picture.npy", "15", "110"])?;
        case.save("picture.png", |file| {
            write_png(file, scene.picture().insert_axis(Axis(2)).view())
        })?;
        case.command(&["hough", "picture.png"], None)?;
    }
    if let Some(case) = bench.case("hough, 3840x2160, 144 ellipses")? {
        time(&case, &ellipses(), &["shape=ellipse"], 4.0)?;
    }
    if let Some(case) = bench.case("hough, 20 megapixels, 20,000 discs")? {
        time(&case, &discs(LARGE, [200, 100], [4.0, 9.0]).noise(2.0, 1, 1), &[], 15.0)?;
    }
    if let Some(case) = bench.case("hough, 20 megapixels of fine texture")? {
        time(&case, &Scene::new(LARGE[0], LARGE[1]).noise(20.0, 3, 1), &[], 15.0)?;
    }
    Ok(())
}

pub(super) fn frame(seed: u64) -> Scene {
    discs(FRAME, [16, 9], [20.0, 100.0]).noise(8.0, 1, seed)
}

pub(super) fn discs(size: [usize; 2], cells: [usize; 2], radii: [f64; 2]) -> Scene {
    Scene::new(size[0], size[1]).discs(&scattered(size, cells, radii, 1), 70.0)
}

pub(super) fn ellipses() -> Scene {
    let ellipses = flattened(&scattered(FRAME, [16, 9], [25.0, 100.0], 1), 0.4, 1);
    Scene::new(FRAME[0], FRAME[1]).ovals(&ellipses, 0.0, 70.0).noise(8.0, 1, 1)
}

fn time(case: &Case, scene: &Scene, keywords: &[&str], target: f64) -> Result<()> {
    case.save_volume("picture.npy", &scene.picture().insert_axis(Axis(0)).into())?;
    case.package(&[&["hough", "cupy", "cuda", "picture.npy"], keywords].concat(), Some(target))?;
    case.package(&[&["hough", "numpy", "cpu", "picture.npy"], keywords].concat(), None)
}
