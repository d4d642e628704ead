//! A segmented volume as three slices through its middle, with the regions coloured over the grey.

use ndarray::{Array2, Array3, ArrayView3, s};

use crate::labels::colour;
use crate::window::window;

/// The length that the volume's longest side is drawn at lies between these, in pixels.
const LEAST_PIXELS: f64 = 512.0;
const MOST_PIXELS: f64 = 2048.0;
const GAP: usize = 8;
const PAPER: u8 = 40;
/// The share of a region's colour inside it. Its outline has all of it.
const TINT: f64 = 0.35;

/// A value and a label for each pixel.
type Panel = Array2<(f64, u32)>;

/// The xy slice, with zy to its right and xz below, in true proportions; of a picture, xy alone.
/// `labels` and `value` are indexed `[z, y, x]`, and `spacing` is along x, y and z.
pub fn orthogonal(
    labels: ArrayView3<u32>,
    value: impl Fn([usize; 3]) -> f64,
    spacing: [f64; 3],
) -> Array3<u8> {
    let voxels: [usize; 3] = labels.dim().into();
    let is_picture = voxels[0] == 1;
    let lengths = [0, 1, 2].map(|axis| voxels[axis] as f64 * spacing[2 - axis]);
    let longest = lengths[usize::from(is_picture)..].iter().copied().fold(0.0, f64::max);
    let most_voxels = voxels.into_iter().max().unwrap_or(1) as f64;
    let [depth, height, width] = lengths.map(|length| {
        (length / longest * most_voxels.clamp(LEAST_PIXELS, MOST_PIXELS)).round().max(1.0) as usize
    });

    let panel = |(down, rows): (usize, usize), (across, columns): (usize, usize)| {
        Panel::from_shape_fn((rows, columns), |(row, column)| {
            let mut voxel = voxels.map(|count| count / 2);
            voxel[down] = (2 * row + 1) * voxels[down] / (2 * rows);
            voxel[across] = (2 * column + 1) * voxels[across] / (2 * columns);
            (value(voxel), labels[voxel])
        })
    };
    let mut panels = vec![((0, 0), panel((1, height), (2, width)))];
    let mut size = (height, width, 3);
    if !is_picture {
        panels.push(((0, width + GAP), panel((1, height), (0, depth))));
        panels.push(((height + GAP, 0), panel((0, depth), (2, width))));
        size = (height + GAP + depth, width + GAP + depth, 3);
    }

    let window = window(panels.iter().flat_map(|(_, panel)| panel.iter().map(|&(value, _)| value)));
    let mut picture = Array3::from_elem(size, PAPER);
    for ((top, left), panel) in panels {
        picture
            .slice_mut(s![top..top + panel.nrows(), left..left + panel.ncols(), ..])
            .assign(&paint(&panel, window));
    }
    picture
}

fn paint(panel: &Panel, [black, white]: [f64; 2]) -> Array3<u8> {
    let pixels = panel.indexed_iter().flat_map(|((y, x), &(value, label))| {
        // The cast makes NaN black.
        let grey = f64::from((255.0 * (value - black) / (white - black)) as u8);
        let beside = [(y + 1, x), (y, x + 1), (y.wrapping_sub(1), x), (y, x.wrapping_sub(1))];
        let on_outline = beside
            .into_iter()
            .any(|place| panel.get(place).is_some_and(|&(_, other)| other < label));
        let tint = if on_outline { 1.0 } else { TINT * f64::from(label > 0) };
        colour(label).map(|channel| (grey + tint * (f64::from(channel) - grey)) as u8)
    });
    Array3::from_shape_vec((panel.nrows(), panel.ncols(), 3), pixels.collect())
        .expect("three channels a pixel")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slices_keep_their_true_proportions() {
        let picture =
            orthogonal(Array3::zeros((2, 4, 8)).view(), |[_, _, x]| x as f64, [1.0, 1.0, 3.0]);
        assert_eq!(picture.dim(), (256 + GAP + 384, 512 + GAP + 384, 3));
        assert_eq!((picture[(0, 0, 0)], picture[(0, 511, 0)]), (0, 255));
    }
}
