//! Draws plain data as pictures for a person to judge. A picture is RGB, indexed `(y, x, channel)`.

pub mod circles;
pub mod labels;
pub mod pen;
pub mod slices;
mod window;
