//! The flood: one pass links most voxels to their parents, the rest wait for the plateaus' steps
//! and the ties, and then each takes the label at its root.

use gpuvision_cuda::{Buffer, Grid, Result};

use super::kernels::{FloodRef, Frontier, SEARCH_THREADS, Tickets, VerdictsRef};
use super::{Cuda, Relief, over};
use crate::steps::{Steps, verdict_slots};
use gpuvision_regions::lattice::Lattice;

/// Launches of the search between two looks at it; a multiple of the three frontiers in its ring.
const LAUNCHES_A_WAIT: u32 = 24;

pub(super) fn flood(
    cuda: &Cuda,
    lattice: Lattice,
    levels: &Relief,
    markers: Buffer<u32>,
) -> Result<Buffer<u32>> {
    let (gpu, kernels, relief) = (&cuda.gpu, &cuda.kernels, levels.as_argument());
    let (grid, voxels) = over(lattice.count());
    let search = Grid::new(2 * gpu.info().multiprocessors as usize, SEARCH_THREADS);
    let (mut links, steps, queue) =
        (markers, gpu.alloc(lattice.count())?, gpu.alloc(lattice.count())?);
    let flood = FloodRef { steps: steps.ptr(), links: links.ptr(), queue: queue.ptr() };

    // SAFETY: every array has the lattice's shape, a voxel is queued at most once, and each link
    // that is followed is a voxel: none stays unknown since every minimum of `levels` holds a
    // marker, and the labels are moved out first.
    unsafe {
        let mut tied = gpu.zeros(1)?;
        kernels.survey(grid, lattice, relief, flood, &mut tied)?;
        let mut ring = gpu.upload(&[
            Frontier { first: tied.get(0)?, count: 0 },
            Frontier::default(),
            Frontier::default(),
        ])?;
        kernels.start_plateaus(grid, lattice, relief, flood, &mut ring)?;
        let pending = loop {
            let frontier = ring.get(0)?;
            if frontier.count == 0 {
                break frontier.first;
            }
            (0..LAUNCHES_A_WAIT).try_for_each(|turn| {
                kernels.advance_plateaus(search, lattice, flood, &mut ring, turn)
            })?;
        };

        // The queue is in the order of the steps, which a stable sort keeps.
        let key_bytes = Relief::key_bytes(levels.encoding) as u32;
        let queue = cuda.gpu.sort_by_lookup(
            queue,
            pending,
            &levels.keys,
            key_bytes,
            levels.encoding.bits(),
        )?;
        let flood = FloodRef { queue: queue.ptr(), ..flood };
        let pairs = gpu.zeros(verdict_slots(pending as usize))?;
        let verdicts = VerdictsRef { pairs: pairs.ptr(), slots: pairs.len() as u64 };
        let (blocks, mut taken) = (u64::from(pending.div_ceil(Grid::BLOCK_THREADS)), 0);
        while taken < blocks {
            let rest = Grid::new((blocks - taken) as usize, Grid::BLOCK_THREADS);
            let mut tickets = gpu.upload(&[Tickets { started: 0, taken }])?;
            kernels.break_ties(rest, lattice, relief, flood, verdicts, pending, &mut tickets)?;
            taken = tickets.get(0)?.taken;
        }

        kernels.root_at_markers(grid, flood, voxels)?;
        cuda.climb_to_roots(&mut links)?;
    }
    cuda.look_up(&mut links, &steps)?;
    Ok(links)
}
