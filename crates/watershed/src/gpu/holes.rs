//! The holes: the components of the background that leak through no face and no drain.

use gpuvision_cuda::{Buffer, Grid, Ptr, RankedSet, Result};
use gpuvision_regions::Lattice;
use gpuvision_regions::gpu::{Components, tile_grid};

use super::device::Cuda;

pub(super) fn fill_holes(
    cuda: &Cuda,
    lattice: Lattice,
    foreground: &mut Buffer<u8>,
    drains: Ptr<u8>,
) -> Result<()> {
    let (kernels, grid) = (&cuda.kernels, Grid::covering(lattice.words()));
    // SAFETY: the foreground and any drains have the lattice's shape, and the set covers the components.
    unsafe {
        let pack =
            |packing| kernels.pack_background(tile_grid(lattice), lattice, foreground, packing);
        let background = Components::find(&cuda.gpu, lattice, None, pack)?;
        let leaky = RankedSet::empty(&cuda.gpu, background.count() as usize)?;
        kernels.find_leaks(grid, background.as_argument(), drains, leaky.as_argument())?;
        kernels.fill_holes(grid, background.as_argument(), leaky.as_argument(), foreground)
    }
}
