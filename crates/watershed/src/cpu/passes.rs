//! The passes between regions that touch.

use super::keys::Key;
use gpuvision_regions::cpu::{par_map, ranges};
use gpuvision_regions::lattice::{EARLIER, Lattice};

/// Recent pairs of regions are remembered in this many slots, which removes most repeats.
const SLOT_BITS: u32 = 13;
/// Large, since each has slots of its own.
const TASK_VOXELS: usize = 1 << 19;

/// Where two regions touch, and the higher of the two voxels' keys there. Sorts by height first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pass<K> {
    pub(super) height: K,
    /// The lower number first.
    pub(super) regions: [u32; 2],
}

/// The lowest pass of each pair of regions, among some higher ones. Region 0 is the background.
pub(super) fn passes<K: Key>(lattice: Lattice, keys: &[K], regions: &[u32]) -> Vec<Pass<K>> {
    let gather_row = |mut gathered: Gathered<K>, row| {
        for (_, columns, neighbours) in lattice.shifted_rows(row, EARLIER) {
            let own = lattice.row(row).start + columns.start;
            let (here, there) = (&regions[own..][..columns.len()], &regions[neighbours.clone()]);
            for (x, (&a, &b)) in here.iter().zip(there).enumerate() {
                if a != b && a != 0 && b != 0 {
                    gathered.add(Pass {
                        height: keys[own + x].max(keys[neighbours.start + x]),
                        regions: [a.min(b), a.max(b)],
                    });
                }
            }
        }
        gathered
    };
    let tasks = ranges(lattice.rows(), TASK_VOXELS.div_ceil(lattice.width as usize));
    let gathered = par_map(tasks, |rows| {
        let Gathered { recent, evicted } = rows.fold(Gathered::new(), gather_row);
        evicted.into_iter().chain(recent).filter(Pass::is_real).collect::<Vec<_>>()
    });
    gathered.concat()
}

impl<K> Pass<K> {
    fn is_real(&self) -> bool {
        self.regions[0] != 0
    }
}

struct Gathered<K> {
    recent: Vec<Pass<K>>,
    evicted: Vec<Pass<K>>,
}

impl<K: Key> Gathered<K> {
    fn new() -> Self {
        Self { recent: vec![Pass::default(); 1 << SLOT_BITS], evicted: Vec::new() }
    }

    #[inline]
    fn add(&mut self, pass: Pass<K>) {
        let hash =
            pass.regions[0].wrapping_mul(0x9e37_79b9) ^ pass.regions[1].wrapping_mul(0x85eb_ca6b);
        let slot = &mut self.recent[(hash >> (32 - SLOT_BITS)) as usize];
        if slot.regions == pass.regions {
            slot.height = slot.height.min(pass.height);
        } else {
            self.evicted.push(std::mem::replace(slot, pass));
        }
    }
}
