//! The formats that volumes are written in.

/// A format for labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// NIfTI-1, or NIfTI-2 where that cannot hold the size or geometry.
    Nifti,
    /// The same, compressed.
    NiftiGz,
    /// Deflated pages with ImageJ's description; BigTIFF over 4 GB.
    Tiff,
    /// NRRD with its data attached and compressed.
    Nrrd,
    /// A NumPy array.
    Npy,
    /// 16-bit grey, for one slice of labels up to 65,535.
    Png,
}

impl Format {
    /// The extensions that name each format.
    pub const EXTENSIONS: &[(&str, Self)] = &[
        ("nii.gz", Self::NiftiGz),
        ("nii", Self::Nifti),
        ("tif", Self::Tiff),
        ("tiff", Self::Tiff),
        ("nrrd", Self::Nrrd),
        ("npy", Self::Npy),
        ("png", Self::Png),
    ];
}
