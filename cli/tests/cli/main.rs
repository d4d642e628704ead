//! The built program, end to end.

mod lanecc;
mod pipelines;
mod sandbox;
