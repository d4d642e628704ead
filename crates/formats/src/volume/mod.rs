//! Volumes.

mod geometry;

pub use geometry::Geometry;
