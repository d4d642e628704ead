//! The built program, end to end.

mod atoms;
mod drivers;
mod evolve;
mod faults;
mod frames;
mod geometry;
mod hough;
mod lanecc;
mod live;
mod lloyd;
mod objects;
mod parts;
mod pipelines;
mod recipes;
mod released;
mod round_trips;
mod sandbox;
mod surfaces;
mod watershed;
mod zarr;
