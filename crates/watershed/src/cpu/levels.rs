//! Water stands at a source's level in some basins and spills over the passes. A basin's level is
//! the lowest at which any reaches it.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use gpuvision_regions::cpu::{CHUNK, par_filled, par_map, ranges};
use rayon::slice::ParallelSliceMut;

use super::basins::{Basins, Merge};
use super::keys::Key;
use crate::keys::Encoding;
use crate::steps::Sources;

const DRY: u64 = u64::BACKGROUND;

pub(super) fn levels<K: Key>(
    keys: &[K],
    encoding: Encoding,
    basins: &Basins,
    sources: Sources<Vec<u32>>,
) -> Vec<K> {
    let mut levels = match sources {
        Sources::Markers(markers) => pour_at_markers(keys, basins, markers),
        Sources::AboveFloors(depth) => {
            basins.floors.iter().map(|&floor| encoding.raised(floor, depth)).collect()
        }
        Sources::Deepest(count) => pour_at_deepest(basins, encoding, count as usize),
    };
    levels[0] = DRY;
    for &Merge { younger, elder, pass } in &basins.merges {
        levels[elder] = levels[elder].min(levels[younger].max(pass));
    }
    for &Merge { younger, elder, pass } in basins.merges.iter().rev() {
        levels[younger] = levels[younger].min(levels[elder].max(pass));
    }
    par_filled(keys.len(), &|voxels, raised| {
        let voxels = keys[voxels.clone()].iter().zip(&basins.of_voxel[voxels]);
        for (raised, (&key, &basin)) in raised.iter_mut().zip(voxels) {
            *raised = key.max(K::narrowed(levels[basin as usize]));
        }
    })
}

fn pour_at_markers<K: Key>(keys: &[K], basins: &Basins, markers: &[u32]) -> Vec<u64> {
    let levels: Vec<AtomicU64> = basins.floors.iter().map(|_| DRY.into()).collect();
    par_map(ranges(keys.len(), CHUNK), |voxels| {
        for (voxel, _) in voxels.clone().zip(&markers[voxels]).filter(|&(_, &marker)| marker != 0) {
            let (level, key) = (&levels[basins.of_voxel[voxel] as usize], keys[voxel].into());
            if key < level.load(Relaxed) {
                level.fetch_min(key, Relaxed);
            }
        }
    });
    levels.into_iter().map(AtomicU64::into_inner).collect()
}

fn pour_at_deepest(basins: &Basins, encoding: Encoding, wanted: usize) -> Vec<u64> {
    let depth = |merge: &Merge| encoding.depth_between(basins.floors[merge.younger], merge.pass);
    let mut ranked: Vec<_> =
        basins.merges.iter().map(|merge| (Reverse(depth(merge)), merge.younger)).collect();
    ranked.par_sort_unstable();

    // A basin that never meets an elder is the lowest of its piece of foreground, and always kept.
    let without_elder = basins.floors.len() - 1 - basins.merges.len();
    let with_depth = ranked.partition_point(|&(Reverse(depth), _)| depth > 0);
    let mut levels = basins.floors.clone();
    ranked[wanted.saturating_sub(without_elder).min(with_depth)..]
        .iter()
        .for_each(|&(_, basin)| levels[basin] = DRY);
    levels
}
