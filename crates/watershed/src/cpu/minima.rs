//! A voxel with no lower neighbour is flat. A regional minimum is a piece of flat voxels that does
//! not leak into an equal voxel which has one.

use gpuvision_regions::cpu::{Components, Run};
use rayon::prelude::*;

use super::keys::Key;
use super::rows::Lowest;
use gpuvision_regions::Regions;
use gpuvision_regions::lattice::Lattice;

pub(super) fn minima<K: Key>(lattice: Lattice, keys: &[K]) -> Regions<Vec<u32>> {
    let mut flat = vec![false; keys.len()];
    lattice.par_rows(&mut flat).for_each_init(Lowest::default, |lowest, (row, flat)| {
        for ((flat, &key), (lowest, _)) in
            flat.iter_mut().zip(&keys[lattice.row(row)]).zip(lowest.around(lattice, keys, row))
        {
            *flat = (key != K::BACKGROUND) & (lowest >= key);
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
