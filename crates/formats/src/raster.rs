//! Arrays of samples as the bytes that files store, allocated only once their size is plausible.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Read, Write};

use gpuvision_memory::attempt;
use gpuvision_samples::{MAX_POINTS, Sample, Samples, with_samples};
use ndarray::{Array, Array3, ArrayView, Dimension};
use rayon::prelude::*;

use crate::error::{Error, Result, invalid};

pub(crate) type Dim = (usize, usize, usize);

type Fill<'a> = Box<dyn FnOnce(&mut [u8]) -> Result<()> + 'a>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Unsigned,
    Signed,
    Float,
}

/// How one sample is stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SampleType {
    pub(crate) kind: Kind,
    pub(crate) bytes: usize,
}

impl SampleType {
    pub(crate) const fn new(kind: Kind, bytes: usize) -> Self {
        Self { kind, bytes }
    }

    pub(crate) fn of(samples: &Samples) -> Self {
        let kind = match samples {
            Samples::U8(_) | Samples::U16(_) | Samples::U32(_) | Samples::U64(_) => Kind::Unsigned,
            Samples::I8(_) | Samples::I16(_) | Samples::I32(_) | Samples::I64(_) => Kind::Signed,
            Samples::F32(_) | Samples::F64(_) => Kind::Float,
        };
        fn width<T>(_: &Array3<T>) -> usize {
            size_of::<T>()
        }
        Self::new(kind, with_samples!(samples, array => width(array)))
    }

    /// The value of white.
    pub(crate) fn full_scale(self) -> f64 {
        let bits = 8 * self.bytes as i32;
        match self.kind {
            Kind::Unsigned => 2_f64.powi(bits) - 1.0,
            Kind::Signed => 2_f64.powi(bits - 1) - 1.0,
            Kind::Float => 1.0,
        }
    }

    /// An array of this type, with the native-endian bytes that `fill` gives it.
    pub(crate) fn filled(
        self,
        dim: Dim,
        fill: impl FnOnce(&mut [u8]) -> Result<()>,
    ) -> Result<Samples> {
        self.filled_by(dim, Box::new(fill))
    }

    /// Not generic, or each reader would compile it for every sample type.
    fn filled_by(self, dim: Dim, fill: Fill) -> Result<Samples> {
        Ok(match (self.kind, self.bytes) {
            (Kind::Unsigned, 1) => filled::<u8>(dim, fill)?.into(),
            (Kind::Unsigned, 2) => filled::<u16>(dim, fill)?.into(),
            (Kind::Unsigned, 4) => filled::<u32>(dim, fill)?.into(),
            (Kind::Unsigned, 8) => filled::<u64>(dim, fill)?.into(),
            (Kind::Signed, 1) => filled::<i8>(dim, fill)?.into(),
            (Kind::Signed, 2) => filled::<i16>(dim, fill)?.into(),
            (Kind::Signed, 4) => filled::<i32>(dim, fill)?.into(),
            (Kind::Signed, 8) => filled::<i64>(dim, fill)?.into(),
            (Kind::Float, 2) => {
                let halves = filled::<u16>(dim, fill)?;
                collect(dim, halves.iter().map(|&bits| half::f16::from_bits(bits).to_f32()))?.into()
            }
            (Kind::Float, 4) => filled::<f32>(dim, fill)?.into(),
            (Kind::Float, 8) => filled::<f64>(dim, fill)?.into(),
            (_, bytes) => return Err(invalid!("samples of {bytes} bytes are not supported")),
        })
    }

    /// An array whose planes along the first axis `fill` gives their bytes, on all threads.
    pub(crate) fn stacked(
        self,
        dim: Dim,
        fill: impl Fn(usize, &mut [u8]) -> Result<()> + Sync,
    ) -> Result<Samples> {
        self.stacked_by(dim, &fill)
    }

    fn stacked_by(
        self,
        dim: Dim,
        fill: &(dyn Fn(usize, &mut [u8]) -> Result<()> + Sync),
    ) -> Result<Samples> {
        self.filled(dim, |all| {
            let slots = all.par_chunks_mut(all.len() / dim.0).enumerate();
            slots
                .map(|(index, slot)| fill(index, slot))
                .find_first(Result::is_err)
                .unwrap_or(Ok(()))
        })
    }

    /// Reads samples straight into their array.
    pub(crate) fn read(self, reader: &mut dyn Read, dim: Dim, big_endian: bool) -> Result<Samples> {
        self.filled(dim, |bytes| {
            reader.read_exact(bytes)?;
            if big_endian != cfg!(target_endian = "big") {
                swap_bytes(bytes, self.bytes);
            }
            Ok(())
        })
    }
}

impl fmt::Display for SampleType {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name = match self.kind {
            Kind::Unsigned => "uint",
            Kind::Signed => "int",
            Kind::Float => "float",
        };
        write!(formatter, "{name}{}", 8 * self.bytes)
    }
}

fn filled<T: Sample>(dim: Dim, fill: impl FnOnce(&mut [u8]) -> Result<()>) -> Result<Array3<T>> {
    let mut values = zeroed(product(&[dim.0, dim.1, dim.2]))?;
    fill(bytemuck::cast_slice_mut(&mut values))?;
    Ok(Array3::from_shape_vec(dim, values).expect("the length is the shape's product"))
}

/// An array of the given values, in raster order.
pub(crate) fn collect<T: Sample>(dim: Dim, values: impl Iterator<Item = T>) -> Result<Array3<T>> {
    filled(dim, |bytes| {
        let slots: &mut [T] = bytemuck::cast_slice_mut(bytes);
        values.enumerate().for_each(|(index, value)| slots[index] = value);
        Ok(())
    })
}

/// Zeros whose pages the system supplies on first use, so a decoder takes memory as it goes.
pub(crate) fn zeroed<T: Sample>(len: u64) -> Result<Vec<T>> {
    let values =
        usize::try_from(len).ok().and_then(|len| attempt(|| bytemuck::try_zeroed_vec(len)).ok());
    values.ok_or(Error::Memory(len.saturating_mul(size_of::<T>() as u64)))
}

/// The product of lengths from a header, which saturates instead of overflowing.
pub(crate) fn product(lengths: &[usize]) -> u64 {
    lengths.iter().fold(1, |product, &length| product.saturating_mul(length as u64))
}

/// Refuses a picture or volume with no points or too many.
pub(crate) fn check_points(sides: &[usize]) -> Result<()> {
    let size = || sides.iter().map(usize::to_string).collect::<Vec<_>>().join(" x ");
    match product(sides) {
        0 => Err(invalid!("its size is {}, so it holds nothing", size())),
        1..=MAX_POINTS => Ok(()),
        _ => Err(Error::Points(size())),
    }
}

/// Refuses a header that declares more bytes than its file can yield.
pub(crate) fn check_fits(declared: u64, capacity: u64) -> Result<()> {
    if declared > capacity {
        return Err(invalid!(
            "the file is cut short or damaged: it is too small for the {declared} bytes of data \
             that its header declares"
        ));
    }
    Ok(())
}

/// The integer in up to eight bytes.
pub(crate) fn unsigned(bytes: &[u8], big_endian: bool) -> u64 {
    let push = |value: u64, &byte| value << 8 | u64::from(byte);
    if big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rfold(0, push) }
}

pub(crate) fn swap_bytes(bytes: &mut [u8], width: usize) {
    match width {
        2 => bytes.as_chunks_mut::<2>().0.iter_mut().for_each(|sample| sample.reverse()),
        4 => bytes.as_chunks_mut::<4>().0.iter_mut().for_each(|sample| sample.reverse()),
        8 => bytes.as_chunks_mut::<8>().0.iter_mut().for_each(|sample| sample.reverse()),
        _ => {}
    }
}

/// Spreads a row of 1, 2 or 4-bit samples, first sample in the high bits, over a byte each.
pub(crate) fn unpack_bits(packed: &[u8], bits: usize, samples: &mut [u8]) {
    for (group, byte) in samples.chunks_mut(8 / bits).zip(packed) {
        for (place, sample) in group.iter_mut().enumerate() {
            *sample = (byte << (place * bits)) >> (8 - bits);
        }
    }
}

/// The array with its last axis fastest, copied only if it is stored otherwise.
pub(crate) fn into_raster_order<T: Sample, D: Dimension>(
    array: Array<T, D>,
    dim: Dim,
) -> Result<Samples> {
    Ok(if array.is_standard_layout() {
        array.into_shape_with_order(dim).expect("the callers keep the length").into()
    } else {
        collect(dim, array.iter().copied())?.into()
    })
}

/// The bytes of an array in raster order and little-endian, which is how every writer stores them.
pub(crate) fn little_endian<'a, T: Sample, D: Dimension>(
    array: ArrayView<'a, T, D>,
) -> Cow<'a, [u8]> {
    let mut bytes: Cow<[u8]> = match array.to_slice() {
        Some(values) => bytemuck::cast_slice(values).into(),
        None => array.iter().flat_map(bytemuck::bytes_of).copied().collect(),
    };
    if cfg!(target_endian = "big") {
        swap_bytes(bytes.to_mut(), size_of::<T>());
    }
    bytes
}

/// A volume that is ready to be written.
pub(crate) struct Voxels<'a> {
    /// Little-endian, x fastest.
    pub(crate) bytes: Bytes<'a>,
    pub(crate) sample_type: SampleType,
    /// The lengths of z, y and x, or of y and x for a picture.
    pub(crate) shape: Vec<usize>,
}

pub(crate) enum Bytes<'a> {
    Whole(Cow<'a, [u8]>),
    /// A function that writes them in order as they arrive from elsewhere.
    Arriving(&'a dyn Fn(&mut dyn Write) -> io::Result<()>),
}

impl Bytes<'_> {
    pub(crate) fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Whole(bytes) => out.write_all(bytes),
            Self::Arriving(write) => write(out),
        }
    }

    pub(crate) fn whole(&self) -> io::Result<Cow<'_, [u8]>> {
        match self {
            Self::Whole(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::Arriving(write) => {
                let mut bytes = Vec::new();
                write(&mut bytes).map(|()| bytes.into())
            }
        }
    }
}

impl Voxels<'_> {
    pub(crate) fn dim(&self) -> Dim {
        match self.shape[..] {
            [height, width] => (1, height, width),
            [depth, height, width] => (depth, height, width),
            _ => unreachable!("there are 2 or 3 axes"),
        }
    }
}
