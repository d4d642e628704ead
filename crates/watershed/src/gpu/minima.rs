//! The regional minima: the flat pieces that leak nowhere lower.

use gpuvision_cuda::Result;

use super::pieces::Pieces;
use super::{Cuda, Regions, Relief, over};
use crate::lattice::Lattice;

pub(super) fn minima(cuda: &Cuda, lattice: Lattice, relief: &Relief) -> Result<Regions> {
    let (kernels, relief, (grid, voxels)) =
        (&cuda.kernels, relief.as_argument(), over(lattice.count()));
    // SAFETY: the relief, the set and the labels have the lattice's shape.
    unsafe {
        let record = |set| kernels.record_flats(grid, lattice, relief, set);
        let (flats, mut roots) = Pieces::find(cuda, lattice, record, |pieces| {
            kernels.leak_over_edges(grid, lattice, relief, pieces)
        })?;
        let (count, mut labels) = (roots.rank()? - 1, cuda.gpu.alloc_output(lattice.count())?);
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
