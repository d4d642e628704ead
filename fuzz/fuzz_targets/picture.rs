//! PNG, JPEG, BMP, WebP and PNM.

#![no_main]

use gpuvision_formats::{image, volume};
use gpuvision_fuzz::with_files;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    with_files(&[("a", data)], |path| {
        if image::read(path).map(image::Image::into_colours).is_ok() {
            let _ = volume::read_labels(path, None);
        }
    });
});
