//! NIfTI and Analyze, in one file or two.

#![no_main]

use gpuvision_fuzz::{read_volume, split, with_files};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    match split(data) {
        Some((header, voxels)) => with_files(&[("a.hdr", header), ("a.img", voxels)], read_volume),
        None => with_files(&[("a.nii", data)], read_volume),
    }
});
