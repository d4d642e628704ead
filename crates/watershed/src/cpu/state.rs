//! What a flood knows of each voxel while it is under way.

use gpuvision_regions::Lattice;

use super::keys::Key;
use super::roots::Shared;

/// A voxel's step is 0 on a marker or the background, 1 beside a lower voxel, and on a plateau 2
/// more than its neighbours' least.
pub(super) const MARKER: u32 = 0;

pub(super) const SHORE: u32 = 1;

pub(super) const PLATEAU: u32 = 2;

/// A step or a link that has not been found yet.
pub(super) const UNKNOWN: u32 = u32::MAX;

/// The middle direction of each row around a voxel.
pub(super) const MIDDLES: [u32; 9] = [1, 4, 7, 10, 13, 16, 19, 22, 25];

/// Voxels of one step are scattered through memory, so they are fetched this far ahead.
pub(super) const LOOKAHEAD: usize = 6;

pub(super) struct Flood<'a, K> {
    pub(super) lattice: Lattice,
    pub(super) offsets: [u32; 27],
    pub(super) keys: &'a [K],
    pub(super) steps: Shared<'a>,
    /// A marker itself; a shore voxel's parent; for a plateau voxel, the shore or marker voxel in
    /// which its chain of parents leaves the plateau.
    pub(super) links: Shared<'a>,
}

impl<K: Key> Flood<'_, K> {
    #[inline]
    pub(super) fn key(&self, voxel: u32) -> K {
        self.keys[voxel as usize]
    }

    /// Water reaches the voxels in the order of their ranks.
    #[inline]
    pub(super) fn rank(&self, voxel: u32) -> (K, u32) {
        (self.key(voxel), self.steps.get(voxel))
    }

    #[inline]
    pub(super) fn neighbour(&self, voxel: u32, direction: u32) -> u32 {
        voxel.wrapping_add(self.offsets[direction as usize])
    }

    /// Starts to fetch the rows around a voxel.
    #[inline]
    pub(super) fn prefetch(&self, array: Shared, voxel: u32) {
        MIDDLES.iter().for_each(|&middle| array.prefetch(self.neighbour(voxel, middle)));
    }
}

/// A voxel with no link yet, and the directions in which its parent may lie.
#[derive(Clone, Copy, Default)]
pub(super) struct Pending {
    pub(super) voxel: u32,
    pub(super) directions: u32,
}
