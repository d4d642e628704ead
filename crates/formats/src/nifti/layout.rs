//! The fields of NIfTI-1 and NIfTI-2 headers, which differ only in place and width.
//!
//! The `nifti` crate reads neither NIfTI-2 nor Analyze, and writes only whole files by their
//! paths. This table serves for those.

use std::array;

use crate::raster;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Version {
    One,
    Two,
}

impl Version {
    /// The header's length, which is also its first field.
    pub(super) fn len(self) -> usize {
        match self {
            Self::One => 348,
            Self::Two => 540,
        }
    }

    /// Where data starts in a single file that has no extensions.
    pub(super) fn data_offset(self) -> usize {
        self.len() + 4
    }

    /// The version, and whether the file is big-endian.
    pub(super) fn detect(head: &[u8]) -> Option<(Self, bool)> {
        let first = *head.first_chunk()?;
        [Self::One, Self::Two].into_iter().find_map(|version| match version.len() as u32 {
            len if len == u32::from_le_bytes(first) => Some((version, false)),
            len if len == u32::from_be_bytes(first) => Some((version, true)),
            _ => None,
        })
    }

    /// The offset and bytes of a single file's signature. A pair has `i` for the `+`.
    fn magic(self) -> (usize, &'static [u8]) {
        match self {
            Self::One => (344, nifti::header::MAGIC_CODE_NIP1),
            Self::Two => (4, b"n+2\0\r\n\x1a\n"),
        }
    }
}

#[derive(Clone, Copy)]
enum Number {
    Integer(usize),
    F32,
    F64,
}
use Number::{F32, F64, Integer};

/// The offset and type of a field in each version. Arrays and runs of fields give their first.
#[derive(Clone, Copy)]
pub(super) struct Field([(usize, Number); 2]);

const SIZEOF_HDR: Field = Field([(0, Integer(4)), (0, Integer(4))]);
pub(super) const DIM: Field = Field([(40, Integer(2)), (16, Integer(8))]);
pub(super) const INTENT_CODE: Field = Field([(68, Integer(2)), (504, Integer(4))]);
pub(super) const DATATYPE_AND_BITPIX: Field = Field([(70, Integer(2)), (12, Integer(2))]);
pub(super) const PIXDIM: Field = Field([(76, F32), (104, F64)]);
pub(super) const VOX_OFFSET: Field = Field([(108, F32), (168, Integer(8))]);
pub(super) const SCL_SLOPE_AND_INTER: Field = Field([(112, F32), (176, F64)]);
pub(super) const XYZT_UNITS: Field = Field([(123, Integer(1)), (500, Integer(4))]);
pub(super) const QFORM_AND_SFORM_CODE: Field = Field([(252, Integer(2)), (344, Integer(4))]);
pub(super) const QUATERN_AND_QOFFSET: Field = Field([(256, F32), (352, F64)]);
pub(super) const SROWS: Field = Field([(280, F32), (400, F64)]);

/// A header as it is stored.
pub(super) struct Fields {
    pub(super) version: Version,
    pub(super) big_endian: bool,
    pub(super) bytes: Vec<u8>,
}

impl Fields {
    /// An empty little-endian header for a single file, up to where its data starts.
    pub(super) fn new(version: Version) -> Self {
        let mut header = Self { version, big_endian: false, bytes: vec![0; version.data_offset()] };
        let (offset, magic) = version.magic();
        header.bytes[offset..][..magic.len()].copy_from_slice(magic);
        header.set(SIZEOF_HDR, &[version.len() as f64]);
        header.set(VOX_OFFSET, &[version.data_offset() as f64]);
        header
    }

    pub(super) fn is_single_file(&self) -> bool {
        let (offset, magic) = self.version.magic();
        self.bytes[offset..].starts_with(&magic[..4])
    }

    fn locate(&self, field: Field) -> (usize, usize, Number) {
        let (offset, number) = field.0[self.version as usize];
        match number {
            Integer(len) => (offset, len, number),
            F32 => (offset, 4, number),
            F64 => (offset, 8, number),
        }
    }

    pub(super) fn get<const N: usize>(&self, field: Field) -> [f64; N] {
        let (offset, len, number) = self.locate(field);
        array::from_fn(|index| {
            let bits =
                raster::unsigned(&self.bytes[offset + index * len..][..len], self.big_endian);
            let unused = 64 - 8 * len;
            match number {
                Integer(_) => ((bits << unused) as i64 >> unused) as f64,
                F32 => f32::from_bits(bits as u32).into(),
                F64 => f64::from_bits(bits),
            }
        })
    }

    pub(super) fn set(&mut self, field: Field, values: &[f64]) {
        let (offset, len, number) = self.locate(field);
        for (slot, &value) in self.bytes[offset..].chunks_mut(len).zip(values) {
            let bits = match number {
                Integer(_) => value as i64 as u64,
                F32 => (value as f32).to_bits().into(),
                F64 => value.to_bits(),
            };
            slot.copy_from_slice(&bits.to_le_bytes()[..len]);
        }
    }
}
