//! The order along a Hilbert curve, in which any stretch of points is compact.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;
use rayon::prelude::*;

use crate::geometry::Bounds;

/// The bits of each coordinate in one key.
pub(crate) const BITS: u32 = 21;

/// `Curve` in `kernels/lloyd/order.cu`: a cube around the solid, with room for sites outside it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Curve {
    corner: DVec3,
    steps_per_unit: f64,
}

impl Curve {
    pub(crate) fn around(bounds: &Bounds) -> Self {
        Self {
            corner: bounds.low - bounds.size(),
            steps_per_unit: (1_u64 << (2 * BITS)) as f64 / (4.0 * bounds.size()),
        }
    }

    /// The place of the point's cell on the curve; with `fine`, its place inside that cell.
    /// After Skilling, Programming the Hilbert curve (2004).
    fn key(&self, point: DVec3, fine: bool) -> u64 {
        let steps = ((point - self.corner) * self.steps_per_unit)
            .to_array()
            .map(|steps| (steps as u64).min((1 << (2 * BITS)) - 1));
        let mut axes = steps.map(|steps| (if fine { steps } else { steps >> BITS }) as u32);
        let mut gray = 0;
        for bit in (0..BITS).rev() {
            let below = (1 << bit) - 1;
            for axis in 0..3 {
                let is_set = axes[axis] >> bit & 1;
                gray = gray << 1 | u64::from(is_set);
                // Reflect the first axis below this bit, or swap it with this one.
                let swapped = (axes[0] ^ axes[axis]) & below & is_set.wrapping_sub(1);
                axes[0] ^= swapped | (below & is_set.wrapping_neg());
                axes[axis] ^= swapped;
            }
        }
        [1, 2, 4, 8, 16, 32].into_iter().fold(gray, |key, shift| key ^ key >> shift)
    }

    /// The indices of `count` points in their order on the curve; equal points in their own.
    pub(crate) fn order(&self, count: usize, point: impl Fn(usize) -> DVec3 + Sync) -> Vec<u32> {
        let keyed = |index: u32, fine| (self.key(point(index as usize), fine), index);
        let mut order: Vec<(u64, u32)> =
            (0..count as u32).into_par_iter().map(|index| keyed(index, false)).collect();
        order.par_sort_unstable();
        for cluster in order.chunk_by_mut(|a, b| a.0 == b.0).filter(|cluster| cluster.len() > 1) {
            cluster.iter_mut().for_each(|entry| *entry = keyed(entry.1, true));
            cluster.sort_unstable();
        }
        order.into_iter().map(|(_, index)| index).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_point_of_a_grid_is_followed_by_a_neighbour() {
        let point = |index: usize| {
            DVec3::new((index % 8) as f64, (index / 8 % 8) as f64, (index / 64) as f64)
        };
        let curve = Curve::around(&Bounds { low: DVec3::ZERO, high: DVec3::splat(8.0) });
        let order = curve.order(512, |index| point(index) + 0.5);
        assert!(
            order
                .windows(2)
                .all(|pair| point(pair[0] as usize).distance(point(pair[1] as usize)) == 1.0)
        );
    }
}
