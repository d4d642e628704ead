//! The faces between each two regions, summed by each task and then put in order.

use gpuvision_regions::Lattice;
use rayon::prelude::*;

use crate::contact::Contact;
use crate::merging::merge_sorted;

/// A task keeps adding to this many contacts, and lists one when another takes its slot.
const SLOT_BITS: u32 = 12;
const TASK_VOXELS: usize = 1 << 20;

pub(super) fn contacts(lattice: Lattice, labels: &[u32], squares: Option<&[f64]>) -> Vec<Contact> {
    let task_rows = TASK_VOXELS.div_ceil(lattice.width as usize);
    let of_task = |top: usize| {
        let (mut slots, mut listed) = (vec![Contact::default(); 1 << SLOT_BITS], Vec::new());
        for row in top..lattice.rows().min(top + task_rows) {
            for_each_face(lattice, labels, squares, row, |face| {
                let slot = &mut slots
                    [(face.pair.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize];
                if slot.pair == face.pair {
                    slot.add(&face);
                } else {
                    listed.extend(Some(std::mem::replace(slot, face)).filter(|old| old.pair != 0));
                }
            });
        }
        listed.extend(slots.into_iter().filter(|contact| contact.pair != 0));
        merged(listed)
    };
    merged((0..lattice.rows()).into_par_iter().step_by(task_rows).flat_map_iter(of_task).collect())
}

/// Each face between two regions that lies just before a voxel of this row.
#[inline]
fn for_each_face(
    lattice: Lattice,
    labels: &[u32],
    squares: Option<&[f64]>,
    row: usize,
    mut visit: impl FnMut(Contact),
) {
    let voxels = lattice.row(row);
    let [_, y, z] = lattice.position(voxels.start as u32);
    let strides = [1, voxels.len(), voxels.len() * lattice.height as usize];
    for (axis, stride) in strides.into_iter().enumerate().filter(|&(axis, _)| [1, y, z][axis] > 0) {
        let first = voxels.start + usize::from(axis == 0);
        let pairs = labels[first..voxels.end].iter().zip(&labels[first - stride..]);
        for (voxel, (&a, &b)) in
            (first..).zip(pairs).filter(|&(_, (&a, &b))| a != b && a != 0 && b != 0)
        {
            let throat = squares.map_or(0.0, |squares| squares[voxel].min(squares[voxel - stride]));
            visit(Contact::of_face(
                Contact::pair_of(a, b),
                [(voxel - voxels.start) as u32, y, z],
                axis,
                throat,
            ));
        }
    }
}

fn merged(mut parts: Vec<Contact>) -> Vec<Contact> {
    parts.par_sort_unstable_by_key(|part| part.pair);
    merge_sorted(&mut parts, |part| part.pair, Contact::add);
    parts
}
