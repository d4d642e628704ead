//! The work on the CPU.

mod components;
mod distance;
mod names;
mod rows;
mod runs;
mod sums;
mod union_find;

pub use components::{Components, Strip};
pub use distance::squared_distances;
pub use names::number;
pub use runs::{Key, Run, RunRows};
pub use sums::{brightness, shapes, tally};
pub use union_find::UnionFind;
