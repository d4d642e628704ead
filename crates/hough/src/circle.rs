//! A circle or ellipse that was found.

use bytemuck::{Pod, Zeroable};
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

/// A circle or an ellipse, in pixels: x to the right, y down, and pixel centres at integers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Circle {
    /// The centre's column.
    pub x: f64,
    /// The centre's row.
    pub y: f64,
    /// The radius; of an ellipse, the mean of its half axes.
    pub radius: f64,
    /// From 0 to 1: the coverage, less what the outline lacks in roundness.
    pub score: f64,
    /// The share of the outline that is seen.
    pub coverage: f64,
    /// The inside against the outside.
    pub polarity: Polarity,
    /// Half the difference of the half axes, times the cosine and the sine of twice
    /// [`Self::angle`].
    pub(crate) stretch: [f64; 2],
}

/// The rows of an ellipse. `Chords` in `kernels/hough/means.cu`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Chords {
    x: f64,
    y: f64,
    half_height: f64,
    /// How far a chord's middle moves from one row to the next.
    shear: f64,
    /// The longest chord over the height.
    aspect: f64,
}

impl Circle {
    /// The longer half axis, then the shorter. Both are the radius, unless ellipses were asked for.
    pub fn half_axes(&self) -> [f64; 2] {
        let excess = self.stretch[0].hypot(self.stretch[1]);
        [self.radius + excess, self.radius - excess]
    }

    /// The direction of the longer axis, in degrees from +x toward +y: over -90, and at most 90.
    pub fn angle(&self) -> f64 {
        let angle = 0.5 * self.stretch[1].atan2(self.stretch[0]).to_degrees();
        // Nor may it print as -90.
        if angle < -89.9999 { 90.0 } else { angle + 0.0 }
    }

    /// The point of the outline that a unit vector stands for. Equal angles give equal sectors.
    pub(crate) fn point(&self, [cos, sin]: [f64; 2]) -> [f64; 2] {
        let [p, q] = self.stretch;
        [self.x + (self.radius + p) * cos + q * sin, self.y + q * cos + (self.radius - p) * sin]
    }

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
        let Chords { x, y: middle_row, half_height, shear, aspect } = self.inner_chords();
        let span = |middle: f64, reach: f64, size: usize| {
            let end = (((middle + reach).floor() + 1.0) as usize).min(size);
            ((middle - reach).ceil() as usize).min(end)..end
        };
        let (mut sum, mut count) = (0.0, 0);
        for y in span(middle_row, half_height, height) {
            let down = y as f64 - middle_row;
            let reach = aspect * (half_height.powi(2) - down.powi(2)).max(0.0).sqrt();
            let chord = s![y, span(x + shear * down, reach, width), channel];
            let (row_sum, row_count) =
                with_samples!(CowSamples: picture, array => sum_of_finite(array.slice(chord)));
            (sum, count) = (sum + row_sum, count + row_count);
        }
        sum / count as f64
    }

    /// Those of the outline a pixel further in.
    pub(crate) fn inner_chords(&self) -> Chords {
        let (radius, [p, q]) = (self.radius - 1.0, self.stretch);
        let height_squared = q * q + (radius - p).powi(2);
        Chords {
            x: self.x,
            y: self.y,
            half_height: height_squared.sqrt(),
            shear: 2.0 * radius * q / height_squared,
            aspect: (radius * radius - p * p - q * q) / height_squared,
        }
    }

    pub(crate) fn holds(&self, [x, y]: [f64; 2]) -> bool {
        let ([dx, dy], radius, [p, q]) = ([x - self.x, y - self.y], self.radius, self.stretch);
        let [u, v] = [(radius - p) * dx - q * dy, (radius + p) * dy - q * dx];
        u * u + v * v <= (radius * radius - p * p - q * q).powi(2)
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
