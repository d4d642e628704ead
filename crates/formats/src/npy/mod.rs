//! NumPy's `.npy` arrays.

pub(crate) mod header;

use std::io::{self, Write};

use gpuvision_samples::{Sample, with_samples};
use ndarray::s;

use self::header::Header;
pub(crate) use self::header::MAGIC;
use crate::array::{Array, Data};
use crate::error::{Result, invalid};
use crate::model::{Axis, Purpose, Request, Roi};
use crate::raster::{self, Kind, SampleType, Voxels};
use crate::source::Source;
use crate::stream::sequel;

const KINDS: [(&str, Kind); 4] =
    [("u", Kind::Unsigned), ("i", Kind::Signed), ("f", Kind::Float), ("b", Kind::Unsigned)];

/// An array whose header has been read.
pub(crate) struct Npy {
    pub(crate) shape: Vec<usize>,
    fortran_order: bool,
    data: Data,
}

impl Npy {
    pub(crate) fn open(source: &Source) -> Result<Self> {
        let (Header { descriptor, fortran_order, shape }, skip) =
            header::read(&mut source.stream()?)?;
        let sample_type = parse_type(&descriptor).ok_or_else(|| {
            invalid!("the dtype '{}' is not a boolean, integer or float", descriptor.escape_debug())
        })?;
        let data = Data {
            gzipped: source.is_gzipped()?,
            skip,
            is_boolean: descriptor.ends_with("b1"),
            big_endian: descriptor.starts_with('>'),
            ..Data::new(source.clone(), sample_type)
        };
        Ok(Self { fortran_order, shape, data })
    }

    /// With the user's axes, or else with those that its shape and the request suggest.
    pub(crate) fn into_array(self, request: Request) -> Result<Array> {
        let Data { is_boolean, sample_type, gzipped, skip, ref source, .. } = self.data;
        if !gzipped {
            let len = raster::product(&self.shape).saturating_mul(sample_type.bytes as u64);
            sequel::refuse(&sequel::behind(source, skip.saturating_add(len))?)?;
        }
        let given = request.axes(&[self.shape.len()])?;
        let axes = given.as_deref().map_or_else(|| guess_axes(&self.shape, request), Ok)?;
        let mut axes: Vec<_> = axes.iter().copied().zip(self.shape).collect();
        if self.fortran_order {
            axes.reverse();
        }
        Ok(Array::plain(axes, self.data, if is_boolean { 1.0 } else { sample_type.full_scale() }))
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
        let dim = if self.fortran_order { (width, rows, 1) } else { (1, rows, width) };
        Ok(with_samples!(self.data.read(0, dim)?, array => {
            let array = if self.fortran_order { array.reversed_axes() } else { array };
            array.slice(s![.., .., ..columns]).iter().map(|value| value.to_f64()).collect()
        }))
    }
}

/// What the axes of an array of this shape are, where nothing names them.
pub(crate) fn guess_axes(shape: &[usize], request: Request) -> Result<&'static [Axis]> {
    use Axis::{Channel, Frame, X, Y, Z};
    let Request { selection, purpose } = request;
    let is_film = request.unnamed_axis() == Frame;
    let wants_channel = selection.channel.is_some() || purpose == Purpose::Channels;
    let is_cut_flat = matches!(selection.roi, Some(Roi::Flat(_)));
    Ok(match *shape {
        [_, _] => &[Y, X],
        [_, _, 1..=4] if request.prefers_picture() => &[Y, X, Channel],
        [_, _, 2..=4] if selection.channel.is_some() => &[Y, X, Channel],
        // Only a picture has a rectangle cut from it.
        [(2..), _, _]
            if purpose == Purpose::Channels && is_cut_flat && selection.frame.is_none() =>
        {
            &[Y, X, Channel]
        }
        [_, _, _] if is_film => &[Frame, Y, X],
        [_, _, _] => &[Z, Y, X],
        [1, 1, _, _] => &[Frame, Z, Y, X],
        [_, _, _, 1..=4] if is_film => &[Frame, Y, X, Channel],
        [frames, _, _, _] if frames == 1 || is_film || selection.frame.is_some() => {
            &[Frame, Z, Y, X]
        }
        [_, _, _, channels] if wants_channel || channels == 1 => &[Z, Y, X, Channel],
        [_, _, _, _] if purpose != Purpose::Overlay => {
            return Err(invalid!(
                "the array has four axes: take the first as time with --frames all or --frame, \
                 pick from the last with --channel, or name them with --axes"
            ));
        }
        [_, _, _, _, _] => return Err(invalid!("the array has five axes: name them with --axes")),
        _ => return Err(invalid!("an array of shape {shape:?} is not (z, y, x) or (y, x)")),
    })
}

pub(crate) fn is_npy(source: &Source) -> Result<bool> {
    Ok(source.stream()?.head(MAGIC.len() as u64)? == MAGIC)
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
    out.write_all(&header::written(&format!("{order}{letter}{bytes}"), &voxels.shape))?;
    voxels.bytes.write_to(&mut out)
}
