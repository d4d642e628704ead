//! The built program, end to end.

mod evolve;
mod faults;
mod hough;
mod lanecc;
mod lloyd;
mod pipelines;
mod recipes;
mod sandbox;
mod watershed;
