//! Lines of 0 between the regions, which erase none of them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::clean::census;
use super::keys::Key;
use gpuvision_regions::Regions;
use gpuvision_regions::cpu::{CHUNK, par_map, ranges};
use gpuvision_regions::lattice::{Lattice, each};

const NO_ANCHOR: u64 = u64::MAX;

fn neighbours(lattice: Lattice, offsets: &[u32; 27], voxel: usize) -> impl Iterator<Item = usize> {
    each(lattice.directions(voxel as u32))
        .map(move |direction| (voxel as u32).wrapping_add(offsets[direction as usize]) as usize)
}

pub(super) fn anchors<K: Key>(
    lattice: Lattice,
    levels: &[K],
    markers: &Regions<Vec<u32>>,
) -> Vec<u64> {
    let anchors: Vec<AtomicU64> = (0..=markers.count).map(|_| NO_ANCHOR.into()).collect();
    let (offsets, markers) = (lattice.offsets(), &markers.labels);
    let offer = |voxel: usize| {
        let marker = markers[voxel];
        let anchor = &anchors[marker as usize];
        if marker != 0 && levels[voxel] != K::BACKGROUND && (voxel as u64) < anchor.load(Relaxed) {
            let touches_another = neighbours(lattice, &offsets, voxel)
                .any(|neighbour| ![0, marker].contains(&markers[neighbour]));
            anchor.fetch_min(u64::from(touches_another) << 32 | voxel as u64, Relaxed);
        }
    };
    par_map(ranges(markers.len(), CHUNK), |voxels| voxels.for_each(offer));
    anchors.into_iter().map(AtomicU64::into_inner).collect()
}

pub(super) fn lines(
    lattice: Lattice,
    regions: &Regions<Vec<u32>>,
    anchors: &[u64],
) -> Regions<Vec<u32>> {
    let mut parted = Regions { labels: draw(lattice, &regions.labels), count: regions.count };
    let mut sizes: Vec<u32> = census(lattice, &parted).into_iter().map(|(size, _)| size).collect();
    let anchor = |label: u32| anchors[label as usize] as u32 as usize;
    // A region that was merged or dropped no longer has its anchor.
    let is_erased = |&label: &u32| {
        sizes[label as usize] == 0 && regions.labels.get(anchor(label)) == Some(&label)
    };

    let mut erased: Vec<u32> = (1..=regions.count).filter(is_erased).collect();
    let (offsets, mut done) = (lattice.offsets(), 0);
    while let Some(&label) = erased.get(done) {
        for neighbour in neighbours(lattice, &offsets, anchor(label)) {
            let other = std::mem::take(&mut parted.labels[neighbour]);
            if other != 0 {
                sizes[other as usize] -= 1;
                erased.extend((sizes[other as usize] == 0).then_some(other));
            }
        }
        done += 1;
    }
    erased.into_iter().for_each(|label| parted.labels[anchor(label)] = label);
    parted
}

fn draw(lattice: Lattice, labels: &[u32]) -> Vec<u32> {
    let draw_row = |(row, parted): (usize, &mut [u32])| {
        let own = &labels[lattice.row(row)];
        parted.copy_from_slice(own);
        for (_, columns, neighbours) in lattice.shifted_rows(row, !0) {
            for ((parted, own), other) in
                parted[columns.clone()].iter_mut().zip(&own[columns]).zip(&labels[neighbours])
            {
                *parted = if other > own { 0 } else { *parted };
            }
        }
    };
    let mut parted = vec![0; labels.len()];
    par_map(lattice.tasks(&mut parted), |rows| rows.for_each(draw_row));
    parted
}
