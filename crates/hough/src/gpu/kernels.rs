//! Typed wrappers of `kernels/hough`.

use bytemuck::{Pod, Zeroable};
use gpuvision_cuda::{Buffer, Ptr, SamplesRef, kernels};

use crate::circle::Chords;
use crate::outline::{Centre, Fit, Outline};
use crate::pyramid::{Band, Size};

/// What a thread of `split_channels` takes.
pub(super) const SPLIT_PIXELS: usize = 4;

/// What a block takes in `halve`, `find_edges` and `find_centres`.
pub(super) const HALVE_TILE: Size = Size { width: 32, height: 8 };
pub(super) const EDGE_TILE: Size = Size { width: 26, height: 62 };
pub(super) const VOTE_TILE: Size = Size { width: 88, height: 88 };

/// `Planes` in `pyramid.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PlanesRef {
    pub(super) values: Ptr<f32>,
    pub(super) size: Size,
    pub(super) channels: u64,
}

/// `EdgeMap` in `edge.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct EdgeMapRef {
    pub(super) words: Ptr<u32>,
    pub(super) size: Size,
    pub(super) leeway: f32,
    pub(super) threshold: f32,
}

/// `Levels` in `edge.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LevelsRef {
    pub(super) maps: Ptr<EdgeMapRef>,
    pub(super) count: u64,
}

/// `OfFrame` in `outline.cuh`.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(super) struct OfFrame<T, Frame = u32> {
    pub(super) item: T,
    pub(super) frame: Frame,
}

// SAFETY: here and below, the frame has the item's alignment, so there is no padding.
unsafe impl Pod for OfFrame<Centre> {}
// SAFETY: as above.
unsafe impl Pod for OfFrame<Outline> {}
// SAFETY: as above.
unsafe impl Pod for OfFrame<Fit, u64> {}
// SAFETY: as above.
unsafe impl Pod for OfFrame<Chords, u64> {}

/// `List` in `outline.cuh`, of whichever item the kernel names.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ListRef {
    pub(super) items: Ptr<u8>,
    pub(super) count: Ptr<u64>,
    pub(super) capacity: u64,
}

kernels! {
    "hough/shrink.ptx" {
        fn split_channels(picture: SamplesRef, planes: PlanesRef);
        fn halve(fine: PlanesRef);
    }
    "hough/gradients.ptx" {
        fn count_gradients(finest: PlanesRef, histograms: &mut Buffer<u32>);
    }
    "hough/edges.ptx" {
        fn find_edges(finest: PlanesRef, levels: LevelsRef);
    }
    "hough/listing.ptx" {
        fn list_edges(
            levels: LevelsRef, rows_a_frame: u32, rows: &mut Buffer<[u64; 2]>, items: ListRef,
        );
    }
    "hough/centres.ptx" {
        fn find_centres(levels: LevelsRef, bands: &Buffer<Band>, centres: ListRef);
    }
    "hough/radii.ptx" {
        fn find_radii(
            levels: LevelsRef, bands: &Buffer<Band>, centres: &Buffer<OfFrame<Centre>>, count: u64,
            proposals: ListRef,
        );
    }
    "hough/means.ptx" {
        fn find_means(
            picture: SamplesRef, size: Size, circles: &Buffer<OfFrame<Chords, u64>>, means: &mut Buffer<f64>,
        );
    }
    "hough/fit.ptx" {
        fn fit_outlines(
            levels: LevelsRef, directions: &Buffer<[f32; 2]>, proposals: &Buffer<OfFrame<Outline>>,
            count: u64, fits: ListRef,
        );
    }
}
