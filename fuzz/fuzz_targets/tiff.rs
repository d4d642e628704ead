//! TIFF, as a picture and as a stack.

#![no_main]

use gpuvision_formats::image;
use gpuvision_fuzz::{read_volume, with_files};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    with_files(&[("a.tif", data)], |path| {
        let _ = gpuvision_formats::read_picture(path).map(image::Image::into_colours);
        read_volume(path);
    });
});
