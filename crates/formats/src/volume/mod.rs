//! Volumes with their values as stored and their geometry, and how they are written.

pub(crate) mod format;

use std::io::Write;

use ::nifti::Intent;
use format::Format;
use gpuvision_samples::{Samples, with_samples};

use crate::error::{Error, Result, invalid};
pub use crate::model::{Geometry, Roi, Scale, Selection, Volume};
use crate::raster::{self, Bytes, Kind, SampleType, Voxels};
use crate::{gzip, nifti, npy, nrrd, tiff};

/// Writes samples indexed `(z, y, x)`: of any type as NIfTI, NRRD or NPY, unsigned ones as TIFF.
pub fn write(
    out: impl Write + Send,
    format: Format,
    samples: &Samples,
    geometry: &Geometry,
) -> Result<()> {
    let voxels = Voxels {
        bytes: Bytes::Whole(with_samples!(samples, array => raster::little_endian(array.view()))),
        sample_type: SampleType::of(samples),
        shape: geometry.stored_shape(samples.dim()),
    };
    raster::check_points(&voxels.shape)?;
    write_voxels(out, format, &voxels, geometry, Intent::None)
}

pub(crate) fn write_voxels(
    mut out: impl Write + Send,
    format: Format,
    voxels: &Voxels,
    geometry: &Geometry,
    intent: Intent,
) -> Result<()> {
    let geometry = &geometry.standing_alone();
    let is_unsigned = voxels.sample_type.kind == Kind::Unsigned;
    let written = match format {
        Format::Nifti => (out.write_all(&nifti::header(voxels, geometry, intent)))
            .and_then(|()| voxels.bytes.write_to(&mut out)),
        Format::NiftiGz => {
            gzip::write(out, &nifti::header(voxels, geometry, intent), &voxels.bytes)
        }
        Format::Nrrd => nrrd::write(out, voxels, geometry),
        Format::Npy => npy::write(out, voxels),
        Format::Tiff if is_unsigned => {
            tiff::write(out, voxels, geometry, tiff::describe_for_imagej(voxels, geometry))
        }
        Format::OmeTiff if is_unsigned && voxels.sample_type.bytes <= 4 => {
            tiff::write(out, voxels, geometry, tiff::describe_for_ome(voxels, geometry))
        }
        Format::Zarr => return Err(invalid!("a Zarr is a folder, and cannot go to a stream")),
        Format::Tiff | Format::OmeTiff | Format::Png => {
            return Err(invalid!("these samples can be written as .nii, .nrrd or .npy only"));
        }
    };
    written.map_err(Error::Write)
}
