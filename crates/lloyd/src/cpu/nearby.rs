//! The sites around one leaf. Its cells share them, so that few have to search the tree.

use std::ops::Range;

use glam::DVec3;

use super::points::{Points, list_slots};
use super::polyhedron::Name;
use super::sites::Sites;
use crate::geometry::Bounds;
use crate::solid::stop_if;
use crate::tree::FAN;

/// The squared reach, in mean squared distances between the leaf's sites. Most cells are certain
/// within it.
const REACH: f64 = 1.3;

/// With more sites than this in reach, the leaf spans a gap or a cluster lies near.
const MOST_SITES: usize = 4096;

#[derive(Default)]
pub(super) struct Nearby {
    leaf: Option<usize>,
    /// Every site within this squared distance of one of the leaf's is listed.
    pub(super) reach: f64,
    positions: Points,
    names: Vec<Name>,
    /// Of the sites within reach of the centre: places in the list, and with squared distances.
    places: Vec<u32>,
    in_reach: Vec<(f64, u32)>,
    /// Of those in one shell: the top half of the squared distance, and the place.
    in_shell: Vec<u64>,
}

impl Nearby {
    pub(super) fn gather(&mut self, sites: &Sites, leaf: usize) {
        if self.leaf.replace(leaf) == Some(leaf) {
            return;
        }
        let (own, bounds) = (sites.tree.leaf(leaf), sites.tree.levels[0][leaf]);
        let mean = own.iter().map(|site| site.position).sum::<DVec3>() / own.len() as f64;
        let spread: f64 = own.iter().map(|site| site.position.distance_squared(mean)).sum();
        let reach = REACH * 2.0 * spread / own.len() as f64;

        self.names.clear();
        let farthest = reach.sqrt() + bounds.radius();
        let listed =
            sites.enclosure.images_near(bounds.centre(), farthest, 0.0).try_for_each(|image| {
                let bounds = bounds.relative_to(sites.enclosure.offset(image.steps()));
                let is_in_reach = |other: &Bounds| bounds.gap_squared(other) < reach;
                sites.tree.for_each_leaf(is_in_reach, |leaf| {
                    let ranks = (leaf * FAN) as u32..;
                    for (rank, site) in ranks.zip(sites.tree.leaf(leaf)) {
                        self.names.push(Name { rank, image });
                        let is_far = bounds.distance_squared(site.position) >= reach;
                        self.names.truncate(self.names.len() - usize::from(is_far));
                    }
                    stop_if(self.names.len() > MOST_SITES)
                })
            });
        self.reach = listed.continue_value().map_or(0.0, |()| reach);
        self.names.truncate(listed.continue_value().map_or(0, |()| MOST_SITES));

        self.positions.resize(0);
        self.positions.resize(self.names.len());
        for (place, &name) in self.names.iter().enumerate() {
            self.positions.set(place, sites.shifted(sites.named(name).position, name.image));
        }
    }

    /// Measures the distances from one of the leaf's sites.
    pub(super) fn centre_on(&mut self, centre: DVec3) {
        let blocks = self.positions.blocks().iter();
        let masks = blocks.map(|block| block.distance_squared(centre).simd_lt(self.reach));
        self.in_reach.clear();
        self.in_reach.extend(
            list_slots(masks, &mut self.places)
                .iter()
                .map(|&place| (self.positions.get(place as usize).distance_squared(centre), place)),
        );
    }

    /// The sites at these squared distances from the centre. The first shell, of which
    /// most sites cut, comes nearest first.
    #[inline]
    pub(super) fn shell(&mut self, Range { start, end }: Range<f64>) -> impl Iterator<Item = Name> {
        self.in_shell.resize(self.in_reach.len(), 0);
        let (keys, mut count) = (self.in_shell.as_mut_slice(), 0);
        for &(distance, place) in &self.in_reach {
            keys[count] = distance.to_bits() >> 32 << 32 | u64::from(place);
            count += usize::from((start <= distance) & (distance < end));
        }
        if start == 0.0 {
            keys[..count].sort_unstable();
        }
        keys[..count].iter().map(|&key| self.names[key as u32 as usize])
    }
}
