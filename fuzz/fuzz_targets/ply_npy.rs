//! PLY points, and NPY as everything that it can hold.

#![no_main]

use gpuvision_formats::{atoms, homography, numbers};
use gpuvision_fuzz::{read_volume, with_files};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if data.starts_with(b"ply") {
        return with_files(&[("a.ply", data)], |path| drop(atoms::read(path, &Default::default())));
    }
    with_files(&[("a.npy", data)], |path| {
        let _ = atoms::read(path, &Default::default());
        let _ = numbers::read(path);
        let _ = homography::read(path);
        let _ = gpuvision_formats::read_picture(path);
        read_volume(path);
    });
});
