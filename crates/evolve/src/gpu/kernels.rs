//! Typed wrappers of `kernels/evolve`.

use bytemuck::{Pod, Zeroable};
use gpuvision_cuda::{Buffer, Ptr, kernels};

use crate::price::Pixel;
use crate::round::{Round, Scene, Shape};
use crate::steps::Totals;

/// `BREED_THREADS` in `breed.cu`.
pub(super) const BREED_THREADS: u32 = 1024;
/// `NARROW_THREADS` in `tabulate.cu`.
pub(super) const NARROW_THREADS: u32 = 64;
pub(super) const WARP_LANES: usize = 32;

/// `Cell` in `table.cuh`.
pub(super) type Cell = [[i32; 4]; 3];

/// `Mail` in `team.cuh`.
pub(super) type Mail = [[u64; 128]; 2];

// `MAX_POPULATION` in `team.cuh`, and the size of `Shape` in `round.cuh`.
const _: () = assert!(*crate::Options::POPULATION.end() == 128 && size_of::<Shape>() == 80);

/// `Gallery` in `gallery.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Gallery {
    pub(super) scenes: Ptr<Scene>,
    pub(super) targets: Ptr<Pixel>,
    pub(super) emphases: Ptr<f32>,
    pub(super) errors: Ptr<i32>,
    pub(super) pixels_each: u32,
    pub(super) shapes_each: u32,
    pub(super) cells_a_table: u32,
    pub(super) padding: u32,
}

kernels! {
    "evolve/measure.ptx" {
        fn measure(
            gallery: Gallery, genomes: &Buffer<Shape>, living: u32, totals: &mut Buffer<Totals>,
        );
    }
    "evolve/tabulate.ptx" {
        fn tabulate(
            round: Round, gallery: Gallery, genomes: &Buffer<Shape>, tables: &mut Buffer<Cell>,
        );
        fn tabulate_narrowly(
            round: Round, gallery: Gallery, genomes: &Buffer<Shape>, tables: &mut Buffer<Cell>,
        );
    }
    "evolve/breed.ptx" {
        fn breed(
            round: Round, gallery: Gallery, genomes: &mut Buffer<Shape>, tables: &Buffer<Cell>,
            mail: &mut Buffer<Mail>, first_stamp: u32,
        );
    }
    "evolve/select.ptx" {
        fn rank_shapes(
            births: Round, gallery: Gallery, shapes: &Buffer<Shape>, favour: f32,
            ranks: &mut Buffer<u32>,
        );
        fn keep_survivors(
            births: Round, gallery: Gallery, shapes: &Buffer<Shape>, ranks: &Buffer<u32>,
            survivors: u32, kept: &mut Buffer<Shape>,
        );
        fn remember(gallery: Gallery, shapes: &Buffer<Shape>, best: &mut Buffer<Shape>);
    }
}
