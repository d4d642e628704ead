//! A volume's samples and what they stand for.

use gpuvision_samples::{Sample, Samples, with_samples};

use super::geometry::Geometry;
use super::part::{Part, Roi};
use crate::error::Result;
use crate::raster::Dim;

/// One channel of one frame. A picture is a volume of one slice.
#[derive(Clone, Debug, PartialEq)]
pub struct Volume {
    /// Indexed `(z, y, x)`, as stored.
    pub samples: Samples,
    /// What turns samples into the values that they stand for. It has not been applied.
    pub scale: Option<Scale>,
    /// Where the voxels lie.
    pub geometry: Geometry,
}

impl Volume {
    /// With the values that its samples stand for. A converter may have stored a label of 1 as 255,
    /// with a slope in single precision.
    pub(crate) fn with_scale_applied(self) -> Self {
        let Some(scale) = self.scale else { return self };
        let samples = with_samples!(self.samples, array => array.mapv(|it| scale.label(it)).into());
        Self { samples, scale: None, ..self }
    }
}

/// A volume whose colours, if it has any, are not yet one value a voxel.
pub(crate) struct Unmixed {
    /// In raster order, with the parts of a colour on the last axis.
    pub(crate) pixels: Samples,
    /// The lengths of z, y and x.
    pub(crate) dim: Dim,
    pub(crate) scale: Option<Scale>,
    pub(crate) geometry: Geometry,
}

/// A voxel's value is `slope * sample + intercept`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    /// Finite and not 0, but perhaps negative.
    pub slope: f64,
    /// Finite.
    pub intercept: f64,
}

impl Scale {
    fn label(self, stored: impl Sample) -> f64 {
        let value = stored.to_f64() * self.slope + self.intercept;
        if value.fract() == 0.0 { value } else { f64::from(value as f32) }
    }

    /// `None` if the numbers change nothing, or are the 0 or NaN that stand for no scaling.
    pub(crate) fn new(slope: f64, intercept: f64) -> Option<Self> {
        let intercept = if intercept.is_finite() { intercept } else { 0.0 };
        let scales = slope.is_finite() && slope != 0.0 && (slope, intercept) != (1.0, 0.0);
        scales.then_some(Self { slope, intercept })
    }
}

impl Unmixed {
    /// The region of interest of a volume of one slice.
    pub(crate) fn cut_to(self, roi: Option<Roi>) -> Result<Self> {
        let part = Part::new(self.dim, roi)?;
        if part.is_whole() {
            return Ok(self);
        }
        Ok(Self { scale: self.scale, ..part.holding(part.of_slice(&self.pixels)?, self.geometry) })
    }
}

impl Part {
    /// The volume that has these pixels of it, where the whole has this geometry.
    pub(crate) fn holding(self, pixels: Samples, geometry: Geometry) -> Unmixed {
        Unmixed { pixels, dim: self.dim(), scale: None, geometry: geometry.of_part(self) }
    }
}

#[test]
fn scaled_labels_are_whole_and_stay_apart() {
    assert_eq!(Scale { slope: f64::from(1.0_f32 / 255.0), intercept: 0.0 }.label(255_u8), 1.0);
    assert_eq!(Scale { slope: 2.0, intercept: 0.0 }.label((1 << 24) + 1), 33_554_434.0);
}
