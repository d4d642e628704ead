//! A mask or markers, which are laid over a volume voxel by voxel.

use std::path::{Path, PathBuf};

use anyhow::Result;
use gpuvision_formats::volume::{self, Geometry, Scale, Volume};
use gpuvision_samples::{Sample, Samples, with_samples};

use crate::failure::About;

pub(super) struct Overlay {
    pub(super) path: PathBuf,
    pub(super) samples: Samples,
    geometry: Geometry,
}

impl Overlay {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let Volume { mut samples, scale, geometry } = volume::read_labels(path).about(path)?;
        if let Some(scale) = scale {
            samples = with_samples!(samples, array => array.mapv(|it| label(it, scale)).into());
        }
        Ok(Self { path: path.to_owned(), samples, geometry })
    }

    /// Whether its own frame puts its voxels elsewhere than this one does.
    pub(super) fn is_misplaced_in(&self, frame: &Geometry) -> bool {
        !self.geometry.lies_on(frame)
    }
}

/// A converter may have stored 1 as 255, with a slope in single precision.
fn label(stored: impl Sample, Scale { slope, intercept }: Scale) -> f64 {
    let value = stored.to_f64() * slope + intercept;
    if value.fract() == 0.0 { value } else { f64::from(value as f32) }
}

#[test]
fn scaled_labels_are_whole_and_stay_apart() {
    assert_eq!(label(255_u8, Scale { slope: f64::from(1.0_f32 / 255.0), intercept: 0.0 }), 1.0);
    assert_eq!(label((1 << 24) + 1, Scale { slope: 2.0, intercept: 0.0 }), 33_554_434.0);
}
