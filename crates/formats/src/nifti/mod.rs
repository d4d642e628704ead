//! NIfTI-1, NIfTI-2 and Analyze, as one file or as a `.hdr` and an `.img`, gzipped or not.

mod forms;
mod header;

use std::array;
use std::path::{Path, PathBuf};

use header::{Header, Storage, Version};

use crate::error::{Error, Result, invalid};
use crate::model::{Geometry, Placement, Request, Scale, Volume};
use crate::raster::Kind::{Float, Signed, Unsigned};
use crate::raster::{self, SampleType, Voxels};
use crate::source::{self, Source};

/// Each `datatype` code, with its samples and how many of them make a voxel.
const DATATYPES: [(i16, SampleType, usize); 12] = [
    (2, SampleType::new(Unsigned, 1), 1),
    (4, SampleType::new(Signed, 2), 1),
    (8, SampleType::new(Signed, 4), 1),
    (16, SampleType::new(Float, 4), 1),
    (64, SampleType::new(Float, 8), 1),
    (256, SampleType::new(Signed, 1), 1),
    (512, SampleType::new(Unsigned, 2), 1),
    (768, SampleType::new(Unsigned, 4), 1),
    (1024, SampleType::new(Signed, 8), 1),
    (1280, SampleType::new(Unsigned, 8), 1),
    (128, SampleType::new(Unsigned, 1), 3),
    (2304, SampleType::new(Unsigned, 1), 4),
];

pub(crate) fn has_magic(head: &[u8]) -> bool {
    Version::detect(head).is_some()
}

/// Whether this is the half of a pair that has nothing to be recognised by.
pub(crate) fn is_data_file(path: &Path) -> bool {
    source::extension(path).is_some_and(|extension| extension == "img")
}

pub(crate) fn read(path: &Path, source: &Source, request: Request) -> Result<Volume> {
    let header = read_header(source)?;
    if header.storage() == Storage::Single {
        return Contents::select(&header, request)?.read(source, source.is_gzipped()?);
    }
    if source::extension(path).is_none_or(|extension| extension != "hdr") {
        return Err(invalid!("its header is that of a .hdr and .img pair, but it is not a .hdr"));
    }
    let contents = Contents::select(&header, request)?;
    let data = partner(path, "img");
    let volume = Source::open(&data).and_then(|source| contents.read(&source, ends_in_gz(&data)));
    volume.map_err(|error| error.in_companion(&data))
}

pub(crate) fn read_by_data_file(path: &Path, data: &Source, request: Request) -> Result<Volume> {
    let header_path = partner(path, "hdr");
    let header = Source::open(&header_path).and_then(|source| read_header(&source));
    let header = header.map_err(|error| error.in_companion(&header_path))?;
    Contents::select(&header, request)?.read(data, ends_in_gz(path))
}

/// Bare voxels can start with any bytes, so only the name tells whether they are compressed.
/// The other file of a `.hdr` and `.img` pair.
pub(crate) fn companion(path: &Path) -> Option<PathBuf> {
    match source::extension(path)?.as_str() {
        "hdr" => Some(partner(path, "img")),
        "img" => Some(partner(path, "hdr")),
        _ => None,
    }
}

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

fn read_header(source: &Source) -> Result<Header> {
    let bytes = source.stream()?.head(Version::Two.len() as u64)?;
    let (version, big_endian) =
        Version::detect(&bytes).ok_or_else(|| invalid!("not a NIfTI or Analyze header"))?;
    if bytes.len() < version.len() {
        return Err(Error::Cut);
    }
    Ok(Header { version, big_endian, bytes })
}

/// Where the selected voxels are, and what they are.
struct Contents<'a> {
    header: &'a Header,
    request: Request,
    sample_type: SampleType,
    components: usize,
    sides: [usize; 3],
    flat: bool,
    offset: u64,
}

impl<'a> Contents<'a> {
    fn select(header: &'a Header, mut request: Request) -> Result<Self> {
        let [rank, lengths @ ..] = header.get::<8>(header::DIM);
        if !(1.0..=7.0).contains(&rank) {
            return Err(invalid!("dim[0] is {rank}, but NIfTI has 1 to 7 axes"));
        }
        let lengths = &lengths[..rank as usize];
        if let Some(axis) = lengths.iter().position(|&length| length < 1.0) {
            return Err(invalid!("dim[{}] is {}, not a length", axis + 1, lengths[axis]));
        }
        let [x, y, z, frames, channels, 1, 1] =
            array::from_fn(|axis| lengths.get(axis).map_or(1, |&length| length as usize))
        else {
            return Err(invalid!("it has {rank} axes, but at most 5 are supported"));
        };
        raster::check_points(&[x, y, z])?;

        let [code] = header.get(header::DATATYPE_AND_BITPIX);
        let (_, sample_type, components) = (DATATYPES.into_iter())
            .find(|&(known, ..)| f64::from(known) == code)
            .ok_or_else(|| invalid!("datatype {code} is not an integer, a float or RGB"))?;

        let frame = request.frame(frames)?;
        let mut channel = 0;
        if components == 1 || channels > 1 {
            channel = request.channel(channels)?;
            request.selection.channel = None;
        }
        let start = match (header.get(header::VOX_OFFSET), header.storage()) {
            // Some writers leave the field at 0.
            ([offset @ (0.0..)], Storage::Single) => {
                offset.max(header.version.data_offset() as f64)
            }
            ([offset @ (0.0..)], _) => offset,
            ([offset], _) => {
                return Err(invalid!("vox_offset is {offset}, not a place in the file"));
            }
        };
        let volumes_before = channel.saturating_mul(frames).saturating_add(frame);
        let before = raster::product(&[volumes_before, x, y, z, components, sample_type.bytes]);
        let offset = before.saturating_add(start as u64);
        let (sides, flat) = ([x, y, z], rank < 3.0);
        Ok(Self { header, request, sample_type, components, sides, flat, offset })
    }

    fn read(self, data: &Source, gzipped: bool) -> Result<Volume> {
        let (seek, skip) = if gzipped { (0, self.offset) } else { (self.offset, 0) };
        let mut stream = data.stream_from(seek, gzipped)?;
        stream.skip(skip)?;
        let [x, y, z] = self.sides;
        let dim = (z, y * x, self.components);
        let stored = self.sample_type.read(&mut stream, dim, self.header.big_endian)?;
        stream.finish()?;
        let [slope, intercept] = self.header.get(header::SCL_SLOPE_AND_INTER);
        Ok(Volume {
            samples: self.request.one_channel(stored, true, (z, y, x))?,
            scale: Scale::new(slope, intercept).filter(|_| self.components == 1),
            geometry: forms::read_geometry(self.header, self.flat),
        })
    }
}

/// All that comes before the voxels in a single file.
pub(crate) fn header(voxels: &Voxels, geometry: &Geometry) -> Vec<u8> {
    let needs_version_two = voxels.shape.iter().any(|&side| i16::try_from(side).is_err())
        || matches!(&geometry.placement, Placement::Nifti(forms) if forms.from_nifti2);
    let mut header = Header::new(if needs_version_two { Version::Two } else { Version::One });
    let mut dim = vec![voxels.shape.len() as f64];
    dim.extend(voxels.shape.iter().rev().map(|&side| side as f64));
    dim.resize(8, 1.0);
    header.set(header::DIM, &dim);
    let (code, sample_type, _) = (DATATYPES.into_iter())
        .find(|&(_, known, _)| known == voxels.sample_type)
        .expect("NIfTI has every sample type");
    header.set(header::DATATYPE_AND_BITPIX, &[code.into(), 8.0 * sample_type.bytes as f64]);
    header.set(header::SCL_SLOPE_AND_INTER, &[1.0, 0.0]);
    forms::write_geometry(&mut header, geometry);
    header.bytes
}
