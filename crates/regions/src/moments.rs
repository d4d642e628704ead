//! The sums of a region's positions, wide enough for a volume of any size.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

/// The two axes of each product: xx, yy, zz, xy, yz and zx.
const FACTORS: [[usize; 2]; 6] = [[0, 0], [1, 1], [2, 2], [0, 1], [1, 2], [2, 0]];

/// Positions are voxel indices `[x, y, z]`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Moments {
    pub(crate) voxels: i128,
    pub(crate) positions: [i128; 3],
    pub(crate) products: [i128; 6],
}

impl Moments {
    /// Those of the same voxels, this much farther along each axis.
    pub fn moved(self, by: [u32; 3]) -> Self {
        let (Self { voxels, positions, products }, by) = (self, by.map(i128::from));
        let product = |i: usize| {
            let [a, b] = FACTORS[i];
            products[i] + by[a] * positions[b] + by[b] * positions[a] + by[a] * by[b] * voxels
        };
        let position = |axis: usize| positions[axis] + by[axis] * voxels;
        Self { voxels, positions: from_fn(position), products: from_fn(product) }
    }

    /// Adds other voxels.
    pub fn add(&mut self, other: &Self) {
        self.voxels += other.voxels;
        self.positions = from_fn(|axis| self.positions[axis] + other.positions[axis]);
        self.products = from_fn(|i| self.products[i] + other.products[i]);
    }

    /// The number of voxels.
    pub fn voxels(&self) -> u64 {
        self.voxels as u64
    }

    /// The mean of their positions.
    pub fn centroid(&self) -> [f64; 3] {
        self.positions.map(|sum| sum as f64 / self.voxels as f64)
    }

    /// The covariance of their positions, which is taken in integers: floats would cancel far from
    /// the origin. The difference fits even where its two terms do not.
    pub fn covariance(&self) -> [[f64; 3]; 3] {
        let [xx, yy, zz, xy, yz, zx] = from_fn(|i| {
            let [a, b] = FACTORS[i].map(|axis| self.positions[axis]);
            let central =
                self.voxels.wrapping_mul(self.products[i]).wrapping_sub(a.wrapping_mul(b));
            central as f64 / (self.voxels() as f64).powi(2)
        });
        [[xx, xy, zx], [xy, yy, yz], [zx, yz, zz]]
    }
}
