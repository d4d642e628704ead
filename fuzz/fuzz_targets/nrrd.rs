//! NRRD, attached or detached.

#![no_main]

use gpuvision_fuzz::{read_volume, split, with_files};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    match split(data) {
        Some((header, voxels)) => with_files(&[("a.nhdr", header), ("a.raw", voxels)], read_volume),
        None => with_files(&[("a.nrrd", data)], read_volume),
    }
});
