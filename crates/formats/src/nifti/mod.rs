//! NIfTI-1, NIfTI-2 and Analyze, as one file or as a `.hdr` and an `.img`, gzipped or not.

mod forms;
mod header;
mod layout;

use std::path::{Path, PathBuf};

pub(crate) use forms::caveat;
use header::{Header, Storage};
use layout::{Fields, Version};
use nifti::{Intent, NiftiType};

use crate::array::{Array, Data};
use crate::error::{Result, invalid};
use crate::model::{Axis, Geometry, Placement, Scale};
use crate::raster::Kind::{Float, Signed, Unsigned};
use crate::raster::{SampleType, Voxels};
use crate::source::{self, Source};

/// Each `datatype` code, with its samples and how many of them make a voxel.
const DATATYPES: [(NiftiType, SampleType, usize); 12] = [
    (NiftiType::Uint8, SampleType::new(Unsigned, 1), 1),
    (NiftiType::Int16, SampleType::new(Signed, 2), 1),
    (NiftiType::Int32, SampleType::new(Signed, 4), 1),
    (NiftiType::Float32, SampleType::new(Float, 4), 1),
    (NiftiType::Float64, SampleType::new(Float, 8), 1),
    (NiftiType::Int8, SampleType::new(Signed, 1), 1),
    (NiftiType::Uint16, SampleType::new(Unsigned, 2), 1),
    (NiftiType::Uint32, SampleType::new(Unsigned, 4), 1),
    (NiftiType::Int64, SampleType::new(Signed, 8), 1),
    (NiftiType::Uint64, SampleType::new(Unsigned, 8), 1),
    (NiftiType::Rgb24, SampleType::new(Unsigned, 1), 3),
    (NiftiType::Rgba32, SampleType::new(Unsigned, 1), 4),
];

pub(crate) fn has_magic(head: &[u8]) -> bool {
    Version::detect(head).is_some()
}

/// Whether this is the half of a pair that has nothing to be recognised by.
pub(crate) fn is_data_file(path: &Path) -> bool {
    source::extension(path).is_some_and(|extension| extension == "img")
}

pub(crate) fn open(path: &Path, source: &Source) -> Result<Array> {
    let header = Header::read(source)?;
    if header.storage == Storage::Single {
        return describe(&header, source.clone(), source.is_gzipped()?);
    }
    if source::extension(path).is_none_or(|extension| extension != "hdr") {
        return Err(invalid!("its header is that of a .hdr and .img pair, but it is not a .hdr"));
    }
    let data = partner(path, "img");
    let source = Source::open(&data).map_err(|error| error.in_companion(&data))?;
    let mut array = describe(&header, source, ends_in_gz(&data))?;
    array.data.detached = Some(data);
    Ok(array)
}

pub(crate) fn open_by_data_file(path: &Path) -> Result<Array> {
    let (data, header_path) = (Source::open(path)?, partner(path, "hdr"));
    let header = Source::open(&header_path).and_then(|source| Header::read(&source));
    describe(&header.map_err(|error| error.in_companion(&header_path))?, data, ends_in_gz(path))
}

/// The other file of a `.hdr` and `.img` pair.
pub(crate) fn companion(path: &Path) -> Option<PathBuf> {
    match source::extension(path)?.as_str() {
        "hdr" => Some(partner(path, "img")),
        "img" => Some(partner(path, "hdr")),
        _ => None,
    }
}

/// Bare voxels can start with any bytes, so only the name tells whether they are compressed.
fn ends_in_gz(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// The other file of a pair, or its plainest name if there is none.
fn partner(path: &Path, extension: &str) -> PathBuf {
    let plain = if ends_in_gz(path) { path.with_extension("") } else { path.into() };
    let spellings = [extension.to_owned(), format!("{extension}.gz")];
    (spellings.into_iter().flat_map(|lower| [lower.clone(), lower.to_uppercase()]))
        .map(|spelling| plain.with_extension(spelling))
        .find(|candidate| candidate.exists())
        .unwrap_or_else(|| plain.with_extension(extension))
}

fn describe(header: &Header, source: Source, gzipped: bool) -> Result<Array> {
    let [rank, lengths @ ..] = header.dim;
    if !(1..=7).contains(&rank) {
        return Err(invalid!("dim[0] is {rank}, but NIfTI has 1 to 7 axes"));
    }
    let lengths = &lengths[..rank as usize];
    if let Some(axis) = lengths.iter().position(|&length| length < 1) {
        return Err(invalid!("dim[{}] is {}, not a length", axis + 1, lengths[axis]));
    }
    if lengths.iter().skip(5).any(|&length| length > 1) {
        return Err(invalid!("it has {rank} axes, but at most 5 are supported"));
    }
    let axes = [Axis::X, Axis::Y, Axis::Z, Axis::Frame, Axis::Channel].into_iter().zip(lengths);

    let code = header.datatype;
    let (_, sample_type, components) = (DATATYPES.into_iter())
        .find(|&(known, ..)| known as i16 == code)
        .ok_or_else(|| invalid!("datatype {code} is not an integer, a float or RGB"))?;
    let skip = match (header.vox_offset, header.storage) {
        // Some writers leave the field at 0.
        (offset @ (0.0..), Storage::Single) => offset.max(header.version.data_offset() as f64),
        (offset @ (0.0..), _) => offset,
        (offset, _) => return Err(invalid!("vox_offset is {offset}, not a place in the file")),
    } as u64;
    let [slope, intercept] = header.slope_and_intercept;
    Ok(Array {
        axes: axes.rev().map(|(axis, &length)| (axis, length as usize)).collect(),
        components,
        data: Data {
            gzipped,
            skip,
            big_endian: header.big_endian,
            ..Data::new(source, sample_type)
        },
        scale: Scale::new(slope, intercept).filter(|_| components == 1),
        geometry: forms::read_geometry(header, rank < 3),
        full_scale: None,
    })
}

/// All that comes before the voxels in a single file.
pub(crate) fn header(voxels: &Voxels, geometry: &Geometry, intent: Intent) -> Vec<u8> {
    let needs_version_two = voxels.shape.iter().any(|&side| i16::try_from(side).is_err())
        || matches!(&geometry.placement, Placement::Nifti(forms) if forms.from_nifti2);
    let mut header = Fields::new(if needs_version_two { Version::Two } else { Version::One });
    let mut dim = vec![voxels.shape.len() as f64];
    dim.extend(voxels.shape.iter().rev().map(|&side| side as f64));
    dim.resize(8, 1.0);
    header.set(layout::DIM, &dim);
    let (code, sample_type, _) = (DATATYPES.into_iter())
        .find(|&(_, known, _)| known == voxels.sample_type)
        .expect("NIfTI has every sample type");
    header
        .set(layout::DATATYPE_AND_BITPIX, &[(code as i16).into(), 8.0 * sample_type.bytes as f64]);
    header.set(layout::SCL_SLOPE_AND_INTER, &[1.0, 0.0]);
    header.set(layout::INTENT_CODE, &[(intent as i16).into()]);
    forms::write_geometry(&mut header, geometry);
    header.bytes
}
