//! STL surfaces, text and binary.

#![no_main]

use gpuvision_fuzz::{read_surface, with_files};

libfuzzer_sys::fuzz_target!(|data: &[u8]| with_files(&[("a.stl", data)], read_surface));
