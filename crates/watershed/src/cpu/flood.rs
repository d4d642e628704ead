//! The flood, which docs/watershed.md defines: one pass links most voxels to their parents, the
//! search of the plateaus and the ties link the rest, and then each takes the label at its root.

use std::hint::select_unpredictable;

use gpuvision_regions::Lattice;
use gpuvision_regions::cpu::par_map;

use super::keys::Key;
use super::roots::{Shared, climb_to_roots, look_up};
use super::rows::Lowest;
use super::state::{Flood, MARKER, Pending, SHORE, UNKNOWN};
use super::{plateaus, ties};

pub(super) fn flood<K: Key>(lattice: Lattice, keys: &[K], mut markers: Vec<u32>) -> Vec<u32> {
    let (mut steps, mut links) = (vec![0; keys.len()], vec![0; keys.len()]);
    let tied = survey(lattice, keys, [&mut markers, &mut steps, &mut links]);
    let edges = plateaus::find_edges(lattice, keys, &steps);
    let flood = Flood {
        lattice,
        offsets: lattice.offsets(),
        keys,
        steps: Shared::new(&mut steps),
        links: Shared::new(&mut links),
    };
    let mut waiting = plateaus::cross(&flood, edges);
    waiting.extend(par_map(tied, |tied| ties::settle_at_once(&flood, tied)));
    ties::settle_in_order(&flood, waiting);
    drop(steps);
    climb_to_roots(&mut links);
    look_up(&mut links, &markers);
    links
}

/// Clears the markers in the background, gives the steps of all voxels but the plateaus', and links
/// those that have one lowest neighbour below them. Returns those that have several.
fn survey<K: Key>(lattice: Lattice, keys: &[K], arrays: [&mut [u32]; 3]) -> Vec<Vec<Pending>> {
    let (offsets, width) = (lattice.offsets(), lattice.width as usize);
    let [markers, steps, links] = arrays.map(|array| lattice.tasks(array));
    par_map(markers.zip(steps).zip(links), |((markers, steps), links)| {
        let (mut lowest, mut tied) = (Lowest::default(), Vec::new());
        let mut in_row = vec![Pending::default(); width];
        for (((row, markers), (_, steps)), (_, links)) in markers.zip(steps).zip(links) {
            let (own, mut count) = (&keys[lattice.row(row)], 0);
            for (x, (lowest, directions)) in lowest.around(lattice, keys, row).enumerate() {
                let (voxel, key) = ((row * width + x) as u32, own[x]);
                if key == K::BACKGROUND || markers[x] != 0 {
                    markers[x] = if key == K::BACKGROUND { 0 } else { markers[x] };
                    (steps[x], links[x]) = (MARKER, voxel);
                    continue;
                }
                // Plateaus and ties come and go too often along a row for a branch.
                let (is_shore, is_tied) =
                    (lowest < key, directions & directions.wrapping_sub(1) != 0);
                let first = (directions | 1 << 26).trailing_zeros();
                let parent = voxel.wrapping_add(offsets[first as usize]);
                steps[x] = select_unpredictable(is_shore, SHORE, UNKNOWN);
                links[x] = select_unpredictable(is_shore & !is_tied, parent, UNKNOWN);
                in_row[count] = Pending { voxel, directions };
                count += usize::from(is_shore & is_tied);
            }
            tied.extend(&in_row[..count]);
        }
        tied
    })
}
