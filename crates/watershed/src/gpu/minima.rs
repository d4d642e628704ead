//! The regional minima: the flat components that leak nowhere lower.

use gpuvision_cuda::{Grid, RankedSet, Result};
use gpuvision_regions::Lattice;
use gpuvision_regions::gpu::{Components, tile_grid};

use super::device::{Cuda, Regions, Relief};

pub(super) fn minima(cuda: &Cuda, lattice: Lattice, relief: &Relief) -> Result<Regions> {
    let (kernels, relief, grid) =
        (&cuda.kernels, relief.as_argument(), Grid::covering(lattice.words()));
    // SAFETY: the relief has the lattice's shape, and the set covers the components.
    unsafe {
        let pack = |packing| kernels.pack_flats(tile_grid(lattice), lattice, relief, packing);
        let mut flats = Components::find(&cuda.gpu, lattice, None, pack)?;
        let leaky = RankedSet::empty(&cuda.gpu, flats.count() as usize)?;
        kernels.leak_over_edges(grid, relief, flats.as_argument(), leaky.as_argument())?;
        flats.drop_all(leaky)?;
        Ok(Regions { labels: flats.labels()?, count: flats.count() })
    }
}
