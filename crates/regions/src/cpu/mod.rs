//! The work on the CPU.

mod blocks;
mod components;
mod contacts;
mod distance;
mod names;
mod paint;
mod rows;
mod stored;
mod strip;
mod sums;
mod tasks;
mod union_find;

pub use components::Components;
pub use distance::squared_distances;
pub use names::number;
pub use stored::{Stored, stored};
pub use strip::{Flagger, Members, Run, Strip};
pub use sums::{brightness, shapes, tally};
pub use tasks::{CHUNK, par_chunks, par_filled, par_map, ranges};
pub use union_find::UnionFind;
