//! PLY points, and NPY as everything that it can hold.

#![no_main]

use gpuvision_formats::{homography, numbers, points};
use gpuvision_fuzz::{read_volume, with_files};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if data.starts_with(b"ply") {
        return with_files(&[("a.ply", data)], |path| drop(points::read(path)));
    }
    with_files(&[("a.npy", data)], |path| {
        let _ = points::read(path);
        let _ = numbers::read(path);
        let _ = homography::read(path);
        let _ = gpuvision_formats::read_picture(path);
        read_volume(path);
    });
});
