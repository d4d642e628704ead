//! The basins into which the voxels descend, and Kruskal's algorithm on the passes between them.

use gpuvision_regions::Lattice;
use gpuvision_regions::cpu::{UnionFind, par_map};
use rayon::slice::ParallelSliceMut;

use super::descent::{Landmarks, descend};
use super::keys::Key;
use super::passes::Pass;
use super::roots::{Shared, climb_to_roots};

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
    let (mut of_voxel, landmarks) = descend(lattice, keys);
    climb_to_roots(&mut of_voxel);
    number_by_floors(Shared::new(&mut of_voxel), &landmarks);

    let floor_voxels = landmarks.iter().flat_map(|task| &task.floors);
    let floors: Vec<u64> =
        [0].into_iter().chain(floor_voxels.map(|&voxel| keys[voxel as usize].into())).collect();
    let passes = par_map(landmarks, |task| {
        let passes = task.saddles.iter().map(|saddle| {
            let [a, b] = saddle.map(|voxel| of_voxel[voxel as usize]);
            Pass { height: keys[saddle[0] as usize].into(), regions: [a.min(b), a.max(b)] }
        });
        passes.filter(|pass| pass.regions[0] != pass.regions[1]).collect::<Vec<_>>()
    });
    Basins { merges: merges(passes.concat(), &floors), of_voxel, floors }
}

/// Replaces each voxel's root by the number of that floor. The other roots are the background.
fn number_by_floors(roots: Shared, landmarks: &[Landmarks]) {
    let floors = landmarks.iter().flat_map(|task| &task.floors);
    floors.zip(1..).for_each(|(&floor, number)| roots.set(floor, number));
    par_map(landmarks, |task| {
        let mut start = task.voxels.start;
        for &end in task.floors.iter().chain([&task.voxels.end]) {
            for voxel in start..end {
                let root = roots.get(voxel);
                roots.set(voxel, if root == voxel { 0 } else { roots.get(root) });
            }
            start = end.saturating_add(1);
        }
    });
}

fn merges(mut passes: Vec<Pass<u64>>, floors: &[u64]) -> Vec<Merge> {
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
        Some(Merge { elder: pair[0], younger: pair[1], pass: pass.height })
    });
    merged.collect()
}
