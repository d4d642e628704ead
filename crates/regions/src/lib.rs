//! What several algorithms need of a voxel grid: its lattice, connected components, distances to the
//! background, and sums over regions. [`cpu`] and [`gpu`] give the same results.
//!
//! Arrays of voxels are in raster order, and must have their lattice's shape.

mod brightness;
pub mod cpu;
pub mod gpu;
mod labels;
pub mod lattice;
mod moments;
mod neighbours;
mod shape;
pub mod values;

pub use brightness::{Brightness, Span, Totals};
pub use labels::{Counts, Numbered, Regions, not_a_label};
pub use lattice::{Axis, Connectivity, Lattice};
pub use moments::Moments;
pub use neighbours::Neighbours;
pub use shape::{Frame, Shape};
pub use values::Scale;
