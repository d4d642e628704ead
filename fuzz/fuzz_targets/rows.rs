//! Text as points, numbers, a homography and a list of files.

#![no_main]

use gpuvision_formats::{atoms, homography, list, numbers};
use gpuvision_fuzz::with_files;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    with_files(&[("a.txt", data)], |path| {
        let _ = atoms::read(path, &Default::default());
        let _ = numbers::read(path);
        let _ = homography::read(path);
        let _ = list::read(path);
    });
});
