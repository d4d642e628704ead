//! The picture that the search aims at.

use gpuvision_samples::{CowSamples, Sample, Samples, with_samples};
use ndarray::{ArrayRef3, ArrayView1, s};
use rayon::prelude::*;

use crate::Error;
use crate::outline::Rect;
use crate::price::{Paint, Pixel};

/// What counted for nothing would be left to the stray corners of shapes.
const LEAST_IMPORTANCE: f32 = 1.0 / 255.0;
/// Beside a clear area, which then counts 16 times as much.
const UNGUARDED_EMPHASIS: f32 = 0.25;
const HALF_A_LEVEL: f32 = 0.5 / 255.0;

/// The input at the working size.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub(crate) pixels: Vec<Pixel>,
    /// The square root of each pixel's importance, which is at most 1.
    pub(crate) emphases: Vec<f32>,
    /// What a squared error is divided by for a mean.
    pub(crate) total_importance: f64,
    pub(crate) frame: Rect,
}

impl Target {
    /// Shrinks a picture until its longer side is at most `size`. Each pixel is the mean of the
    /// area that it stands for, which is also what a renderer makes of a shape's edge.
    pub(crate) fn new(picture: &CowSamples, white: f64, size: u32) -> Self {
        let (height, width, _) = picture.dim();
        let scale = (f64::from(size) / width.max(height) as f64).min(1.0);
        let [right, bottom] =
            [width, height].map(|side| ((side as f64 * scale).round() as i32).max(1));
        let pixels = with_samples!(CowSamples: picture, array => shrink(array, white, right as usize, bottom as usize));
        let (emphases, total_importance) = (vec![1.0; pixels.len()], pixels.len() as f64);
        Self { emphases, total_importance, pixels, frame: Rect::of_size([right, bottom]) }
    }

    /// Stretches a picture over the frame, and weighs each pixel by its brightness.
    pub(crate) fn weigh(&mut self, importance: &Samples) -> Result<(), Error> {
        let [width, height] = [self.frame.right, self.frame.bottom].map(|side| side as usize);
        let pixels = with_samples!(importance, array => {
            let finite = array.iter().map(|it| it.to_f64()).filter(|it| it.is_finite());
            shrink(array, finite.fold(0.0, f64::max), width, height)
        });
        let brightness = pixels.iter().map(|[red, green, blue, _]| red + green + blue + 1.5);
        let brightest = brightness.clone().fold(0.0, f32::max);
        if brightest < 1e-6 {
            return Err(Error::NothingImportant);
        }
        self.emphases =
            brightness.map(|it| (it / brightest).max(LEAST_IMPORTANCE).sqrt()).collect();
        self.total_importance = self.emphases.iter().map(|&it| f64::from(it * it)).sum();
        Ok(())
    }

    /// Lays it on an opaque colour.
    pub(crate) fn flatten(&mut self, Paint(colour): Paint) {
        for pixel in &mut self.pixels {
            let clear = std::mem::take(&mut pixel[3]);
            (0..3).for_each(|channel| pixel[channel] += clear * f32::from(colour[channel]) / 255.0);
        }
    }

    /// Weighs the pixels that are clear, with all around them, above the others. Paint there cannot
    /// be erased, so a shape that fills a hole would stay for good.
    pub(crate) fn guard_clear_areas(&mut self) {
        let Rect { right, bottom, .. } = self.frame;
        let is_clear = |x: i32, y: i32| {
            let pixel = y.clamp(0, bottom - 1) * right + x.clamp(0, right - 1);
            self.pixels[pixel as usize][3] > 1.0 - HALF_A_LEVEL
        };
        let is_guarded = |pixel: i32| {
            (0..9).all(|near| is_clear(pixel % right + near % 3 - 1, pixel / right + near / 3 - 1))
        };
        let are_guarded: Vec<_> = (0..right * bottom).map(is_guarded).collect();
        if are_guarded.contains(&true) {
            let others = self.emphases.iter_mut().zip(are_guarded).filter(|(_, is)| !is);
            others.for_each(|(emphasis, _)| *emphasis *= UNGUARDED_EMPHASIS);
            self.total_importance *= f64::from(UNGUARDED_EMPHASIS).powi(2);
        }
    }

    /// The one colour that comes nearest to it.
    pub(crate) fn mean_colour(&self) -> Paint {
        let sum = |channel: usize| {
            let weighted = self.pixels.iter().zip(&self.emphases);
            weighted
                .map(|(pixel, emphasis)| f64::from(pixel[channel] * emphasis * emphasis))
                .sum::<f64>()
        };
        let total = self.total_importance;
        Paint::nearest([0, 1, 2].map(|channel| (sum(channel) / total) as f32))
    }

    pub(crate) fn is_opaque(&self) -> bool {
        self.pixels.iter().all(|pixel| pixel[3] < HALF_A_LEVEL)
    }

    /// Each pixel as premultiplied RGBA in 0..=255.
    pub(crate) fn levels(&self) -> impl Iterator<Item = [f32; 4]> {
        let levels = |&[r, g, b, clear]: &Pixel| {
            [r + 0.5, g + 0.5, b + 0.5, 1.0 - clear].map(|value| 255.0 * value)
        };
        self.pixels.iter().map(levels)
    }
}

fn shrink<T: Sample>(
    picture: &ArrayRef3<T>,
    white: f64,
    width: usize,
    height: usize,
) -> Vec<Pixel> {
    let (full_height, full_width, _) = picture.dim();
    let mean = |index: usize| {
        let mut sum = [0.0; 4];
        for (y, row_share) in shares(index / width, height, full_height) {
            let row = picture.slice(s![y, .., ..]);
            for (x, share) in shares(index % width, width, full_width) {
                let pixel = to_pixel(row.row(x), white);
                sum = std::array::from_fn(|channel| {
                    sum[channel] + row_share * share * pixel[channel]
                });
            }
        }
        sum.map(|value| value as f32)
    };
    (0..width * height).into_par_iter().map(mean).collect()
}

/// The pixels that one of `parts` equal parts of `length` overlaps, and their shares of it.
fn shares(part: usize, parts: usize, length: usize) -> impl Iterator<Item = (usize, f64)> {
    let (start, end) = (part * length, (part + 1) * length);
    let overlap = move |pixel: usize| end.min((pixel + 1) * parts) - start.max(pixel * parts);
    (start / parts..end.div_ceil(parts))
        .map(move |pixel| (pixel, overlap(pixel) as f64 / length as f64))
}

fn to_pixel<T: Sample>(samples: ArrayView1<T>, white: f64) -> [f64; 4] {
    let level = |channel: usize| match samples[channel].to_f64() / white {
        level if level > 0.0 => level.min(1.0),
        _ => 0.0,
    };
    let alpha = if samples.len().is_multiple_of(2) { level(samples.len() - 1) } else { 1.0 };
    let [red, green, blue] = if samples.len() < 3 { [level(0); 3] } else { [0, 1, 2].map(level) };
    [red * alpha - 0.5, green * alpha - 0.5, blue * alpha - 0.5, 1.0 - alpha]
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    fn levels(picture: Samples, white: f64, size: u32) -> Vec<[u8; 4]> {
        Target::new(&(&picture).into(), white, size)
            .levels()
            .map(|pixel| pixel.map(|level| level.round() as u8))
            .collect()
    }

    #[test]
    fn a_pixel_on_a_seam_is_shared() {
        let row = array![[[0_u8], [90], [240]]];
        assert_eq!(levels(row.into(), 255.0, 2), [[30, 30, 30, 255], [190, 190, 190, 255]]);
    }

    #[test]
    fn hidden_colours_do_not_bleed() {
        let row = array![[[200_u8, 0, 0, 255], [200, 0, 0, 255], [0, 255, 0, 0], [200, 0, 0, 255]]];
        assert_eq!(levels(row.into(), 255.0, 1), [[150, 0, 0, 191]]);
    }

    #[test]
    fn floats_are_clamped_and_nan_is_black() {
        let pixel = array![[[f32::NAN, f32::INFINITY, -3.0]]];
        assert_eq!(levels(pixel.into(), 1.0, 9), [[0, 255, 0, 255]]);
    }
}
