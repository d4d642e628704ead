//! The exact sums of a region's voxels, and the measurements that follow from them.

use std::f64::consts::PI;

use bytemuck::{Pod, Zeroable};
use gpuvision_interface::{Mistake, is_length, require};

use crate::{Lattice, Moments};

/// `Shape` in `kernels/regions/shape.cuh`. All zero is the empty region: the lower bounds are
/// inverted. Positions are voxel indices `[x, y, z]`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Shape {
    positions: [u64; 3],
    /// The sums of xx, yy, zz, xy, yz and zx take 96 bits in a very long volume.
    products_low: [u64; 6],
    products_high: [u32; 6],
    not_lower: [u32; 3],
    upper: [u32; 3],
    voxels: u32,
    not_first: u32,
}

impl Shape {
    /// Adds the `length` voxels from this one along x.
    #[inline]
    pub(crate) fn add_run(&mut self, voxel: u32, start: [u32; 3], length: u32) {
        let (n, [x, y, z]) = (u64::from(length), start.map(u64::from));
        let (steps, wide) = (n * (n - 1) / 2, |a: u64, b: u64| u128::from(a) * u128::from(b));
        let positions @ [xs, ys, zs] = [n * x + steps, n * y, n * z];
        // Dividing a u128 is slow, and only a run of millions of voxels needs it.
        let squares = steps.checked_mul(2 * n - 1);
        let squares = squares.map_or_else(|| wide(steps, 2 * n - 1) / 3, |all| (all / 3).into());
        let xx = wide(x, xs) + wide(x, steps) + squares;
        let products = [xx, wide(ys, y), wide(zs, z), wide(xs, y), wide(ys, z), wide(xs, z)];
        self.add(&Self {
            positions,
            products_low: products.map(|sum| sum as u64),
            products_high: products.map(|sum| (sum >> 64) as u32),
            not_lower: start.map(|at| !at),
            upper: [start[0] + (length - 1), start[1], start[2]],
            voxels: length,
            not_first: !voxel,
        });
    }

    #[inline]
    pub(crate) fn add(&mut self, other: &Self) {
        for axis in 0..3 {
            self.positions[axis] += other.positions[axis];
            self.not_lower[axis] = self.not_lower[axis].max(other.not_lower[axis]);
            self.upper[axis] = self.upper[axis].max(other.upper[axis]);
        }
        for i in 0..6 {
            let sum = self.product(i) + other.product(i);
            (self.products_low[i], self.products_high[i]) = (sum as u64, (sum >> 64) as u32);
        }
        self.voxels += other.voxels;
        self.not_first = self.not_first.max(other.not_first);
    }

    #[inline]
    fn product(&self, i: usize) -> u128 {
        u128::from(self.products_high[i]) << 64 | u128::from(self.products_low[i])
    }

    /// The number of its voxels.
    pub fn voxels(&self) -> u32 {
        self.voxels
    }

    /// The index of the first of them.
    pub fn first_voxel(&self) -> u32 {
        !self.not_first
    }

    /// The mean of their positions.
    pub fn centroid(&self) -> [f64; 3] {
        self.positions.map(|sum| sum as f64 / f64::from(self.voxels))
    }

    /// The lowest corner of the box around them.
    pub fn lower(&self) -> [u32; 3] {
        self.not_lower.map(|bound| !bound)
    }

    /// The highest corner of that box, inclusive.
    pub fn upper(&self) -> [u32; 3] {
        self.upper
    }

    /// The sums of their positions and of the products of those.
    pub fn moments(&self) -> Moments {
        Moments {
            voxels: self.voxels.into(),
            positions: self.positions.map(i128::from),
            products: std::array::from_fn(|i| self.product(i) as i128),
        }
    }
}

/// The grid in which shapes lie, with its lengths.
#[derive(Clone, Copy)]
pub struct Frame {
    /// Its voxels.
    pub lattice: Lattice,
    /// A voxel's size along x, y and z.
    pub spacing: [f64; 3],
}

impl Frame {
    /// Refuses the size of a voxel, unless each step is a length.
    pub fn check_spacing(steps: &[f64]) -> Result<(), Mistake> {
        let are_positive = steps.iter().all(|&step| is_length(step) && step > 0.0);
        require(are_positive, "each step of `spacing` must be more than 0")
    }

    /// A position in the frame that the rows of an affine map lead to.
    pub fn in_world(to_world: [[f64; 4]; 3], [x, y, z]: [f64; 3]) -> [f64; 3] {
        to_world.map(|[a, b, c, origin]| a * x + b * y + c * z + origin)
    }

    /// The volume of a voxel; in a picture, its area.
    pub fn voxel(&self) -> f64 {
        self.spacing[..self.lattice.dimensions()].iter().product()
    }

    /// The volume of so many voxels; in a picture, their area.
    pub fn volume(&self, voxels: u64) -> f64 {
        voxels as f64 * self.voxel()
    }

    /// The diameter of the ball or disc of their size.
    pub fn diameter(&self, voxels: u64) -> f64 {
        let ratio = self.volume(voxels) / PI;
        if self.lattice.depth == 1 { (4.0 * ratio).sqrt() } else { (6.0 * ratio).cbrt() }
    }

    /// Whether the box between two voxels reaches a face of the volume.
    pub fn touches_border(&self, lower: [u32; 3], upper: [u32; 3]) -> bool {
        let size = [self.lattice.width, self.lattice.height, self.lattice.depth];
        (0..self.lattice.dimensions()).any(|axis| lower[axis] == 0 || upper[axis] == size[axis] - 1)
    }
}
