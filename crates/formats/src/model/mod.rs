//! What the readers of pictures and volumes return and are asked for. It knows of no reader.

mod forms;
mod geometry;
mod image;
mod part;
mod request;
mod space;
mod volume;

pub(crate) mod affine;
pub(crate) mod unit;

pub(crate) use forms::Forms;
pub use geometry::Geometry;
pub(crate) use geometry::Placement;
pub(crate) use gpuvision_samples::Axis;
pub use image::Image;
pub(crate) use image::colour_of;
pub(crate) use part::Part;
pub use part::Roi;
pub(crate) use request::check_picture;
pub use request::{Purpose, Request, Selection};
pub(crate) use space::Space;
pub(crate) use volume::Unmixed;
pub use volume::{Scale, Volume};
