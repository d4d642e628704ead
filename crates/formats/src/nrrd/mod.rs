//! NRRD, with its data attached or in a file of its own.

mod grid;
mod header;
mod space;

use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use gpuvision_samples::{Samples, with_samples};
use header::Header;
use ndarray::Array3;
pub(crate) use space::caveat;

use crate::array::{Array, Data};
use crate::error::{Error, Result, invalid};
use crate::gzip;
use crate::model::{Axis, Geometry};
use crate::raster::Kind::{Float, Signed, Unsigned};
use crate::raster::{self, SampleType, Voxels};
use crate::source::{self, Source, Stream};

pub(crate) const MAGIC: &[u8] = b"NRRD000";

/// Each type's names, with the one that is written first. Any may also end in ` int` or `_t`.
const TYPES: [(SampleType, &[&str]); 10] = [
    (SampleType::new(Signed, 1), &["int8", "signed char"]),
    (SampleType::new(Unsigned, 1), &["uint8", "uchar", "unsigned char"]),
    (SampleType::new(Signed, 2), &["int16", "short", "signed short"]),
    (SampleType::new(Unsigned, 2), &["uint16", "ushort", "unsigned short"]),
    (SampleType::new(Signed, 4), &["int32", "int", "signed"]),
    (SampleType::new(Unsigned, 4), &["uint32", "uint", "unsigned"]),
    (SampleType::new(Signed, 8), &["int64", "longlong", "long long", "signed long long"]),
    (SampleType::new(Unsigned, 8), &["uint64", "ulonglong", "unsigned long long"]),
    (SampleType::new(Float, 4), &["float"]),
    (SampleType::new(Float, 8), &["double"]),
];

/// The data file of a detached header.
pub(crate) fn companion(path: &Path) -> Option<PathBuf> {
    source::extension(path)
        .filter(|extension| path.is_file() && ["nhdr", "nrrd"].contains(&extension.as_str()))?;
    Some(path.with_file_name(Header::read(&Source::open(path).ok()?).ok()?.text("data file")?))
}

pub(crate) fn open(path: &Path, source: &Source) -> Result<Array> {
    let header = Header::read(source)?;
    let dimension = header.required("dimension")?;
    let Ok(rank @ 1..=5) = dimension.parse() else {
        return Err(invalid!("`dimension` is {dimension:?}, but 1 to 5 axes are supported"));
    };
    header.required("sizes")?;
    let sizes: Vec<usize> = header.numbers("sizes", rank)?.unwrap_or_default();
    let (axes, is_colour) = space::read_axes(&header, rank)?;
    let geometry = space::read_geometry(&header, &axes, &sizes)?;
    let (encoding, count) = (Encoding::of(&header)?, raster::product(&sizes));
    let data = match header.text("data file") {
        None => encoding.locate(source.clone(), header.len, count),
        Some(name) if name.starts_with("LIST") || name.contains('%') && name.contains(' ') => {
            Err(invalid!("data that is split over several files is not supported"))
        }
        Some(name) => {
            let data = path.with_file_name(name);
            // A device or a pipe might never end.
            if data.metadata().is_ok_and(|found| !found.is_file()) {
                return Err(invalid!("its `data file`, {name}, is not a regular file"));
            }
            match Source::open(&data).and_then(|source| encoding.locate(source, 0, count)) {
                Ok(found) => Ok(Data { detached: Some(data), ..found }),
                Err(error) => Err(error.in_companion(&data)),
            }
        }
    }?;

    let mut axes: Vec<_> = axes.into_iter().zip(sizes).rev().collect();
    let colour = axes.pop_if(|&mut (axis, len)| is_colour && axis == Axis::Channel && len > 0);
    let components = colour.map_or(1, |(_, len)| len);
    Ok(Array { axes, components, data, scale: None, geometry, full_scale: None })
}

#[derive(PartialEq)]
enum Coding {
    Raw,
    Gzip,
    Text,
}

/// How the data is stored.
struct Encoding {
    sample_type: SampleType,
    coding: Coding,
    big_endian: bool,
    line_skip: u64,
    /// -1 means that the data is at the end, of the file or of what it inflates to.
    byte_skip: i64,
}

impl Encoding {
    fn of(header: &Header) -> Result<Self> {
        let name = header.required("type")?.to_lowercase();
        let short_name = name.trim_end_matches(" int").trim_end_matches("_t");
        let (sample_type, _) =
            (TYPES.into_iter().find(|(_, names)| names.contains(&short_name)))
                .ok_or_else(|| invalid!("the type {name:?} is not an integer or a float"))?;
        let coding = match header.required("encoding")?.to_lowercase().as_str() {
            "raw" => Coding::Raw,
            "gzip" | "gz" => Coding::Gzip,
            "text" | "txt" | "ascii" => Coding::Text,
            other => return Err(invalid!("the encoding {other:?} is not raw, gzip or text")),
        };
        let big_endian = sample_type.bytes > 1
            && coding != Coding::Text
            && match header.required("endian")?.to_lowercase().as_str() {
                "big" => true,
                "little" => false,
                other => return Err(invalid!("`endian` is {other:?}, not big or little")),
            };
        let line_skip = header.numbers("line skip", 1)?.map_or(0, |skip| skip[0]);
        let byte_skip = header.numbers("byte skip", 1)?.map_or(0, |skip| skip[0]);
        if byte_skip < if coding == Coding::Text { 0 } else { -1 } {
            return Err(invalid!("a `byte skip` of {byte_skip} is not valid in this encoding"));
        }
        Ok(Self { sample_type, coding, big_endian, line_skip, byte_skip })
    }

    /// Where so many samples are, in data that begins at `start`. Text is parsed at once.
    fn locate(&self, source: Source, mut start: u64, count: u64) -> Result<Data> {
        let mut lines = source.reader()?;
        lines.seek(SeekFrom::Start(start))?;
        for _ in 0..self.line_skip {
            match lines.skip_until(b'\n')? {
                0 => return Err(Error::Cut),
                len => start += len as u64,
            }
        }
        let (gzipped, big_endian) = (self.coding == Coding::Gzip, self.big_endian);
        let open = |start| source.stream_from(start, gzipped);
        let len = count.saturating_mul(self.sample_type.bytes as u64);
        let (start, skip) = match (self.byte_skip, &self.coding) {
            (-1, Coding::Gzip) => {
                (start, io::copy(&mut open(start)?.reader, &mut io::sink())?.saturating_sub(len))
            }
            (-1, _) => (start.max(source.len().saturating_sub(len)), 0),
            (skip, _) => (start, skip as u64),
        };
        if self.coding == Coding::Text {
            return Ok(Data::of(&self.read_text(open(start.saturating_add(skip))?, count)?));
        }
        Ok(Data { start, gzipped, skip, big_endian, ..Data::new(source, self.sample_type) })
    }

    fn read_text(&self, mut stream: Stream, count: u64) -> Result<Samples> {
        fn parse<T: FromStr>(text: &str, array: &mut Array3<T>) -> Result<()> {
            let separates = |character: char| character.is_whitespace() || character == ',';
            let mut words = text.split(separates).filter(|word| !word.is_empty());
            for (index, slot) in array.iter_mut().enumerate() {
                let word = words.next().ok_or(Error::Cut)?;
                let unfit = |_| invalid!("value {}, `{word:.30}`, is not of its `type`", index + 1);
                *slot = word.parse().map_err(unfit)?;
            }
            words.next().map_or(Ok(()), |_| Err(invalid!("it has more values than `sizes` says")))
        }
        raster::check_fits(count, stream.capacity)?;
        let mut text = String::new();
        stream.reader.read_to_string(&mut text)?;
        let mut samples = self.sample_type.filled((1, 1, count as usize), |_| Ok(()))?;
        with_samples!(&mut samples, array => parse(&text, array))?;
        Ok(samples)
    }
}

pub(crate) fn write(
    mut out: impl Write + Send,
    voxels: &Voxels,
    geometry: &Geometry,
) -> io::Result<()> {
    let (_, names) = (TYPES.into_iter().find(|&(known, _)| known == voxels.sample_type))
        .expect("NRRD has every sample type");
    let (geometry, rank) = space::geometry_fields(geometry, voxels.shape.len());
    let sizes = voxels.shape.iter().rev().chain(&[1]).take(rank);
    let sizes = sizes.map(usize::to_string).collect::<Vec<_>>().join(" ");
    let kinds = " domain".repeat(rank);
    writeln!(out, "NRRD0004\ntype: {}\ndimension: {rank}\nsizes: {sizes}", names[0])?;
    writeln!(out, "{geometry}kinds:{kinds}\nendian: little\nencoding: gzip\n")?;
    gzip::write(out, &[], &voxels.bytes)
}
