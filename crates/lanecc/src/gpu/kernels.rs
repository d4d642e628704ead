//! Typed wrappers of `kernels/lanecc`.

use bytemuck::{Pod, Zeroable};
use gpuvision_cuda::{Buffer, Ptr, RankedSetRef, SamplesRef, kernels};
use gpuvision_regions::Shape;
use gpuvision_regions::gpu::{ComponentsRef, Packing, RunsRef};

use crate::Run;
use crate::component::Sums;
use crate::size::Size;

/// `Rule` in `select.cu`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct RuleRef {
    pub(super) excluded: Ptr<[f64; 3]>,
    pub(super) excluded_count: u64,
    pub(super) least: f64,
}

kernels! {
    "lanecc/select.ptx" {
        fn select_foreground(
            mask: SamplesRef, rule: RuleRef, width: u32, height: u32, channels: u32,
            packing: Packing,
        );
        fn select_bytes(mask: SamplesRef, word_count: u32, low: u32, span: u32, packing: Packing);
    }
    "lanecc/measure.ptx" {
        fn measure_components(found: ComponentsRef, left: u32, top: u32, sums: &mut Buffer<Sums>);
    }
    "lanecc/filter.ptx" {
        fn size_components(components: &Buffer<Sums>, count: u32, sizes: &mut Buffer<Size>);
        fn size_bodies(bodies: &Buffer<Shape>, count: u32, sizes: &mut Buffer<Size>);
        fn record_small(sizes: &Buffer<Size>, count: u32, least: Size, small: RankedSetRef);
        fn gather_large(
            components: &Buffer<Sums>, count: u32, small: RankedSetRef, kept: &mut Buffer<Sums>,
        );
    }
    "lanecc/list.ptx" {
        fn list_runs(
            runs: RunsRef, labels: &Buffer<u32>, left: u32, top: u32, list: &mut Buffer<Run>,
        );
    }
}
