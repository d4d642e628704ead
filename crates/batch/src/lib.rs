//! Many inputs in one process.
//!
//! A [`Pattern`] names each input's outputs, [`Claims`] refuses those that would collide before any
//! work is done, [`in_order`] overlaps the inputs' work and hands on their results in order, and a
//! [`Sink`] or a [`FolderSink`] gives an output its name only when it is whole.
//!
//! ```
//! use std::path::Path;
//!
//! let pattern = gpuvision_batch::Pattern::from(Path::new("out/{dir}/{stem}.csv"));
//! assert_eq!(pattern.of(Path::new("scans/a.nii.gz")), Path::new("out/scans/a.csv"));
//! ```

mod claims;
mod folder;
mod item;
mod order;
mod paths;
mod pattern;
mod sink;
mod unfinished;

pub use claims::{Claims, Conflict};
pub use folder::FolderSink;
pub use item::Item;
pub use order::{Queued, in_order};
pub use paths::{is_dash, is_stream};
pub use pattern::Pattern;
pub use sink::Sink;
pub use unfinished::discard_unfinished;
