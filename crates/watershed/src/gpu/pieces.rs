//! Holes and regional minima, both of which are the sealed pieces of a set of voxels.

use gpuvision_cuda::{Buffer, Grid, RankedSet, RankedSetRef, Result};

use super::kernels::PiecesRef;
use super::{Cuda, Regions, Relief, over};
use crate::lattice::Lattice;

struct Pieces {
    members: RankedSet,
    parents: Buffer<u32>,
}

impl Pieces {
    /// `record` must record every voxel of the lattice, and `leak` join some members to the
    /// outside. Also returns the roots, not yet ranked.
    fn find(
        cuda: &Cuda,
        lattice: Lattice,
        record: impl FnOnce(RankedSetRef) -> Result<()>,
        leak: impl FnOnce(PiecesRef) -> Result<()>,
    ) -> Result<(Self, RankedSet)> {
        let mut members = RankedSet::new(&cuda.gpu, lattice.count())?;
        record(members.as_argument())?;
        let nodes = members.rank(&cuda.scan)? as usize + 1;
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

    fn as_argument(&self) -> PiecesRef {
        PiecesRef { members: self.members.as_argument(), parents: self.parents.ptr() }
    }
}

pub(super) fn fill_holes(cuda: &Cuda, lattice: Lattice, foreground: &mut Buffer<u8>) -> Result<()> {
    let (kernels, (grid, count)) = (&cuda.kernels, over(lattice.count()));
    // SAFETY: the foreground and the set have the lattice's shape.
    unsafe {
        let record = |set| kernels.record_background(grid, foreground, count, set);
        let (background, _) = Pieces::find(cuda, lattice, record, |pieces| {
            kernels.leak_through_faces(grid, lattice, pieces)
        })?;
        kernels.fill_holes(grid, background.as_argument(), count, foreground)
    }
}

pub(super) fn minima(cuda: &Cuda, lattice: Lattice, relief: &Relief) -> Result<Regions> {
    let (kernels, relief, (grid, voxels)) =
        (&cuda.kernels, relief.as_argument(), over(lattice.count()));
    // SAFETY: the relief, the set and the labels have the lattice's shape.
    unsafe {
        let record = |set| kernels.record_flats(grid, lattice, relief, set);
        let (flats, mut roots) = Pieces::find(cuda, lattice, record, |pieces| {
            kernels.leak_over_edges(grid, lattice, relief, pieces)
        })?;
        let (count, mut labels) = (roots.rank(&cuda.scan)? - 1, cuda.gpu.alloc(lattice.count())?);
        kernels.number_minima(
            grid,
            flats.as_argument(),
            roots.as_argument(),
            voxels,
            &mut labels,
        )?;
        Ok(Regions { labels, count })
    }
}
