//! The built program, end to end.

mod evolve;
mod hough;
mod lanecc;
mod lloyd;
mod pipelines;
mod sandbox;
mod watershed;
