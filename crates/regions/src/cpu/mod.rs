//! The work on the CPU.

mod components;
mod distance;
mod names;
mod rows;
mod runs;
mod stored;
mod sums;
mod tasks;
mod union_find;

pub use components::{Components, Strip};
pub use distance::squared_distances;
pub use names::number;
pub use runs::{Key, Run, RunRows};
pub use stored::{Stored, stored};
pub use sums::{brightness, shapes, tally};
pub use tasks::{CHUNK, par_chunks, par_filled, par_map, ranges};
pub use union_find::UnionFind;
