//! Lanes on drawn roads whose lines are known.

mod bends;
mod drawing;
mod extension;
mod formats;
mod linking;
mod polynomials;
mod selection;
mod streets;
mod time;
mod values;
