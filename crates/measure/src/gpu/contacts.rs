//! The faces between each two regions, summed in a hash table and then put in order.

use gpuvision_cuda::{Buffer, DeviceError, Ptr, RankedSet, Result};
use gpuvision_regions::Lattice;
use gpuvision_regions::gpu::{over, tile_grid};

use super::device::{Cuda, Regions};
use crate::contact::Contact;

/// Cells that fill space have about seven contacts each. A table that proves too small grows.
const SLOTS_A_REGION: usize = 16;
const GROWTH: usize = 4;

pub(super) fn contacts(
    cuda: &Cuda,
    lattice: Lattice,
    regions: &Regions,
    squares: Ptr<f64>,
) -> Result<Vec<Contact>> {
    let Cuda { gpu, kernels } = cuda;
    let table = fill_table(cuda, lattice, regions, squares)?;
    let ((grid, slots), mut taken) = (over(table.len()), RankedSet::new(gpu, table.len())?);
    let label_bits = u32::BITS - regions.count.leading_zeros();
    // SAFETY: the set covers the slots, and each list has an entry for each of its members.
    unsafe {
        kernels.record_taken(grid, &table, slots, taken.as_argument())?;
        let count = taken.rank()? as usize;
        let (mut keys, mut order, mut contacts) =
            (gpu.alloc(count)?, gpu.alloc(count)?, gpu.alloc(count)?);
        kernels.key_contacts(
            grid,
            &table,
            slots,
            taken.as_argument(),
            label_bits,
            &mut keys,
            &mut order,
        )?;
        gpu.sort_by_key(&mut keys, &mut order, 2 * label_bits)?;
        let (grid, count) = over(count);
        kernels.gather_contacts(grid, &table, &order, count, &mut contacts)?;
        contacts.download()
    }
}

fn fill_table(
    cuda: &Cuda,
    lattice: Lattice,
    regions: &Regions,
    squares: Ptr<f64>,
) -> Result<Buffer<Contact>> {
    let grid = tile_grid(lattice).in_layers(lattice.dimensions() as u32);
    let mut wanted = 1024 + (SLOTS_A_REGION * regions.count as usize).min(5 * lattice.count());
    loop {
        let slots = u32::try_from(wanted).map_err(|_| DeviceError::OutOfMemory)?;
        let (mut table, mut is_full) = (cuda.gpu.zeros(wanted)?, cuda.gpu.zeros(1)?);
        // SAFETY: the squares are null or have the lattice's shape, and probes wrap at the last slot.
        unsafe {
            cuda.kernels.sum_contacts(
                grid,
                lattice,
                &regions.labels,
                squares,
                &mut table,
                slots,
                &mut is_full,
            )?
        };
        if is_full.get(0)? == 0 {
            return Ok(table);
        }
        wanted *= GROWTH;
    }
}
