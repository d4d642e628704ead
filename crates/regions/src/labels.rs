//! Arrays of labels.

use gpuvision_cuda::{Result, View};
use gpuvision_samples::with_samples;

use crate::Lattice;

/// Labels from 1 to `count`, some of which may have no voxel, and 0.
pub struct Regions<Labels> {
    /// Each voxel's.
    pub labels: Labels,
    /// None is higher.
    pub count: u32,
}

/// Given labels, numbered without gaps so that a table can have an entry for each.
pub enum Numbered<Labels> {
    /// Each voxel's number, and the label of each number: 0, then those that occur, rising.
    Labels(Regions<Labels>, Labels),
    /// This voxel is the first whose sample is no label.
    Invalid(u32),
}

/// What is wrong with such a voxel, in words that read on from a plural.
pub fn not_a_label(view: &View, lattice: Lattice, voxel: u32) -> Result<String> {
    let position = lattice.position(voxel).map(|at| at as usize);
    let one = view.part([2, 1, 0].map(|axis| position[axis]..position[axis] + 1));
    let value = with_samples!(CowSamples: one.to_host()?, one => one[[0; 3]].to_string());
    Ok(format!("are whole numbers from 0 to {}, and one is {value}", u32::MAX))
}

/// What a set of voxels holds. `Counts` in `kernels/regions/labels.cu`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Counts {
    /// Those that have not been dropped.
    pub components: u32,
    /// All its members.
    pub voxels: u32,
}
