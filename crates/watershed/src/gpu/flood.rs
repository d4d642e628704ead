//! The flood: one pass links most voxels to their parents, the rest wait for the plateaus' steps
//! and the ties, and then each takes the label at its root.

use gpuvision_cuda::{Buffer, Grid, Ptr, RankedSet, Result};
use gpuvision_regions::Lattice;
use gpuvision_regions::gpu::tile_grid;

use super::device::{Cuda, Relief};
use super::kernels::{FloodRef, Frontier, SEARCH_THREADS, Tickets, VerdictsRef};
use crate::steps::verdict_slots;

/// Launches of the search between two looks at it; a multiple of the three frontiers in its ring.
const LAUNCHES_A_WAIT: u32 = 24;

/// Its arrays have the lattice's shape, and a voxel is queued at most once.
struct Flood<'a> {
    cuda: &'a Cuda,
    lattice: Lattice,
    levels: &'a Relief,
    /// It starts as the markers, and ends as the labels.
    steps: Buffer<u32>,
    links: Buffer<u32>,
}

pub(super) fn flood(
    cuda: &Cuda,
    lattice: Lattice,
    levels: &Relief,
    markers: Buffer<u32>,
) -> Result<Buffer<u32>> {
    let (links, queue) = (cuda.gpu.alloc(lattice.count())?, cuda.gpu.alloc(lattice.count())?);
    let flood = Flood { cuda, lattice, levels, steps: markers, links };
    let tied = flood.survey(&queue)?;
    let queued = flood.search_plateaus(&queue, tied)?;
    flood.break_ties(flood.break_easy_ties(queue, tied, queued)?)?;
    flood.labels()
}

impl Flood<'_> {
    fn with(&self, queue: Ptr<u32>) -> FloodRef {
        FloodRef { steps: self.steps.ptr(), links: self.links.ptr(), queue }
    }

    /// Returns the number of tied voxels, which it queues.
    fn survey(&self, queue: &Buffer<u32>) -> Result<u32> {
        let Self { cuda: Cuda { gpu, kernels }, lattice, levels, .. } = *self;
        let (flood, mut tied) = (self.with(queue.ptr()), gpu.zeros(1)?);
        // SAFETY: as the type says.
        unsafe {
            kernels.survey(tile_grid(lattice), lattice, levels.as_argument(), flood, &mut tied)?
        };
        tied.get(0)
    }

    /// Queues the plateaus' voxels after the tied ones, and returns the number of both.
    fn search_plateaus(&self, queue: &Buffer<u32>, tied: u32) -> Result<u32> {
        let Self { cuda: Cuda { gpu, kernels }, lattice, levels, .. } = *self;
        let (flood, relief) = (self.with(queue.ptr()), levels.as_argument());
        let search = Grid::new(2 * gpu.info().multiprocessors as usize, SEARCH_THREADS);
        let mut ring = gpu.upload(&[tied, 0, 0].map(|first| Frontier { first, count: 0 }))?;
        // SAFETY: as the type says.
        unsafe { kernels.start_plateaus(tile_grid(lattice), lattice, relief, flood, &mut ring)? };
        loop {
            if let Frontier { first, count: 0 } = ring.get(0)? {
                return Ok(first);
            }
            for turn in 0..LAUNCHES_A_WAIT {
                // SAFETY: as the type says.
                unsafe { kernels.advance_plateaus(search, lattice, flood, &mut ring, turn)? };
            }
        }
    }

    /// Returns the voxels that are still pending, in the queue's order.
    fn break_easy_ties(&self, queue: Buffer<u32>, tied: u32, queued: u32) -> Result<Buffer<u32>> {
        let Self { cuda: Cuda { gpu, kernels }, lattice, levels, .. } = *self;
        let (flood, relief) = (self.with(queue.ptr()), levels.as_argument());
        let (grid, mut pending) =
            (Grid::covering(queued as usize), RankedSet::new(gpu, queued as usize)?);
        let set = pending.as_argument();
        // SAFETY: the set covers the queue, and `kept` has room for its members.
        unsafe {
            kernels.break_easy_ties(grid, lattice, relief, flood, tied, queued, set)?;
            let mut kept = gpu.alloc(pending.rank()? as usize)?;
            kernels.keep_pending(grid, &queue, queued, set, &mut kept).map(|()| kept)
        }
    }

    fn break_ties(&self, pending: Buffer<u32>) -> Result<()> {
        let Self { cuda: Cuda { gpu, kernels }, lattice, levels, .. } = *self;
        let (count, relief) = (pending.len() as u32, levels.as_argument());
        let (key_bytes, key_bits) =
            (Relief::key_bytes(levels.encoding) as u32, levels.encoding.bits());
        // They are in the order of their steps, which a stable sort keeps.
        // SAFETY: each is a voxel, and so has a key.
        let queue =
            unsafe { gpu.sort_by_lookup(pending, count, &levels.keys, key_bytes, key_bits)? };
        let (flood, pairs) = (self.with(queue.ptr()), gpu.zeros(verdict_slots(queue.len()))?);
        let verdicts = VerdictsRef { pairs: pairs.ptr(), slots: pairs.len() as u64 };
        let (blocks, mut taken) = (u64::from(count.div_ceil(Grid::BLOCK_THREADS)), 0);
        while taken < blocks {
            let rest = Grid::new((blocks - taken) as usize, Grid::BLOCK_THREADS);
            let mut tickets = gpu.upload(&[Tickets { started: 0, taken }])?;
            // SAFETY: as the type says, and no link is followed from a marker.
            unsafe {
                kernels.break_ties(rest, lattice, relief, flood, verdicts, count, &mut tickets)?
            };
            taken = tickets.get(0)?.taken;
        }
        Ok(())
    }

    fn labels(mut self) -> Result<Buffer<u32>> {
        let (cuda, (grid, voxels)) = (self.cuda, self.cuda.striding(self.lattice.count()));
        // SAFETY: each link is a voxel. None stays unknown, since every minimum of the levels holds a
        // marker, and the labels are moved out first.
        unsafe {
            cuda.kernels.root_at_markers(grid, self.with(Ptr::NULL), voxels)?;
            cuda.inherit_from_roots(&mut self.links, self.steps.ptr())?;
        }
        Ok(self.steps)
    }
}
