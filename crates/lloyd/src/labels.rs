//! The cells as a volume of labels.

use bytemuck::cast_slice;
use gpuvision_cuda::{DeviceArray, Stopwatch, Timings};

use crate::steps::{Steps, Weights};
use crate::voxels::Voxels;
use crate::{Error, Solid};

/// The cells, as voxels.
#[non_exhaustive]
pub struct Labels {
    /// By z, y and x: the index of the site whose cell holds the centre, plus 1, or 0 outside the
    /// solid.
    pub values: DeviceArray<u32>,
    /// The centre of the first voxel.
    pub first_centre: [f64; 3],
    /// The side of each.
    pub voxel: f64,
    /// Where the time went.
    pub timings: Timings,
}

pub(crate) fn label<S: Steps>(
    steps: &S,
    solid: &Solid,
    sites: &[[f64; 3]],
    weights: Option<&[f64]>,
    side: f64,
) -> Result<Labels, Error> {
    solid.check_sites(sites, weights)?;
    let voxels = Voxels::over(solid, side)?;
    let mut stopwatch = Stopwatch::start(steps.gpu())?;
    let (on_device, positions) = (steps.upload_solid(solid)?, steps.upload(cast_slice(sites))?);
    let weights = Weights::upload_given(steps, weights, sites.len())?;
    stopwatch.uploaded()?;
    let values = steps.label(&on_device, &positions, &weights, &voxels)?;
    stopwatch.computed()?;
    Ok(Labels {
        values,
        first_centre: voxels.first_centre.into(),
        voxel: side,
        timings: stopwatch.downloaded()?,
    })
}
