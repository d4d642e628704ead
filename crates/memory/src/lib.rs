//! The machine's memory: how much is left, huge pages, and requests that may fail.

mod allocator;
mod fallible;
mod free;

pub use allocator::{Allocator, keep_freed_frames, prefer_huge_pages, return_freed_pages};
pub use fallible::attempt;
pub use free::free_bytes;

/// What to tell someone whose job does not fit.
pub const ADVICE: &str = "crop or split the input, or use a larger machine";
