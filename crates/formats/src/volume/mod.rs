//! Volumes, recognised by their content, with their values as stored and their geometry.

mod folder;
pub(crate) mod format;
mod mask;

use std::io::Write;
use std::path::{Path, PathBuf};

use ::nifti::Intent;
pub use folder::is_slice_name;
use format::Format;
use gpuvision_samples::{Samples, with_samples};
pub use mask::{Mask, read_mask};

use crate::error::{Error, Result, invalid};
pub use crate::model::{Geometry, Scale, Selection, Volume};
use crate::model::{Purpose, Request};
use crate::raster::{self, Bytes, Kind, SampleType, Voxels};
use crate::source::Source;
use crate::{gzip, image, nifti, npy, nrrd, tiff};

/// Reads NIfTI, TIFF, NRRD, NPY, a picture or a folder of slices. Colour becomes luma unless a
/// channel is selected.
pub fn read(path: &Path, selection: Selection) -> Result<Volume> {
    Input::open(path)?.read(Request { selection, purpose: Purpose::Intensities })
}

/// Reads labels, with any scale applied: palette indices stay indices, and a colour becomes
/// `0xRRGGBB`. With no `selection`, as for a mask or markers, there must be nothing to pick.
pub fn read_labels(path: &Path, selection: Option<Selection>) -> Result<Volume> {
    let purpose = if selection.is_some() { Purpose::Regions } else { Purpose::Overlay };
    let request = Request { selection: selection.unwrap_or_default(), purpose };
    Input::open(path)?.read(request).map(Volume::into_unscaled_labels)
}

/// Reads each channel of a frame. A colour has three, and alpha is one more.
pub fn read_channels(path: &Path, frame: Option<usize>) -> Result<Vec<Volume>> {
    let input = Input::open(path)?;
    let read = |channel| {
        input.read(Request { selection: Selection { frame, channel }, purpose: Purpose::Channels })
    };
    read(None).map(|only| vec![only]).or_else(|error| match error.channels() {
        Some(count) => (0..count).map(Some).map(read).collect(),
        None => Err(error),
    })
}

/// The other files that [`read`] opens for this path.
pub fn companions(path: &Path) -> Vec<PathBuf> {
    folder::list_slices(path).unwrap_or_else(|_| {
        nifti::companion(path).or_else(|| nrrd::companion(path)).into_iter().collect()
    })
}

/// What can be read more than once.
enum Input<'a> {
    Folder(&'a Path),
    File(&'a Path, Source),
}

impl<'a> Input<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let is_folder = path != Path::new("-") && path.is_dir();
        Ok(if is_folder { Self::Folder(path) } else { Self::File(path, Source::open(path)?) })
    }

    fn read(&self, request: Request) -> Result<Volume> {
        match self {
            Self::Folder(path) => folder::read(path, request),
            Self::File(path, source) => read_file(path, source, request),
        }
    }
}

fn read_file(path: &Path, source: &Source, request: Request) -> Result<Volume> {
    if nifti::is_data_file(path) {
        return nifti::read_by_data_file(path, source, request);
    }
    let head = source.stream()?.head(16)?;
    if nifti::has_magic(&head) {
        nifti::read(path, source, request)
    } else if head.starts_with(npy::MAGIC) {
        npy::read_volume(source, request)
    } else if source.is_gzipped()? {
        Err(invalid!("it is gzip, but what is inside is not NIfTI or NPY"))
    } else if head.starts_with(nrrd::MAGIC) {
        nrrd::read(path, source, request)
    } else if tiff::has_magic(&head) {
        tiff::read_volume(source, request)
    } else {
        let picture = image::decode(source)?.ok_or_else(|| {
            invalid!(
                "not a NIfTI, TIFF, NRRD or NPY volume, nor a PNG, JPEG, BMP, WebP or PNM picture"
            )
        })?;
        request.mix(request.slice_of(picture, Geometry::flat())?)
    }
}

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
        Format::Tiff | Format::OmeTiff | Format::Png => {
            return Err(invalid!("these samples can be written as .nii, .nrrd or .npy only"));
        }
    };
    written.map_err(Error::Write)
}
