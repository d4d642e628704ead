//! Typed wrappers of `kernels/watershed`.

use bytemuck::{Pod, Zeroable};
use gpuvision_cuda::{Buffer, Ptr, RankedSetRef, SamplesRef, kernels};

use crate::keys::Encoding;
use crate::otsu::Bins;
use crate::steps::Patch;
use gpuvision_regions::gpu::{ComponentsRef, Packing};
use gpuvision_regions::lattice::{Axis, Lattice};
use gpuvision_regions::values::Scale;

/// `SEARCH_THREADS` in `plateaus.cu`.
pub(super) const SEARCH_THREADS: u32 = 1024;

/// `Relief` in `relief.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ReliefRef {
    pub(super) keys: Ptr<u8>,
    pub(super) is_wide: u64,
}

/// `Forest` in `basins.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ForestRef {
    pub(super) floors: Ptr<u64>,
    pub(super) parents: Ptr<u32>,
    pub(super) passes: Ptr<u64>,
    pub(super) count: u64,
}

/// `Flood` in `flood.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct FloodRef {
    pub(super) steps: Ptr<u32>,
    pub(super) links: Ptr<u32>,
    pub(super) queue: Ptr<u32>,
}

/// `Frontier` in `plateaus.cu`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Frontier {
    pub(super) first: u32,
    pub(super) count: u32,
}

/// `Verdicts` in `verdicts.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct VerdictsRef {
    pub(super) pairs: Ptr<u64>,
    pub(super) slots: u64,
}

/// `Tickets` in `ties.cu`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tickets {
    pub(super) started: u64,
    pub(super) taken: u64,
}

/// `Pass` in `graph.cu`.
pub(super) type Pass = [u64; 2];

kernels! {
    "watershed/heights.ptx" {
        fn gather_patches(
            lattice: Lattice, heights: &Buffer<f32>, voxels: &Buffer<u32>, count: u32,
            patches: &mut Buffer<Patch>,
        );
        fn round_heights(
            samples: SamplesRef, scale: Scale, inside: &Buffer<u8>, count: u32,
            heights: &mut Buffer<f32>,
        );
        fn despeckle(lattice: Lattice, heights: &Buffer<f32>, clamped: &mut Buffer<f32>);
        fn widen(
            heights: &Buffer<f32>, count: u32, axis: Axis, step: u32, takes_greatest: u32,
            widened: &mut Buffer<f32>,
        );
        fn subtract_share(other: &Buffer<f32>, share: f32, count: u32, heights: &mut Buffer<f32>);
    }
    "watershed/smooth.ptx" {
        fn smooth_axis(
            samples: SamplesRef, scale: Scale, count: u32, axis: Axis, weights: &Buffer<f64>,
            radius: u32, smoothed: &mut Buffer<f64>,
        );
    }
    "watershed/foreground.ptx" {
        fn keep_masked(mask: SamplesRef, count: u32, foreground: &mut Buffer<u8>);
        fn keep_beyond(
            samples: SamplesRef, scale: Scale, count: u32, threshold: f64, dark: u32,
            foreground: &mut Buffer<u8>,
        );
        fn find_extent(
            samples: SamplesRef, foreground: Ptr<u8>, count: u32, extent: &mut Buffer<u64>,
        );
        fn count_in_bins(
            samples: SamplesRef, foreground: &Buffer<u8>, count: u32, bins: Bins,
            histogram: &mut Buffer<u32>,
        );
    }
    "watershed/holes.ptx" {
        fn pack_background(lattice: Lattice, foreground: &Buffer<u8>, background: Packing);
        fn find_leaks(background: ComponentsRef, drains: Ptr<u8>, leaky: RankedSetRef);
        fn fill_holes(background: ComponentsRef, leaky: RankedSetRef, foreground: &mut Buffer<u8>);
    }
    "watershed/gradient.ptx" {
        fn gradient_magnitude(
            samples: SamplesRef, scale: Scale, count: u32, z: Axis, y: Axis, x: Axis,
            magnitudes: &mut Buffer<f32>,
        );
    }
    "watershed/distance.ptx" {
        fn finish_distances(squares: &Buffer<f64>, count: u32, negated_distances: &mut Buffer<f32>);
    }
    "watershed/keys.ptx" {
        fn encode_keys(
            samples: SamplesRef, foreground: Ptr<u8>, count: u32, encoding: Encoding,
            relief: ReliefRef,
        );
    }
    "watershed/roots.ptx" {
        fn count_up(numbers: &mut Buffer<u32>, count: u32);
        fn climb_toward_roots(
            parents: &mut Buffer<u32>, count: u32, labels: Ptr<u32>, unfinished: &mut Buffer<u32>,
        );
        fn look_up(indices: &mut Buffer<u32>, count: u32, table: &Buffer<u32>);
    }
    "watershed/passes.ptx" {
        fn find_pass_heights(
            lattice: Lattice, relief: ReliefRef, regions: &Buffer<u32>, groups: &Buffer<u32>,
            heights: &mut Buffer<u64>, contenders: RankedSetRef,
        );
        fn find_groups_across(
            lattice: Lattice, relief: ReliefRef, regions: &Buffer<u32>, groups: &Buffer<u32>,
            heights: &Buffer<u64>, contenders: RankedSetRef, across: &mut Buffer<u32>,
        );
    }
    "watershed/graph.ptx" {
        fn list_passes(
            lattice: Lattice, relief: ReliefRef, regions: &Buffer<u32>, groups: &Buffer<u32>,
            passes: &mut Buffer<Pass>, slots: u32, is_full: &mut Buffer<u32>,
        );
        fn find_listed_heights(
            passes: &Buffer<Pass>, slots: u32, groups: &Buffer<u32>, heights: &mut Buffer<u64>,
        );
        fn find_listed_across(
            passes: &Buffer<Pass>, slots: u32, groups: &Buffer<u32>, heights: &Buffer<u64>,
            across: &mut Buffer<u32>,
        );
    }
    "watershed/basins.ptx" {
        fn descend(
            lattice: Lattice, relief: ReliefRef, parents: &mut Buffer<u32>, floors: RankedSetRef,
        );
        fn number_basins(
            relief: ReliefRef, floors: RankedSetRef, count: u32, basins: &mut Buffer<u32>,
            floor_keys: &mut Buffer<u64>,
        );
        fn follow_passes(
            across: &Buffer<u32>, count: u32, groups: &mut Buffer<u32>, followed: &mut Buffer<u32>,
        );
        fn grow_forest(groups: &Buffer<u32>, heights: &Buffer<u64>, forest: ForestRef);
    }
    "watershed/levels.ptx" {
        fn pour_at_markers(
            relief: ReliefRef, markers: &Buffer<u32>, basins: &Buffer<u32>, count: u32,
            levels: &mut Buffer<u64>,
        );
        fn pour_above_floors(
            forest: ForestRef, encoding: Encoding, depth: f64, levels: &mut Buffer<u64>,
        );
        fn spill_to_ancestors(forest: ForestRef, levels: &mut Buffer<u64>);
        fn spill_from_ancestors(
            forest: ForestRef, partial_levels: &Buffer<u64>, levels: &mut Buffer<u64>,
        );
        fn raise_to_levels(
            relief: ReliefRef, basins: &Buffer<u32>, levels: &Buffer<u64>, count: u32,
            raised: ReliefRef,
        );
    }
    "watershed/deepest.ptx" {
        fn merge_basins(forest: ForestRef, merges: &mut Buffer<u64>);
        fn rank_depths(
            forest: ForestRef, merges: &Buffer<u64>, encoding: Encoding,
            shallowness: &mut Buffer<u64>,
        );
        fn pour_at_deepest(
            forest: ForestRef, shallowness: &Buffer<u64>, basins: &Buffer<u32>, wanted: u32,
            levels: &mut Buffer<u64>,
        );
    }
    "watershed/minima.ptx" {
        fn pack_flats(lattice: Lattice, relief: ReliefRef, flats: Packing);
        fn leak_over_edges(relief: ReliefRef, flats: ComponentsRef, leaky: RankedSetRef);
    }
    "watershed/flood.ptx" {
        fn survey(lattice: Lattice, relief: ReliefRef, flood: FloodRef, queued: &mut Buffer<u32>);
        fn root_at_markers(flood: FloodRef, count: u32);
    }
    "watershed/plateaus.ptx" {
        fn start_plateaus(
            lattice: Lattice, relief: ReliefRef, flood: FloodRef, frontier: &mut Buffer<Frontier>,
        );
        fn advance_plateaus(
            lattice: Lattice, flood: FloodRef, ring: &mut Buffer<Frontier>, turn: u32,
        );
    }
    "watershed/ties.ptx" {
        fn break_easy_ties(
            lattice: Lattice, relief: ReliefRef, flood: FloodRef, tied: u32, queued: u32,
            pending: RankedSetRef,
        );
        fn keep_pending(
            queue: &Buffer<u32>, queued: u32, pending: RankedSetRef, kept: &mut Buffer<u32>,
        );
        fn break_ties(
            lattice: Lattice, relief: ReliefRef, flood: FloodRef, verdicts: VerdictsRef,
            pending: u32, tickets: &mut Buffer<Tickets>,
        );
    }
    "watershed/clean.ptx" {
        fn take_census(
            lattice: Lattice, labels: &Buffer<u32>, sizes: &mut Buffer<u32>,
            touches_border: &mut Buffer<u32>,
        );
        fn follow_if_small(
            across: &Buffer<u32>, sizes: &Buffer<u32>, min_voxels: u32, count: u32,
            groups: &mut Buffer<u32>, any_followed: &mut Buffer<u32>,
        );
        fn map_dropped_to_zero(
            sizes: &Buffer<u32>, touches_border: &Buffer<u32>, min_voxels: u32, clear_border: u32,
            count: u32, new_labels: &mut Buffer<u32>,
        );
        fn record_present(sizes: &Buffer<u32>, count: u32, present: RankedSetRef);
        fn number_present(
            present: RankedSetRef, count: u32, new_labels: &mut Buffer<u32>,
            old_labels: &mut Buffer<u32>,
        );
    }
    "watershed/lines.ptx" {
        fn find_anchors(
            lattice: Lattice, levels: ReliefRef, markers: &Buffer<u32>, anchors: &mut Buffer<u64>,
        );
        fn draw_lines(lattice: Lattice, labels: &Buffer<u32>, parted: &mut Buffer<u32>);
        fn clear_around_anchors(
            lattice: Lattice, labels: &Buffer<u32>, anchors: &Buffer<u64>, count: u32,
            sizes: &mut Buffer<u32>, parted: &mut Buffer<u32>, any_erased: &mut Buffer<u32>,
        );
        fn restore_anchors(
            anchors: &Buffer<u64>, sizes: &Buffer<u32>, count: u32, parted: &mut Buffer<u32>,
        );
    }
}
