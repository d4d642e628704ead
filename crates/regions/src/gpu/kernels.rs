//! Typed wrappers of `kernels/regions`.

use bytemuck::{Pod, Zeroable};
use gpuvision_cuda::{Buffer, Grid, Ptr, RankedSetRef, SamplesRef, kernels};

use crate::{Axis, Counts, Lattice, Scale, Shape, Span, Totals};

/// `Findings` in `names.cu`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Findings {
    pub(super) greatest: u32,
    pub(super) not_first_invalid: u32,
}

kernels! {
    "regions/names.ptx" {
        fn read_labels(
            samples: SamplesRef, count: u32, labels: &mut Buffer<u32>, all: &mut Buffer<Findings>,
        );
        fn insert_labels(labels: &Buffer<u32>, count: u32, present: RankedSetRef);
        fn number_labels(
            present: RankedSetRef, count: u32, labels: &mut Buffer<u32>, names: &mut Buffer<u32>,
        );
    }
    "regions/distance.ptx" {
        fn start_distances(
            foreground: Ptr<u8>, is_labels: u32, count: u32, axis: Axis, behind: &mut Buffer<u32>,
            squares: &mut Buffer<f64>,
        );
        fn spread_distances(
            squares: &Buffer<f64>, count: u32, axis: Axis, stacks: &mut Buffer<u32>,
            spread: &mut Buffer<f64>,
        );
        fn transpose(from: &Buffer<f64>, rows: u32, columns: u32, to: &mut Buffer<f64>);
    }
    "regions/shapes.ptx" {
        fn sum_shapes(lattice: Lattice, labels: &Buffer<u32>, shapes: &mut Buffer<Shape>);
    }
    "regions/brightness.ptx" {
        fn find_spans(
            lattice: Lattice, labels: &Buffer<u32>, samples: SamplesRef, scale: Scale,
            spans: &mut Buffer<Span>,
        );
        fn sum_values(
            lattice: Lattice, labels: &Buffer<u32>, samples: SamplesRef, scale: Scale,
            spans: &Buffer<Span>, totals: &mut Buffer<Totals>,
        );
    }
    "regions/connect.ptx" {
        fn connect_in_tiles(runs: RunsRef, diagonals: u32, parents: &mut Buffer<u32>);
        fn connect_values_in_tiles(runs: RunsRef, diagonals: u32, parents: &mut Buffer<u32>);
        fn connect_across_tiles(runs: RunsRef, diagonals: u32, parents: &mut Buffer<u32>);
        fn find_roots(parents: &mut Buffer<u32>, run_count: u32, roots: RankedSetRef);
    }
    "regions/planes.ptx" {
        fn connect_planes(runs: RunsRef, parents: &mut Buffer<u32>);
    }
    "regions/equals.ptx" {
        fn join_equal_values(
            mask: SamplesRef, runs: RunsRef, channels: u32, joins: &mut Buffer<Joins>,
            run_counts: &mut Buffer<u32>,
        );
        fn connect_planes_by_value(mask: SamplesRef, runs: RunsRef, parents: &mut Buffer<u32>);
    }
    "regions/labels.ptx" {
        fn label_runs(numbering: Numbering, labels: &mut Buffer<u32>);
        fn paint(
            runs: RunsRef, labels: &Buffer<u32>, first: u32, pitch: u32, plane_pitch: u32,
            image: &mut Buffer<u32>,
        );
        fn count_frames(numbering: Numbering, counts: &mut Buffer<Counts>);
    }
}

/// A thread for each item, and their number as the kernels take it.
pub fn over(items: usize) -> (Grid, u32) {
    (Grid::covering(items), items as u32)
}

/// `Joins` in `runs.cuh`.
pub(super) type Joins = [u32; 4];

/// `Runs` in `runs.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct RunsRef {
    pub(super) words: Ptr<u32>,
    pub(super) joins: Ptr<Joins>,
    pub(super) first_runs: Ptr<u32>,
    pub(super) lattice: Lattice,
    pub(super) rows: u32,
    pub(super) columns: u32,
}

/// `Numbering` in `labels.cu`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Numbering {
    pub(super) components: ComponentsRef,
    pub(super) dropped: RankedSetRef,
    pub(super) runs: u32,
    pub(super) kept: u32,
    pub(super) frames: u32,
    pub(super) frame_words: u32,
}

/// `Components` in `runs.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ComponentsRef {
    /// Their runs.
    pub runs: RunsRef,
    pub(super) parents: Ptr<u32>,
    pub(super) roots: RankedSetRef,
}
