//! Steepest descent on (key, index), which has no plateaus, then Kruskal's algorithm on the basins.

use gpuvision_regions::cpu::UnionFind;
use rayon::prelude::*;

use super::keys::Key;
use super::passes::{Pass, passes};
use super::roots::climb_to_roots;
use super::rows::Lowest;
use gpuvision_regions::lattice::{EARLIER, Lattice};

/// Basins count from 1 in the raster order of their floors; 0 is the background.
pub(crate) struct Basins {
    pub(super) of_voxel: Vec<u32>,
    pub(super) floors: Vec<u64>,
    /// By rising pass.
    pub(super) merges: Vec<Merge>,
}

/// Where rising water first joins a basin to an elder: one with a lower floor, or an equal and
/// earlier one.
pub(super) struct Merge {
    pub(super) younger: usize,
    pub(super) elder: usize,
    pub(super) pass: u64,
}

pub(super) fn basins<K: Key>(lattice: Lattice, keys: &[K]) -> Basins {
    let mut roots = descend(lattice, keys);
    climb_to_roots(&mut roots);

    let is_floor =
        |&voxel: &u32| roots[voxel as usize] == voxel && keys[voxel as usize] != K::BACKGROUND;
    let floor_voxels: Vec<u32> = (0..keys.len() as u32).into_par_iter().filter(is_floor).collect();
    // Only the floors' pages of this table are ever written.
    let mut numbers = vec![0; keys.len()];
    (1..).zip(&floor_voxels).for_each(|(number, &voxel)| numbers[voxel as usize] = number);
    super::roots::look_up(&mut roots, &numbers);
    drop(numbers);

    let floors: Vec<u64> = [0]
        .into_iter()
        .chain(floor_voxels.iter().map(|&voxel| keys[voxel as usize].into()))
        .collect();
    Basins { merges: merges(passes(lattice, keys, &roots), &floors), of_voxel: roots, floors }
}

/// Each voxel's lowest neighbour if that is lower, and else the voxel itself.
fn descend<K: Key>(lattice: Lattice, keys: &[K]) -> Vec<u32> {
    let (offsets, mut parents) = (lattice.offsets(), vec![0; keys.len()]);
    lattice.par_rows(&mut parents).for_each_init(Lowest::default, |lowest, (row, parents)| {
        for ((voxel, parent), (lowest, directions)) in
            lattice.row(row).zip(parents).zip(lowest.around(lattice, keys, row))
        {
            let key = keys[voxel];
            let descends = key != K::BACKGROUND
                && (lowest < key || (lowest == key && directions & EARLIER != 0));
            *parent = (voxel as u32).wrapping_add(if descends {
                offsets[directions.trailing_zeros() as usize]
            } else {
                0
            });
        }
    });
    parents
}

fn merges<K: Key>(mut passes: Vec<Pass<K>>, floors: &[u64]) -> Vec<Merge> {
    passes.par_sort_unstable_by_key(|pass| pass.height);
    let mut lakes = UnionFind::new(floors.len());
    let mut eldest: Vec<u32> = (0..floors.len() as u32).collect();
    let merged = passes.into_iter().filter_map(|pass| {
        let [a, b] = pass.regions.map(|basin| lakes.find(basin));
        if a == b {
            return None;
        }
        let mut pair = [a, b].map(|lake| eldest[lake as usize] as usize);
        pair.sort_by_key(|&basin| (floors[basin], basin));
        lakes.unite(a, b);
        eldest[a.min(b) as usize] = pair[0] as u32;
        Some(Merge { elder: pair[0], younger: pair[1], pass: pass.height.into() })
    });
    merged.collect()
}
