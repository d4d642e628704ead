//! Labelled regions, each in a colour of its own.

use gpuvision_samples::Rect;
use ndarray::{Array3, ArrayView2, s};

/// A bright colour that differs clearly from those of nearby labels.
pub fn colour(label: u32) -> [u8; 3] {
    /// Steps of the golden ratio spread any number of hues evenly.
    const HUE_STEP: f64 = 0.618_033_988_749_895;

    let hue = (f64::from(label) * HUE_STEP).fract() * 6.0;
    let saturation = [0.9, 0.65, 0.45][label as usize % 3];
    [5.0, 3.0, 1.0].map(|offset| {
        let sector: f64 = (hue + offset) % 6.0;
        (255.0 * (1.0 - saturation * sector.min(4.0 - sector).clamp(0.0, 1.0))) as u8
    })
}

/// The regions on black.
fn regions(labels: ArrayView2<u32>) -> Array3<u8> {
    let (height, width) = labels.dim();
    let pixels = labels.iter().flat_map(|&label| if label == 0 { [0; 3] } else { colour(label) });
    Array3::from_shape_vec((height, width, 3), pixels.collect()).expect("three channels a pixel")
}

/// The regions on black, each in a faint box. The box of label `n` comes `n`th.
pub fn boxed(labels: ArrayView2<u32>, boxes: impl Iterator<Item = Rect>) -> Array3<u8> {
    let ((height, width), mut picture) = (labels.dim(), regions(labels));
    for (label, bounds) in (1..).zip(boxes) {
        let (columns, rows) = (bounds.columns(), bounds.rows());
        let sides =
            rows.clone().flat_map(|y| [(y, columns.start.wrapping_sub(1)), (y, columns.end)]);
        let ends = columns.clone().flat_map(|x| [(rows.start.wrapping_sub(1), x), (rows.end, x)]);
        for (y, x) in
            sides.chain(ends).filter(|&(y, x)| y < height && x < width && labels[(y, x)] == 0)
        {
            for (channel, ink) in colour(label).into_iter().enumerate() {
                picture[(y, x, channel)] = ink / 2;
            }
        }
    }
    picture
}

/// Pictures of the same size in a row, with a darker outline around each region.
pub fn outlined_in_a_row(pictures: &[ArrayView2<u32>]) -> Array3<u8> {
    const GAP: usize = 16;

    let (height, width) = pictures.first().map_or((0, 0), ArrayView2::dim);
    let mut row = Array3::zeros((height, (pictures.len() * (width + GAP)).saturating_sub(GAP), 3));
    for (labels, left) in pictures.iter().zip((0..).step_by(width + GAP)) {
        let mut picture = regions(*labels);
        for ((y, x, _), channel) in picture.indexed_iter_mut() {
            let differs = |place| labels.get(place).is_some_and(|&other| other != labels[(y, x)]);
            *channel >>= u8::from(differs((y + 1, x)) || differs((y, x + 1)));
        }
        row.slice_mut(s![.., left..left + width, ..]).assign(&picture);
    }
    row
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_lies_around_its_region() {
        let bounds = Rect { x: 0, y: 0, width: 1, height: 1 };
        let picture = boxed(ndarray::array![[1, 0, 0]].view(), [bounds].into_iter());
        assert_eq!(
            picture.as_slice().unwrap(),
            [colour(1), colour(1).map(|ink| ink / 2), [0; 3]].concat()
        );
    }

    #[test]
    fn consecutive_labels_look_different() {
        for label in 1..1000 {
            let distance: u32 = colour(label)
                .into_iter()
                .zip(colour(label + 1))
                .map(|(a, b)| u32::from(a.abs_diff(b)))
                .sum();
            assert!(distance > 100, "labels {label} and the next");
        }
    }
}
