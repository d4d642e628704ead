//! Reads and writes images, volumes, films, meshes, surfaces, points, atoms, polygons, lines and
//! tables.
//!
//! Readers take a path, where `-` is standard input, and return samples in their stored type. Their
//! errors give the cause but leave it to the caller to name that path. Writers take any
//! [`Write`](std::io::Write), which should be buffered.
//!
//! ```
//! use gpuvision_formats::{labels, read_picture, volume::Geometry};
//!
//! let file = tempfile::NamedTempFile::new()?;
//! let regions = ndarray::array![[[1, 1], [2, 300]]];
//! labels::write(&file, labels::Format::Png, regions.view(), &Geometry::flat())?;
//! assert_eq!(read_picture(file.path())?.samples.dim(), (2, 2, 1));
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

pub mod atoms;
pub mod homography;
pub mod image;
pub mod labels;
pub mod lines;
pub mod list;
pub mod mesh;
pub mod numbers;
pub mod points;
pub mod polygons;
pub mod surface;
pub mod table;
pub mod volume;

mod array;
mod blocks;
mod content;
mod error;
mod film;
mod folder;
mod gzip;
mod input;
mod model;
mod nifti;
mod npy;
mod nrrd;
mod ply;
mod raster;
mod scanner;
mod source;
mod stream;
mod text;
mod tiff;
mod vtu;
mod wide_file;
mod window;
mod zarr;

pub use content::read_picture;
pub use error::{Error, Result};
pub use film::Film;
pub use folder::is_slice_name;
pub use input::{Input, Mask, companions, read_volume};
pub use model::{Purpose, Request};
pub use text::read_text;
pub use zarr::is_zarr;
