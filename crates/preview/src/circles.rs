//! Circles and ellipses on a picture.

use std::f64::consts::TAU;

use gpuvision_samples::{Sample, Samples, with_samples};
use ndarray::{Array3, ArrayView3, Axis};

use crate::pen::{half_width, trace};
use crate::window::window;

const GREEN: [u8; 3] = [0, 255, 64];

/// The picture at full contrast, with an outline and a centre mark for each `[x, y, a, b, angle]`:
/// the centre, the half axes, and the direction of the longer in degrees.
pub fn outlined(picture: &Samples, ellipses: &[[f64; 5]]) -> Array3<u8> {
    let mut canvas = with_samples!(picture, array => stretched(array.view()));
    let spacing = half_width(&canvas) / 2.0;
    for &[x, y, a, b, angle] in ellipses {
        let (dabs, (sin, cos)) = ((TAU * a / spacing).ceil(), angle.to_radians().sin_cos());
        let angles = (0..dabs as u32).map(|dab| TAU * f64::from(dab) / dabs);
        let outline = angles
            .map(|angle| [a * angle.cos(), b * angle.sin()])
            .map(|[u, v]| [x + u * cos - v * sin, y + u * sin + v * cos]);
        trace(&mut canvas, outline.chain([[x, y]; 2]), GREEN);
    }
    canvas
}

/// RGB at full contrast, over grey where it is transparent.
fn stretched<T: Sample>(picture: ArrayView3<T>) -> Array3<u8> {
    const PAPER: f64 = 160.0;

    let (height, width, channels) = picture.dim();
    let (colours, alpha) = picture.split_at(Axis(2), if channels < 3 { 1 } else { 3 });
    let [black, white] = window(colours.iter().map(|sample| sample.to_f64()));
    let opaque = alpha.fold(f64::MIN_POSITIVE, |most, sample| most.max(sample.to_f64()));
    let colours = colours.broadcast((height, width, 3)).expect("there are one or three colours");
    Array3::from_shape_fn(colours.dim(), |index @ (y, x, _)| {
        // The cast makes NaN black.
        let shade = (255.0 * (colours[index].to_f64() - black) / (white - black)).round() as u8;
        let opacity = alpha.get((y, x, 0)).map_or(1.0, |alpha| alpha.to_f64() / opaque);
        (PAPER + opacity * (f64::from(shade) - PAPER)).round() as u8
    })
}

#[cfg(test)]
mod tests {
    use ndarray::s;

    use super::*;

    #[test]
    fn the_outline_is_drawn_and_the_inside_left() {
        let mut picture = Array3::from_elem((20, 20, 1), 4000_u16);
        picture[(19, 19, 0)] = 0;
        let picture = picture.into();
        let canvas = outlined(&picture, &[[2.0, 10.0, 8.0, 8.0, 0.0]]);
        assert_eq!(canvas.slice(s![10, 10, ..]).to_vec(), GREEN);
        assert_eq!(canvas.slice(s![10, 6, ..]).to_vec(), [255; 3]);

        let canvas = outlined(&picture, &[[2.0, 10.0, 9.0, 8.0, 90.0]]);
        assert!(canvas.slice(s![10, 10, ..]).iter().zip(GREEN).all(|(a, b)| a.abs_diff(b) <= 1));
        assert_eq!(canvas.slice(s![10, 6, ..]).to_vec(), [255; 3]);
    }

    #[test]
    fn a_black_shape_shows_on_a_transparent_ground() {
        let picture = ndarray::array![[[0_u8, 255], [0, 0]]];
        assert_eq!(outlined(&picture.into(), &[]).slice(s![0, .., 0]).to_vec(), [0, 160]);
    }
}
