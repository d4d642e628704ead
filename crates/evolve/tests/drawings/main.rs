//! Whole searches on small pictures.

mod devices;
mod films;
mod search;
mod stored;
mod strokes;

use gpuvision_evolve::{
    Device, Drawing, Effort, Error, Evolution, Evolver, Look, Options, Samples, ShapeKind, Task,
};
use ndarray::Array3;

const KINDS: [ShapeKind; 8] = [
    ShapeKind::Polygon,
    ShapeKind::Triangle,
    ShapeKind::Rectangle,
    ShapeKind::Ellipse,
    ShapeKind::Mixed,
    ShapeKind::Circle,
    ShapeKind::Line,
    ShapeKind::Curve,
];

fn options(shapes: u32, kind: ShapeKind, generations: u32) -> Options {
    let mut options = Options::with_effort(Effort::Fast);
    (options.shapes, options.kind, options.generations) = (shapes, kind, generations);
    options
}

fn attempt(device: Device, picture: &Samples, options: &Options) -> Result<Evolution, Error> {
    Evolver::new(device)?.run(&Task::new(picture, 255.0, options)?)
}

fn evolve(picture: &Samples, options: &Options) -> Evolution {
    attempt(Device::Cpu, picture, options).unwrap()
}

fn svg(found: &Evolution) -> String {
    let mut bytes = Vec::new();
    found.drawing.write_svg(&mut bytes, Look::default()).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn json(drawing: &Drawing) -> String {
    let mut bytes = Vec::new();
    drawing.write_json(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn pixels(drawing: &Drawing, look: Look) -> Array3<u8> {
    let mut file = Vec::new();
    drawing.write_png(&mut file, look).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    let dim = (info.height as usize, info.width as usize, info.color_type.samples());
    Array3::from_shape_vec(dim, bytes).unwrap()
}

/// Smooth colours with sharp rings in them.
fn rings(width: usize, height: usize, channels: usize) -> Samples {
    let level = |(y, x, channel)| ((x * x + 2 * y * y) / (9 + 4 * channel) % 256) as u8;
    Array3::from_shape_fn((height, width, channels), level).into()
}

/// One colour in the middle of 32 by 32 pixels, and another around it.
fn square<const N: usize>(inside: [u8; N], outside: [u8; N]) -> Samples {
    let colour = |x, y| if (8..24).contains(&x) && (8..24).contains(&y) { inside } else { outside };
    Array3::from_shape_fn((32, 32, N), |(y, x, channel)| colour(x, y)[channel]).into()
}
