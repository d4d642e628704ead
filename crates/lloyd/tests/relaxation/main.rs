//! The CPU's cells against literal cases and a brute-force definition, and the GPU's against the
//! CPU's.

mod cases;
mod definition;
mod gpu;
mod moving;
mod shapes;

use gpuvision_lloyd::{Device, Options, Relaxation, Relaxer, Solid};
use gpuvision_synthetic::solids::Mesh;

type Point = [f64; 3];

fn solid((vertices, tets): Mesh) -> Solid {
    Solid::new(&vertices, &tets).unwrap()
}

/// Options that only measure, unless `set` says otherwise.
fn options(set: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    (options.iterations, options.tolerance) = (0, 0.0);
    set(&mut options);
    options
}

fn relax(solid: &Solid, sites: &[Point], set: impl FnOnce(&mut Options)) -> Relaxation {
    Relaxer::new(Device::Cpu).unwrap().run(solid, sites, &options(set)).unwrap()
}

#[track_caller]
fn assert_close(
    found: impl IntoIterator<Item = f64>,
    expected: impl IntoIterator<Item = f64>,
    tolerance: f64,
) {
    let (found, expected): (Vec<f64>, Vec<f64>) =
        (found.into_iter().collect(), expected.into_iter().collect());
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.into_iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= tolerance, "number {index} is {found}, not {expected}");
    }
}
