//! Typed wrappers of `kernels/lanecc`.

use bytemuck::{Pod, Zeroable};
use gpuvision_cuda::{Buffer, Ptr, RankedSetRef, SamplesRef, kernels};

use crate::Run;
use crate::component::{Least, Sums};

/// `TILE_COLUMNS` (in words) and `TILE_ROWS` in `runs.cuh`.
pub(super) const TILE_COLUMNS: u32 = 8;
pub(super) const TILE_ROWS: u32 = 32;

/// `BORDER_THREADS` in `connect.cu`.
pub(super) const BORDER_THREADS: u32 = 96;

/// `Joins` in `runs.cuh`.
pub(super) type Joins = [u32; 4];

/// `Rule` in `select.cu`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct RuleRef {
    pub(super) excluded: Ptr<[f64; 3]>,
    pub(super) excluded_count: u64,
    pub(super) least: f64,
}

/// `Runs` in `runs.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct RunsRef {
    pub(super) words: Ptr<u32>,
    pub(super) joins: Ptr<Joins>,
    pub(super) first_runs: Ptr<u32>,
    pub(super) rows: u32,
    pub(super) columns: u32,
}

kernels! {
    "lanecc/select.ptx" {
        fn select_foreground(
            mask: SamplesRef, rule: RuleRef, width: u32, height: u32, channels: u32,
            words: &mut Buffer<u32>, run_counts: &mut Buffer<u32>,
        );
        fn select_bytes(
            mask: SamplesRef, word_count: u32, low: u32, span: u32, words: &mut Buffer<u32>,
            run_counts: &mut Buffer<u32>,
        );
        fn join_equal_values(
            mask: SamplesRef, runs: RunsRef, width: u32, channels: u32, joins: &mut Buffer<Joins>,
            run_counts: &mut Buffer<u32>,
        );
    }
    "lanecc/connect.ptx" {
        fn connect_in_tiles(runs: RunsRef, diagonals: u32, parents: &mut Buffer<u32>);
        fn connect_values_in_tiles(runs: RunsRef, diagonals: u32, parents: &mut Buffer<u32>);
        fn connect_across_tiles(runs: RunsRef, diagonals: u32, parents: &mut Buffer<u32>);
        fn find_roots(parents: &mut Buffer<u32>, run_count: u32, roots: RankedSetRef);
    }
    "lanecc/measure.ptx" {
        fn measure_components(
            runs: RunsRef, parents: &Buffer<u32>, roots: RankedSetRef, left: u32, top: u32,
            components: &mut Buffer<Sums>,
        );
    }
    "lanecc/filter.ptx" {
        fn record_large(components: &Buffer<Sums>, count: u32, least: Least, large: RankedSetRef);
        fn gather_large(
            components: &Buffer<Sums>, count: u32, large: RankedSetRef, kept: &mut Buffer<Sums>,
        );
    }
    "lanecc/labels.ptx" {
        fn label_runs(
            parents: &Buffer<u32>, roots: RankedSetRef, kept: RankedSetRef, run_count: u32,
            labels: &mut Buffer<u32>,
        );
        fn list_runs(
            runs: RunsRef, labels: &Buffer<u32>, left: u32, top: u32, list: &mut Buffer<Run>,
        );
        fn paint(
            runs: RunsRef, labels: &Buffer<u32>, width: u32, first: u32, pitch: u32,
            image: &mut Buffer<u32>,
        );
        fn count_pixels(words: &Buffer<u32>, word_count: u32, pixels: &mut Buffer<u32>);
    }
}
