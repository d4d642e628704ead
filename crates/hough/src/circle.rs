//! A circle that was found.

use gpuvision_samples::{CowSamples, Sample, Samples, with_samples};
use ndarray::{ArrayView1, s};

/// The inside of a circle against its outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Polarity {
    /// Brighter inside, along most of the outline.
    Bright,
    /// Darker inside, along most of the outline.
    Dark,
    /// A thin stroke, bright or dark. The radius is that of its middle.
    Ring,
}

impl Polarity {
    /// `bright`, `dark` or `ring`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bright => "bright",
            Self::Dark => "dark",
            Self::Ring => "ring",
        }
    }
}

/// A circle, in pixels: x to the right, y down, and pixel centres at integers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Circle {
    /// The centre's column.
    pub x: f64,
    /// The centre's row.
    pub y: f64,
    /// The radius; of a slight ellipse, the mean of its half axes.
    pub radius: f64,
    /// From 0 to 1: the coverage, less what the outline lacks in roundness.
    pub score: f64,
    /// The share of the outline that is seen.
    pub coverage: f64,
    /// The inside against the outside.
    pub polarity: Polarity,
}

impl Circle {
    /// Each channel's mean over the finite samples inside the circle, or NaN if there are none.
    /// The outermost pixel is left out, as it is mixed with the outside.
    pub fn mean_inside(&self, picture: &Samples) -> Vec<f64> {
        let picture = picture.into();
        (0..CowSamples::dim(&picture).2)
            .map(|channel| self.mean_in_channel(&picture, channel))
            .collect()
    }

    /// Each row is summed alone, as in `kernels/hough/means.cu`.
    pub(crate) fn mean_in_channel(&self, picture: &CowSamples, channel: usize) -> f64 {
        let (height, width, _) = picture.dim();
        let radius = self.radius - 1.0;
        let span = |middle: f64, reach: f64, size: usize| {
            let end = (((middle + reach).floor() + 1.0) as usize).min(size);
            ((middle - reach).ceil() as usize).min(end)..end
        };
        let (mut sum, mut count) = (0.0, 0);
        for y in span(self.y, radius, height) {
            let reach = (radius.powi(2) - (y as f64 - self.y).powi(2)).max(0.0).sqrt();
            let chord = s![y, span(self.x, reach, width), channel];
            let (row_sum, row_count) =
                with_samples!(CowSamples: picture, array => sum_of_finite(array.slice(chord)));
            (sum, count) = (sum + row_sum, count + row_count);
        }
        sum / count as f64
    }

    pub(crate) fn distance_to(&self, x: f64, y: f64) -> f64 {
        ((self.x - x).powi(2) + (self.y - y).powi(2)).sqrt()
    }
}

/// The sum and the number of a row's finite samples. Short integers add up exactly in any order.
fn sum_of_finite<T: Sample>(row: ArrayView1<T>) -> (f64, usize) {
    if size_of::<T>() <= 2 {
        let sum = row.fold(0, |sum, sample| sum + sample.to_integer().unwrap_or(0) as i64);
        return (sum as f64, row.len());
    }
    let finite = row.iter().map(|sample| sample.to_f64()).filter(|value| value.is_finite());
    finite.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1))
}
