//! The connected pieces of a set of voxels, and which of them are sealed from the outside.

use gpuvision_cuda::{Buffer, Grid, RankedSet, RankedSetRef, Result};

use super::Cuda;
use super::kernels::PiecesRef;
use crate::lattice::Lattice;

pub(super) struct Pieces {
    members: RankedSet,
    parents: Buffer<u32>,
}

impl Pieces {
    /// `leak` joins some members to the outside. Also returns the roots, not yet ranked.
    ///
    /// # Safety
    ///
    /// `record` must record every voxel of the lattice, as a member or not.
    pub(super) unsafe fn find(
        cuda: &Cuda,
        lattice: Lattice,
        record: impl FnOnce(RankedSetRef) -> Result<()>,
        leak: impl FnOnce(PiecesRef) -> Result<()>,
    ) -> Result<(Self, RankedSet)> {
        let mut members = RankedSet::new(&cuda.gpu, lattice.count())?;
        record(members.as_argument())?;
        let nodes = members.rank()? as usize + 1;
        let (pieces, roots) =
            (Self { members, parents: cuda.gpu.alloc(nodes)? }, RankedSet::new(&cuda.gpu, nodes)?);
        let grid = Grid::covering(lattice.count());
        // SAFETY: there is a node for the outside and each member, and the first launch gives each
        // a parent.
        unsafe {
            cuda.kernels.start_pieces(grid, lattice, pieces.as_argument())?;
            cuda.kernels.join_pieces(grid, lattice, pieces.as_argument())?;
            leak(pieces.as_argument())?;
            cuda.kernels.find_sealed(
                Grid::covering(nodes),
                pieces.parents.ptr(),
                nodes as u64,
                roots.as_argument(),
            )?;
        }
        Ok((pieces, roots))
    }

    pub(super) fn as_argument(&self) -> PiecesRef {
        PiecesRef { members: self.members.as_argument(), parents: self.parents.ptr() }
    }
}
