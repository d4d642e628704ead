//! Prints the diameters of the circles in a PNG, on a GPU if there is one.

use std::error::Error;
use std::fs::File;
use std::io::BufReader;

use gpuvision_hough::{Concentric, Detector, Device, Options};
use ndarray::Array3;

fn main() -> Result<(), Box<dyn Error>> {
    let picture = read_png(&std::env::args().nth(1).ok_or("usage: diameters PICTURE.png")?)?;

    let mut options = Options::default();
    options.concentric = Concentric::Outer;
    let mut detector = Detector::new(Device::Cuda(0)).or_else(|_| Detector::new(Device::Cpu))?;

    for circle in detector.run(&picture.into(), &options)?.circles {
        println!("{:.2} pixels across at ({:.1}, {:.1})", 2.0 * circle.radius, circle.x, circle.y);
    }
    Ok(())
}

/// Indexed `(y, x, channel)`.
fn read_png(path: &str) -> Result<Array3<u8>, Box<dyn Error>> {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let mut bytes = vec![0; reader.output_buffer_size().ok_or("the picture is too large")?];
    let frame = reader.next_frame(&mut bytes)?;
    let dim = (frame.height as usize, frame.width as usize, frame.color_type.samples());
    Ok(Array3::from_shape_vec(dim, bytes)?)
}
