//! NumPy's `.npy` arrays.

use std::io::{self, Write};

use gpuvision_samples::{Sample, Samples, with_samples};
use ndarray::{IxDyn, ShapeBuilder, s};
use ndarray_npy::npy::header::{Header, Layout, ReadHeaderError};

use crate::error::{Error, Result, contain_panics, invalid};
use crate::model::{Axis, Geometry, Purpose, Request, Volume};
use crate::raster::{self, Dim, Kind, SampleType, Voxels};
use crate::source::{Source, Stream};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own default limit.
const MAX_HEADER_LEN: u64 = 10_000;

const KINDS: [(&str, Kind); 4] =
    [("u", Kind::Unsigned), ("i", Kind::Signed), ("f", Kind::Float), ("b", Kind::Unsigned)];

/// An array whose header has been read.
pub(crate) struct Array<'a> {
    pub(crate) shape: Vec<usize>,
    pub(crate) full_scale: f64,
    sample_type: SampleType,
    is_boolean: bool,
    big_endian: bool,
    fortran_order: bool,
    data: Stream<'a>,
}

impl<'a> Array<'a> {
    pub(crate) fn open(source: &'a Source) -> Result<Self> {
        let mut data = source.stream()?;
        let header = read_header(&mut data)?;
        let descriptor = header.type_descriptor.as_string().map_or("", String::as_str);
        let sample_type = parse_type(descriptor).ok_or_else(|| {
            invalid!("the dtype {} is not a boolean, integer or float", header.type_descriptor)
        })?;
        let is_boolean = descriptor.ends_with("b1");
        Ok(Self {
            full_scale: if is_boolean { 1.0 } else { sample_type.full_scale() },
            sample_type,
            is_boolean,
            big_endian: descriptor.starts_with('>'),
            fortran_order: header.layout.is_fortran(),
            shape: header.shape,
            data,
        })
    }

    /// Its `(y, x, channel)`, if it is a picture.
    pub(crate) fn picture_dim(&self) -> Option<Dim> {
        match self.shape[..] {
            [height, width, channels @ 1..=4] => Some((height, width, channels)),
            [height, width] | [1, height, width] | [1, 1, height, width] => {
                Some((height, width, 1))
            }
            _ => None,
        }
    }

    /// The values in raster order, as `dim`: the shape, give or take axes of length 1.
    pub(crate) fn read(mut self, dim: Dim) -> Result<Samples> {
        let mut samples = self.sample_type.read(&mut self.data, dim, self.big_endian)?;
        // Any byte but 0 is true, and an array from Pillow has 255.
        if let (true, Samples::U8(bytes)) = (self.is_boolean, &mut samples) {
            bytes.mapv_inplace(|byte| byte.min(1));
        }
        self.data.finish()?;
        let shape = IxDyn(&self.shape).set_f(self.fortran_order);
        with_samples!(samples, array => {
            let stored = ndarray::Array::from_shape_vec(shape, array.into_raw_vec_and_offset().0);
            raster::into_raster_order(stored.expect("`dim` has the shape's product"), dim)
        })
    }

    /// The first `columns` values of each row, from an array of this many `rows` and this `width`.
    pub(crate) fn read_columns(
        self,
        rows: usize,
        width: usize,
        columns: usize,
    ) -> Result<Vec<f64>> {
        if rows == 0 {
            return Ok(Vec::new());
        }
        Ok(with_samples!(self.read((1, rows, width))?, array => {
            array.slice(s![.., .., ..columns]).iter().map(|value| value.to_f64()).collect()
        }))
    }
}

/// Bounds what `ndarray-npy` is given: it allocates whatever length is declared, and its time
/// doubles with each nested bracket.
fn read_header(data: &mut Stream) -> Result<Header> {
    let mut bytes = data.head(MAGIC.len() as u64 + 2)?;
    let len_width = match bytes.strip_prefix(MAGIC) {
        Some([1, _]) => 2,
        Some([2 | 3, _]) => 4,
        _ => 0,
    };
    let len_field = data.head(len_width)?;
    let len = raster::unsigned(&len_field, false);
    if len > MAX_HEADER_LEN {
        return Err(invalid!("its header of {len} bytes is too long for an array of numbers"));
    }
    let dictionary = data.head(len)?;
    // The dictionary's own, and the shape's.
    if dictionary.iter().filter(|byte| b"{[(".contains(byte)).count() > 2 {
        return Err(invalid!("its dtype is a record or a time, not a boolean, integer or float"));
    }
    bytes.extend([len_field, dictionary].concat());
    contain_panics(|| {
        Header::from_reader(&mut &bytes[..]).map_err(|error| match error {
            ReadHeaderError::Io(error) => error.into(),
            error => Error::undecodable("NPY", error),
        })
    })
}

pub(crate) fn is_npy(source: &Source) -> Result<bool> {
    Ok(source.stream()?.head(MAGIC.len() as u64)? == MAGIC)
}

/// Reads `(y, x)`, `(z, y, x)`, or four axes of which a frame is the first or a channel the last.
pub(crate) fn read_volume(source: &Source, request: Request) -> Result<Volume> {
    use Axis::{Channel, Frame, X, Y, Z};
    let array = Array::open(source)?;
    let selection = request.selection;
    let wants_channel = selection.channel.is_some() || request.purpose == Purpose::Channels;
    let axes: &[Axis] = match array.shape[..] {
        [_, _] => &[Y, X],
        [_, _, 2..=4] if selection.channel.is_some() => &[Y, X, Channel],
        [_, _, _] => &[Z, Y, X],
        [1, _, _, _] => &[Frame, Z, Y, X],
        [_, _, _, _] if selection.frame.is_some() => &[Frame, Z, Y, X],
        [_, _, _, channels] if wants_channel || channels == 1 => &[Z, Y, X, Channel],
        [frames @ (1..), _, _, channels @ (1..)] if request.purpose != Purpose::Overlay => {
            return Err(invalid!(
                "the array has four axes: pick from the first with --frame (0 to {}) or from the \
                 last with --channel (0 to {})",
                frames - 1,
                channels - 1
            ));
        }
        ref shape => {
            return Err(invalid!("an array of shape {shape:?} is not (z, y, x) or (y, x)"));
        }
    };
    let axes: Vec<_> = axes.iter().copied().zip(array.shape.iter().copied()).collect();
    let geometry = Geometry::new([1.0; 3], None, !axes.iter().any(|&(axis, _)| axis == Z));
    let samples = request.read_selected(&axes, |dim| array.read(dim))?;
    Ok(Volume { samples, scale: None, geometry })
}

fn parse_type(descriptor: &str) -> Option<SampleType> {
    let (letter, bytes) =
        descriptor.trim_start_matches(['<', '>', '|', '=']).split_at_checked(1)?;
    let (_, kind) = KINDS.into_iter().find(|(known, _)| *known == letter)?;
    Some(SampleType::new(kind, bytes.parse::<u8>().ok()?.into()))
}

pub(crate) fn write(mut out: impl Write, voxels: &Voxels) -> io::Result<()> {
    let SampleType { kind, bytes } = voxels.sample_type;
    let (letter, _) = KINDS.into_iter().find(|(_, known)| *known == kind).expect("all are listed");
    let order = if bytes == 1 { '|' } else { '<' };
    let header = Header {
        type_descriptor: format!("'{order}{letter}{bytes}'").parse().map_err(io::Error::other)?,
        layout: Layout::Standard,
        shape: voxels.shape.clone(),
    };
    out.write_all(&header.to_bytes().map_err(io::Error::other)?)?;
    voxels.bytes.write_to(&mut out)
}
