//! The holes: the pieces of background that leak through no face.

use gpuvision_cuda::{Buffer, Result};

use super::pieces::Pieces;
use super::{Cuda, over};
use crate::lattice::Lattice;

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
