//! How often the lines of each direction enter a region.

use std::ops::Range;

use gpuvision_regions::cpu::tally;
use gpuvision_regions::lattice::step;
use gpuvision_regions::{Lattice, Regions};

use crate::surface::{Entries, LINES};

pub(super) fn entries(lattice: Lattice, regions: &Regions<Vec<u32>>) -> Vec<Entries> {
    let [width, height] = [lattice.width, lattice.height].map(|side| side as isize);
    let add = |entries: &mut Entries, label, [x, y, z]: [u32; 3], run: Range<usize>| {
        for line in 0..LINES {
            let [dx, dy, dz] = step(line as u32);
            let (first, y, z) = (x as isize + dx, y as isize + dy, z as isize + dz);
            let mut inside = 0;
            if (0..height).contains(&y) && z >= 0 {
                let start = (z * height + y) * width;
                let [from, to] = [first, first + run.len() as isize]
                    .map(|x| (start + x.clamp(0, width)) as usize);
                inside =
                    regions.labels[from..to].iter().map(|&other| u32::from(other == label)).sum();
            }
            entries.0[line] += run.len() as u32 - inside;
        }
    };
    tally(lattice, regions, &add, |all, more| {
        all.0.iter_mut().zip(more.0).for_each(|(all, more)| *all += more)
    })
}
