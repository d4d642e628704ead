//! TIFF and BigTIFF, as pictures and as stacks.
//!
//! The `tiff` crate names the tags and writes our files. Its decoder is not used: it refuses
//! palettes and pages with a field missing, inverts min-is-white samples, drops one of two
//! descriptions, and needs a C compiler for Zstandard.

mod chunks;
mod colour;
mod compression;
mod description;
mod directory;
mod imagej;
mod metadata;
mod multi_picture;
mod naming;
mod ome;
mod page;
mod picture;
mod predictor;
mod shaped;
mod stack;
mod write;

pub(crate) use directory::has_magic;
pub(crate) use imagej::describe as describe_for_imagej;
pub(crate) use multi_picture::appended_parts;
pub(crate) use ome::{describe as describe_for_ome, has_unit as ome_has_unit};
pub(crate) use stack::{Stack, Tiff, open, open_set, read_slice};
pub(crate) use write::write;
