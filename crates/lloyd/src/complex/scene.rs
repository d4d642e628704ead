//! What every cell is made from.

use glam::DVec3;

use super::skin::Skin;
use crate::Solid;
use crate::cpu::{Name, Sites};

pub(super) struct Scene<'a> {
    pub(super) solid: &'a Solid,
    pub(super) skin: &'a Skin,
    pub(super) sites: &'a Sites,
    /// As they were given, in the order of the input.
    pub(super) positions: &'a [DVec3],
    /// By rank, how many periods each is from where the tree has it, if there are any.
    pub(super) periods: Vec<DVec3>,
    /// A power of two that makes the solid's size about 1.
    pub(super) scale: f64,
}

impl<'a> Scene<'a> {
    pub(super) fn new(
        solid: &'a Solid,
        skin: &'a Skin,
        sites: &'a Sites,
        positions: &'a [DVec3],
    ) -> Self {
        let repeating = if solid.periodic().is_some() { &sites.tree.items[..] } else { &[] };
        let periods =
            repeating.iter().map(|it| sites.enclosure.periods(positions[it.index as usize]));
        let scale = 2_f64.powi(-solid.bounds.size().log2().round() as i32);
        Self { solid, skin, sites, positions, periods: periods.collect(), scale }
    }

    pub(super) fn position(&self, rank: u32) -> DVec3 {
        self.positions[self.sites.tree.items[rank as usize].index as usize]
    }

    /// The periods from a neighbour, as it was given, to its image beside the given site.
    pub(super) fn shift(&self, rank: u32, neighbor: Name) -> DVec3 {
        let periods = |rank: u32| self.periods.get(rank as usize).copied().unwrap_or_default();
        neighbor.image.steps() + periods(rank) - periods(neighbor.rank)
    }
}

/// Scrambles the bits of a number, as SplitMix64 does.
pub(super) fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}
