//! The CPU's cells against literal cases and a brute-force definition, and the GPU's against the
//! CPU's.

mod boxes;
mod cases;
mod definition;
mod faces;
mod gpu;
mod labels;
mod moving;
mod polyhedra;
mod shapes;
mod surfaces;
mod volumes;

use gpuvision_lloyd::{Device, Lattice, Options, Relaxation, Relaxer, Solid};
use gpuvision_synthetic::solids::{Mesh, cubes, skin};

type Point = [f64; 3];

fn solid((vertices, tets): Mesh) -> Solid {
    Solid::new(&vertices, &tets).unwrap()
}

/// The same solid, from its surface.
fn shell(mesh: Mesh) -> Solid {
    let (vertices, triangles) = skin(mesh);
    Solid::from_surface(&vertices, &triangles).unwrap()
}

/// A hollow body, loose in the cavity of another.
fn nested() -> Mesh {
    let layer =
        |centre: Point| centre.iter().map(|at| (7.0 * (at - 0.5).abs()).round() as u32).max();
    cubes(7, |centre| matches!(layer(centre), Some(1 | 3)))
}

const UNIT: [Point; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
const TILTED: [Point; 3] = [[2.0, 0.0, 0.0], [-0.7, 1.5, 0.0], [0.5, -0.6, 1.2]];
/// Thin, slanted and left-handed.
const SLIVER: [Point; 3] = [[2.3, 0.9, 0.0], [1.0, 0.0, 0.0], [-1.6, 0.4, 0.17]];

fn boxed(vectors: [Point; 3], periodic: &str) -> Solid {
    let periodic = ['x', 'y', 'z'].map(|axis| periodic.contains(axis));
    Solid::from_lattice(Lattice { origin: [0.0; 3], vectors, periodic }).unwrap()
}

fn surveyed(options: &mut Options) {
    (options.faces, options.neighbors) = (true, true);
}

fn volumes(found: &Relaxation) -> Vec<f64> {
    found.cells.iter().map(|cell| cell.volume).collect()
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
