//! A stored drawing: read, written again and resumed.

#![no_main]

use gpuvision_evolve::{Drawing, Look, Options, Task};
use ndarray::Array3;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(drawing) = Drawing::from_json(&String::from_utf8_lossy(data)) else { return };
    drawing.write_svg(std::io::sink(), Look::default()).unwrap();

    let mut json = Vec::new();
    drawing.write_json(&mut json).unwrap();
    Drawing::from_json(str::from_utf8(&json).unwrap()).unwrap();

    let picture = Array3::from_shape_fn((6, 9, 1), |(y, x, _)| (x * y) as u8);
    let mut options = Options::default();
    options.resume_from(drawing);
    let task = Task::new(&picture.into(), 255.0, &options);
    // Only a pen can be too wide for this picture.
    assert!(task.is_ok() || options.stroke_width.is_some());
});
