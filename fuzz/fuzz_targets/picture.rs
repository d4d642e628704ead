//! PNG, JPEG, BMP, WebP, PNM and Y4M.

#![no_main]

use gpuvision_formats::{Input, Purpose, image};
use gpuvision_fuzz::{read_frames, with_files};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    with_files(&[("a", data)], |path| {
        read_frames(path);
        if gpuvision_formats::read_picture(path).map(image::Image::into_colours).is_ok() {
            let _ = Input::open(path, Purpose::Overlay.of_whole()).and_then(|it| it.volume());
        }
    });
});
