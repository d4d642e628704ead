//! Typed wrappers of `kernels/evolve`.

use gpuvision_cuda::{Buffer, kernels};

use crate::price::Pixel;
use crate::round::{Round, Scene, Shape};
use crate::steps::Totals;

/// `BREED_THREADS` in `breed.cu`.
pub(super) const BREED_THREADS: u32 = 1024;
pub(super) const WARP_LANES: usize = 32;

/// `Cell` in `table.cuh`.
pub(super) type Cell = [[i32; 4]; 3];

// `MAX_POPULATION` in `breed.cu`, and the size of `Shape` in `round.cuh`.
const _: () = assert!(*crate::Options::POPULATION.end() == 128 && size_of::<Shape>() == 80);

kernels! {
    "evolve/measure.ptx" {
        fn measure(
            scene: Scene, shapes: &Buffer<Shape>, target: &Buffer<Pixel>, errors: &mut Buffer<i32>,
            totals: &mut Buffer<Totals>,
        );
    }
    "evolve/tabulate.ptx" {
        fn tabulate(
            round: Round, shapes: &Buffer<Shape>, target: &Buffer<Pixel>, errors: &Buffer<i32>,
            tables: &mut Buffer<Cell>,
        );
    }
    "evolve/breed.ptx" {
        fn breed(
            round: Round, shapes: &mut Buffer<Shape>, errors: &Buffer<i32>, tables: &Buffer<Cell>,
        );
    }
    "evolve/select.ptx" {
        fn rank_shapes(births: Round, shapes: &Buffer<Shape>, favour: f32, ranks: &mut Buffer<u32>);
        fn keep_survivors(
            births: Round, shapes: &Buffer<Shape>, ranks: &Buffer<u32>, survivors: u32,
            kept: &mut Buffer<Shape>,
        );
    }
}
