//! The formats that volumes are written in, and what each cannot say.

use crate::model::Geometry;
use crate::{nifti, nrrd, tiff, zarr};

/// A format for labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// NIfTI-1, or NIfTI-2 where that cannot hold the size or geometry.
    Nifti,
    /// The same, compressed.
    NiftiGz,
    /// Deflated pages with ImageJ's description; BigTIFF over 4 GB.
    Tiff,
    /// The same with OME's description.
    OmeTiff,
    /// NRRD with its data attached and compressed.
    Nrrd,
    /// A NumPy array.
    Npy,
    /// 16-bit grey, for one slice of labels up to 65,535.
    Png,
    /// OME-Zarr 0.5, which is a folder: see [`write_zarr`](crate::labels::write_zarr).
    Zarr,
}

impl Format {
    /// The extensions that name each format, each before any that it ends in.
    pub const EXTENSIONS: &[(&str, Self)] = &[
        ("nii.gz", Self::NiftiGz),
        ("nii", Self::Nifti),
        ("ome.tif", Self::OmeTiff),
        ("ome.tiff", Self::OmeTiff),
        ("tif", Self::Tiff),
        ("tiff", Self::Tiff),
        ("nrrd", Self::Nrrd),
        ("npy", Self::Npy),
        ("png", Self::Png),
        ("zarr", Self::Zarr),
    ];

    /// Whether its writer needs each voxel only once, in order.
    pub fn is_sequential(self) -> bool {
        matches!(self, Self::Nifti | Self::NiftiGz | Self::Nrrd | Self::Npy)
    }

    /// Why labels in this format may not lie on a volume of this geometry, if there is a reason.
    pub fn caveat(self, geometry: &Geometry) -> Option<String> {
        let lost = |what| Some(format!("this format cannot hold the input's {what}; .nrrd can"));
        let geometry = &geometry.standing_alone();
        let unit = geometry.unit.as_deref();
        match self {
            Self::Nifti | Self::NiftiGz | Self::Nrrd if geometry.itk_misreads_spacing => Some(
                "it has the spacing that the input's header implies, which ITK does not give the \
                 input itself"
                    .into(),
            ),
            Self::Nifti | Self::NiftiGz => nifti::caveat(geometry),
            Self::Nrrd => nrrd::caveat(geometry),
            Self::Zarr => zarr::caveat(geometry),
            _ if geometry.is_moved_or_turned() => lost("origin and orientation"),
            Self::Npy | Self::Png if geometry.spacing != [1.0; 3] => lost("spacing"),
            Self::OmeTiff if unit.is_some_and(|unit| !tiff::ome_has_unit(unit)) => lost("unit"),
            Self::Tiff | Self::OmeTiff | Self::Npy | Self::Png => None,
        }
    }
}
