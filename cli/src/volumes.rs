//! What the commands that read volumes share.

use std::path::Path;

use anyhow::{Result, ensure};
use gpuvision_formats::volume::Geometry;
use gpuvision_formats::{is_slice_name, labels};
use gpuvision_regions::Frame;

use crate::args::list_of;

/// `--spacing`.
#[derive(Clone, Copy)]
pub(crate) struct Spacing {
    x: f64,
    y: f64,
    z: Option<f64>,
}

impl Spacing {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let flat = || list_of(text).map(|[x, y]| Self { x, y, z: None });
        let spacing @ Self { x, y, z } = list_of(text)
            .map(|[x, y, z]| Self { x, y, z: Some(z) })
            .or_else(|error| flat().or(Err(error)))?;
        let checked = Frame::check_spacing(&[x, y, z.unwrap_or(x)]);
        checked.map(|()| spacing).map_err(|_| "each step must be more than 0".to_owned())
    }

    /// The geometry of so many slices, with this spacing if one was given.
    pub(crate) fn applied(
        given: Option<Self>,
        geometry: Geometry,
        slices: usize,
    ) -> Result<Geometry> {
        let Some(Self { x, y, z }) = given else { return Ok(geometry) };
        ensure!(slices == 1 || z.is_some(), "this is a 3D volume: --spacing takes three numbers");
        let z = z.unwrap_or(geometry.spacing()[2]);
        Ok(geometry.with_spacing([x, y, z]))
    }
}

/// A warning if the step between so many slices had to be guessed.
pub(crate) fn missing_step(geometry: &Geometry, slices: usize) -> Option<String> {
    (geometry.lacks_slice_step() && slices > 1).then(|| {
        "the size of a pixel is given but not the step between slices, so 1 was taken; give all \
         three with --spacing X,Y,Z"
            .to_owned()
    })
}

/// A warning if the file of labels at `path` cannot say all of the geometry.
pub(crate) fn caveat(path: &Path, format: labels::Format, geometry: &Geometry) -> Option<String> {
    Some(format!("{}: {}", path.display(), format.caveat(geometry)?))
}

/// Refuses, before the work, an output that only the input shows to be impossible or harmful.
pub(crate) fn check_output(
    path: &Path,
    labels: Option<labels::Format>,
    input: &Path,
    slices: usize,
) -> Result<()> {
    ensure!(
        labels != Some(labels::Format::Png) || slices == 1,
        "{}: a PNG cannot hold a volume; use .tif or .nii.gz",
        path.display()
    );
    let is_in_input = || -> Option<bool> {
        Some(
            std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?
                == input.canonicalize().ok()?,
        )
    };
    ensure!(
        !(is_slice_name(path) && input.is_dir() && is_in_input() == Some(true)),
        "{}: it would become one of the input's slices; write it elsewhere",
        path.display()
    );
    Ok(())
}
