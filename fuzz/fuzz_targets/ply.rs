//! PLY surfaces.

#![no_main]

use gpuvision_fuzz::{read_surface, with_files};

libfuzzer_sys::fuzz_target!(|data: &[u8]| with_files(&[("a.ply", data)], read_surface));
