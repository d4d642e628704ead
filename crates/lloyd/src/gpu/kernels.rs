//! Typed wrappers of `kernels/lloyd`.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;
use gpuvision_cuda::{Buffer, Ptr, kernels};

use crate::enclosure::Enclosure;
use crate::geometry::Bounds;
use crate::hilbert::Curve;
use crate::integrals::{Integrals, Totals};
use crate::survey::{Census, Wall};

/// The constants of these names in `tree.cuh` and `any_cell.cuh`.
pub(super) const MAX_LEVELS: usize = 6;
pub(super) const SLOT_DOUBLES: usize = 18;

/// `Site` in `sites.cuh`: a position, then a weight.
pub(super) type Site = [f64; 4];

/// `Nearby` in `nearby.cuh`, which only kernels read: a head, and two words for each site.
pub(super) type Nearby = [u32; 12 + 2 * 1024];

/// `Tree` in `tree.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TreeRef {
    pub(super) items: Ptr<u8>,
    pub(super) boxes: Ptr<Bounds>,
    pub(super) item_count: u32,
    pub(super) level_starts: [u32; MAX_LEVELS + 1],
}

/// `Solid` in `solid.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SolidRef {
    pub(super) tets: TreeRef,
    pub(super) surface: TreeRef,
    pub(super) bounds: Bounds,
    pub(super) body: u32,
    pub(super) padding: [u32; 3],
}

/// `Sites` in `sites.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SitesRef {
    pub(super) tree: TreeRef,
    pub(super) indices: Ptr<u32>,
    pub(super) heaviest: f64,
    pub(super) heaviest_in: Ptr<f64>,
    pub(super) slack_size: f64,
    pub(super) enclosure: Enclosure,
    pub(super) is_weighted: u32,
    pub(super) is_periodic: u32,
}

/// `Survey` in `survey.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SurveyRef {
    pub(super) censuses: Ptr<Census>,
    pub(super) walls: Ptr<Wall>,
    pub(super) walls_asked_for: Ptr<u64>,
    pub(super) wall_room: u64,
    pub(super) least_area: f64,
    pub(super) detail: u32,
    pub(super) padding: u32,
}

/// `Leftovers` in `work.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LeftoversRef {
    pub(super) tasks: Ptr<u32>,
    pub(super) count: Ptr<u32>,
}

/// `Work` in `work.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct WorkRef {
    pub(super) tasks: Ptr<u32>,
    pub(super) task_count: u32,
    pub(super) shares: u32,
    pub(super) parts: Ptr<Integrals>,
    pub(super) left: LeftoversRef,
    pub(super) survey: SurveyRef,
}

kernels! {
    "lloyd/order.ptx" {
        fn wrap_sites(
            positions: &Buffer<DVec3>, count: u32, enclosure: Enclosure, wrapped: &mut Buffer<DVec3>,
        );
        fn key_sites(
            positions: &Buffer<DVec3>, count: u32, curve: Curve, fine: u32, restart: u32,
            indices: &mut Buffer<u32>, keys: &mut Buffer<u64>,
        );
        fn find_crowding(sorted_keys: &Buffer<u64>, count: u32, is_crowded: &mut Buffer<u32>);
        fn gather_sites(
            positions: &Buffer<DVec3>, weights: &Buffer<f64>, indices: &Buffer<u32>, count: u32,
            sites: &mut Buffer<Site>, boxes: &mut Buffer<Bounds>, heaviest_in: &mut Buffer<f64>,
        );
        fn bound_level(
            boxes: &mut Buffer<Bounds>, heaviest_in: &mut Buffer<f64>, first: u32, count: u32,
        );
    }
    "lloyd/interior_cells.ptx" {
        fn find_clearances(
            solid: SolidRef, sites: SitesRef, leaves: u32, clearances: &mut Buffer<f64>,
        );
        fn integrate_interior_cells(
            solid: SolidRef, sites: SitesRef, work: WorkRef, clearances: Ptr<f64>,
        );
    }
    "lloyd/nearby.ptx" {
        fn list_nearby(solid: SolidRef, sites: SitesRef, first_leaf: u32, lists: &mut Buffer<Nearby>);
    }
    "lloyd/plain_cells.ptx" {
        fn integrate_plain_cells(
            solid: SolidRef, sites: SitesRef, work: WorkRef, first_leaf: u32,
            lists: &Buffer<Nearby>, hard: LeftoversRef,
        );
    }
    "lloyd/tet_cells.ptx" {
        fn integrate_tet_cells(solid: SolidRef, sites: SitesRef, work: WorkRef);
    }
    "lloyd/large_tet_cells.ptx" {
        fn integrate_large_tet_cells(
            solid: SolidRef, sites: SitesRef, work: WorkRef, memory: &mut Buffer<f64>, slots: u32,
        );
    }
    "lloyd/surface_cells.ptx" {
        fn integrate_surface_cells(solid: SolidRef, sites: SitesRef, work: WorkRef);
    }
    "lloyd/large_surface_cells.ptx" {
        fn integrate_large_surface_cells(
            solid: SolidRef, sites: SitesRef, work: WorkRef, memory: &mut Buffer<f64>, slots: u32,
        );
    }
    "lloyd/vectors.ptx" {
        fn gather_cells(
            parts: &Buffer<Integrals>, indices: &Buffer<u32>, count: u32, shares: u32,
            cells: &mut Buffer<Integrals>,
        );
        fn sum_totals(
            cells: &Buffer<Integrals>, weights: &Buffer<f64>, count: u32,
            block_sums: &mut Buffer<Totals>,
        );
        fn sum_products(
            a: &Buffer<DVec3>, b: &Buffer<DVec3>, count: u32, block_sums: &mut Buffer<f64>,
        );
        fn volumes(cells: &Buffer<Integrals>, count: u32, result: &mut Buffer<f64>);
        fn gradient(cells: &Buffer<Integrals>, count: u32, result: &mut Buffer<DVec3>);
        fn precondition(
            cells: &Buffer<Integrals>, vectors: &Buffer<DVec3>, count: u32,
            result: &mut Buffer<DVec3>,
        );
        fn add_scaled(
            a: &Buffer<DVec3>, factor: f64, b: &Buffer<DVec3>, count: u32,
            result: &mut Buffer<DVec3>,
        );
        fn move_sites(
            sites: &Buffer<DVec3>, cells: &Buffer<Integrals>, ascent: &Buffer<DVec3>, count: u32,
            result: &mut Buffer<DVec3>,
        );
    }
    "lloyd/outside.ptx" {
        fn find_outside_box(
            enclosure: Enclosure, cells: &Buffer<Integrals>, count: u32, task: u32,
            sites: &mut Buffer<DVec3>, outside: &mut Buffer<u32>,
        );
        fn find_outside_mesh(
            solid: SolidRef, cells: &Buffer<Integrals>, count: u32, task: u32,
            sites: &mut Buffer<DVec3>, outside: &mut Buffer<u32>,
        );
    }
}
