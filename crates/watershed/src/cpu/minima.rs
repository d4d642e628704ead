//! A voxel with no lower neighbour is flat. A regional minimum is a piece of flat voxels that does
//! not leak into an equal voxel which has one.

use gpuvision_regions::cpu::{Components, Run, par_map};

use super::keys::Key;
use super::rows::Lowest;
use gpuvision_regions::Regions;
use gpuvision_regions::lattice::Lattice;

pub(super) fn minima<K: Key>(lattice: Lattice, keys: &[K]) -> Regions<Vec<u32>> {
    let mut flat = vec![false; keys.len()];
    par_map(lattice.tasks(&mut flat), |rows| {
        let mut lowest = Lowest::default();
        for (row, flat) in rows {
            let around = keys[lattice.row(row)].iter().zip(lowest.around(lattice, keys, row));
            for (flat, (&key, (lowest, _))) in flat.iter_mut().zip(around) {
                *flat = (key != K::BACKGROUND) & (lowest >= key);
            }
        }
    });

    let leaks = |row, [start, end]: Run| {
        let key = keys[lattice.row(row).start + start as usize];
        lattice.shifted_rows(row, !0).any(|(_, columns, neighbours)| {
            let across = |x: u32| {
                neighbours.start + (x as usize).clamp(columns.start, columns.end) - columns.start
            };
            let beside = across(start)..across(end);
            keys[beside.clone()]
                .iter()
                .zip(&flat[beside])
                .fold(false, |any, (&other, &flat)| any | ((other == key) & !flat))
        })
    };
    let mut flats = Components::of(lattice, &flat, |&flat| flat);
    flats.retain_sealed(leaks);
    Regions { labels: flats.labels(), count: flats.count() }
}
