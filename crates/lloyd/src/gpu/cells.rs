//! The integrals over every site's cell, and its faces. Each launch hands what it cannot do to a
//! larger one.

use gpuvision_cuda::{Buffer, Gpu, Grid, Ptr, Result};

use super::device::Cuda;
use super::kernels::{Kernels, LeftoversRef, SLOT_DOUBLES, SitesRef, SurveyRef, WorkRef};
use super::trees::{Sites, Solid};
use crate::integrals::Integrals;
use crate::steps::Evaluation;
use crate::survey::{Detail, Survey};
use crate::tree::FAN;

/// With fewer sites than this, several warps share each cell's tets or triangles.
const LEAST_TASKS: usize = 8192;
/// So they do where a surface is much finer than the cells. Each triangle costs a cut, and a few
/// cells have most of them.
const TASKS_A_LEAF: usize = 2;

/// The vertex slots of the first launch in global memory; each later one has `GROWTH` times as
/// many.
const FIRST_LARGE_SLOTS: usize = 512;
const GROWTH: usize = 8;

/// About the most memory that such a launch takes; its warps take turns to stay within it.
const LARGE_DOUBLES: usize = 32 << 20;

/// The leaves whose nearby sites are listed at once, in 8 kB each.
const LISTED_LEAVES: usize = 8192;

/// The room for walls at the first try. A random cell has 15.5.
const WALLS_A_CELL: usize = 17;

/// The tasks that a launch leaves to another.
struct Leftovers {
    tasks: Buffer<u32>,
    count: Buffer<u32>,
}

impl Leftovers {
    fn new(gpu: &Gpu, room: usize) -> Result<Self> {
        Ok(Self { tasks: gpu.alloc(room)?, count: gpu.zeros(1)? })
    }

    fn as_argument(&self) -> LeftoversRef {
        LeftoversRef { tasks: self.tasks.ptr(), count: self.count.ptr() }
    }
}

/// This many blocks of one warp.
fn warps(count: usize) -> Grid {
    Grid::new(count, FAN as u32)
}

pub(super) fn evaluate(
    cuda: &Cuda,
    solid: &Solid,
    sites: &Sites,
    survey: Survey,
) -> Result<Evaluation<Cuda>> {
    let (gpu, count, detail) = (&cuda.gpu, sites.indices.len(), survey.detail);
    let lists_walls = matches!(detail, Detail::Walls | Detail::Couplings);
    let mut room = if lists_walls { WALLS_A_CELL * count + 1024 } else { 0 };
    loop {
        let censuses = gpu.zeros(if detail == Detail::None { 0 } else { count })?;
        // The gaps between the cells' walls come down with them.
        let (walls, asked_for) = (gpu.zeros(room)?, gpu.zeros(lists_walls.into())?);
        let survey_ref = SurveyRef {
            censuses: censuses.ptr(),
            walls: walls.ptr(),
            walls_asked_for: asked_for.ptr(),
            wall_room: room as u64,
            least_area: survey.least_area,
            detail: detail as u32,
            padding: 0,
        };
        let cells = cells(cuda, solid, sites, survey, survey_ref)?;
        room = if lists_walls { asked_for.get(0)? as usize } else { 0 };
        if room <= walls.len() {
            return Ok(Evaluation { cells, censuses, walls });
        }
    }
}

fn cells(
    cuda: &Cuda,
    solid: &Solid,
    sites: &Sites,
    survey: Survey,
    survey_ref: SurveyRef,
) -> Result<Buffer<Integrals>> {
    let is_surveyed = survey.detail != Detail::None;
    let (gpu, kernels, count) = (&cuda.gpu, &cuda.kernels, sites.indices.len());
    let most_shares = if is_surveyed { 1 } else { solid.leaves };
    let for_triangles = if solid.is_surface() { TASKS_A_LEAF * solid.leaves } else { 0 };
    let shares = (LEAST_TASKS.max(for_triangles) / count).clamp(1, most_shares);
    let parts = gpu.alloc(count * shares)?;

    // Runs a launch on the listed tasks, or on all, and lists those that it left.
    let (mut listed, mut remaining) = (None::<Leftovers>, parts.len());
    let mut attempt = |launch: &dyn Fn(WorkRef) -> Result<()>| -> Result<bool> {
        let left = Leftovers::new(gpu, remaining)?;
        launch(WorkRef {
            tasks: listed.as_ref().map_or(Ptr::NULL, |listed| listed.tasks.ptr()),
            task_count: remaining as u32,
            shares: shares as u32,
            parts: parts.ptr(),
            left: left.as_argument(),
            survey: survey_ref,
        })?;
        remaining = listed.insert(left).count.get(0)? as usize;
        Ok(remaining == 0)
    };

    let (solid_ref, sites_ref) = (solid.as_argument(), sites.as_argument(survey));
    // SAFETY: the trees outlive the launches, each task has a part and a place in `left`, a
    // polyhedron and the walls stop at their capacity, and each warp of a large launch has its
    // slots.
    let mut is_done = unsafe {
        let interior = |work| match is_surveyed || sites.is_weighted {
            true => interior_cells(cuda, solid, sites_ref, work),
            false => plain_cells(cuda, solid, sites_ref, work),
        };
        let integrate = match solid.is_surface() {
            true => Kernels::integrate_surface_cells,
            false => Kernels::integrate_tet_cells,
        };
        let others = |work: WorkRef| {
            integrate(kernels, warps(work.task_count as usize), solid_ref, sites_ref, work)
        };
        (solid.is_uniform && shares == 1 && attempt(&interior)?) || attempt(&others)?
    };
    let integrate_large = match solid.is_surface() {
        true => Kernels::integrate_large_surface_cells,
        false => Kernels::integrate_large_tet_cells,
    };
    let mut slots = FIRST_LARGE_SLOTS;
    while !is_done {
        is_done = attempt(&|work| {
            let count = (LARGE_DOUBLES / (slots * SLOT_DOUBLES)).clamp(1, work.task_count as usize);
            let mut memory = gpu.alloc(count * slots * SLOT_DOUBLES)?;
            // SAFETY: as above.
            unsafe {
                integrate_large(
                    kernels,
                    warps(count),
                    solid_ref,
                    sites_ref,
                    work,
                    &mut memory,
                    slots as u32,
                )
            }
        })?;
        slots *= GROWTH;
    }

    let mut cells = gpu.alloc(count)?;
    // SAFETY: there are `shares` parts for each site, and the indices are a permutation.
    unsafe {
        kernels.gather_cells(
            Grid::covering(count),
            &parts,
            &sites.indices,
            count as u32,
            shares as u32,
            &mut cells,
        )?
    };
    Ok(cells)
}

/// All cells that need no tets or triangles.
///
/// # Safety
///
/// `work` must have a task for each of the `sites`, whose tree must outlive the launch.
unsafe fn interior_cells(cuda: &Cuda, solid: &Solid, sites: SitesRef, work: WorkRef) -> Result<()> {
    let (Cuda { gpu, kernels }, count) = (cuda, work.task_count as usize);
    let leaves = if solid.is_box() { 0 } else { count.div_ceil(FAN) };
    let (solid, mut clearances) = (solid.as_argument(), gpu.alloc(leaves)?);
    // SAFETY: the caller's obligation, and each leaf has a clearance unless none is read.
    unsafe {
        kernels.find_clearances(
            Grid::covering(leaves * FAN),
            solid,
            sites,
            leaves as u32,
            &mut clearances,
        )?;
        kernels.integrate_interior_cells(warps(count), solid, sites, work, clearances.ptr())
    }
}

/// The same, faster, if there are no weights and no survey.
///
/// # Safety
///
/// As for [`interior_cells`].
unsafe fn plain_cells(cuda: &Cuda, solid: &Solid, sites: SitesRef, work: WorkRef) -> Result<()> {
    let (Cuda { gpu, kernels }, count) = (cuda, work.task_count as usize);
    let (solid, hard) = (solid.as_argument(), Leftovers::new(gpu, count)?);
    let mut lists = gpu.alloc(count.div_ceil(FAN).min(LISTED_LEAVES))?;
    // SAFETY: the caller's obligation. Each leaf of a launch has a list, and a cell is left only once.
    unsafe {
        for first in (0..count).step_by(lists.len() * FAN) {
            let (cells, first_leaf) =
                ((count - first).min(lists.len() * FAN), (first / FAN) as u32);
            kernels.list_nearby(
                warps(cells.div_ceil(FAN)),
                solid,
                sites,
                first_leaf,
                &mut lists,
            )?;
            kernels.integrate_plain_cells(
                warps(cells),
                solid,
                sites,
                work,
                first_leaf,
                &lists,
                hard.as_argument(),
            )?;
        }
        let work = WorkRef { tasks: hard.tasks.ptr(), task_count: hard.count.get(0)?, ..work };
        kernels.integrate_interior_cells(
            warps(work.task_count as usize),
            solid,
            sites,
            work,
            Ptr::NULL,
        )
    }
}
