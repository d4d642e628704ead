//! What we use of a NIfTI or Analyze header.

use nifti::{Endianness, NiftiError, NiftiHeader};

use super::layout::{self, Fields, Version};
use crate::error::{Error, Result, invalid};
use crate::model::Forms;
use crate::source::Source;

/// The bits of `xyzt_units` that are not for time.
const SPACE_UNIT_BITS: u8 = 7;

/// What a header's signature says of its file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    Single,
    /// A `.hdr` and an `.img`.
    Pair,
}

/// The fields, at widths that suit both versions.
pub(super) struct Header {
    pub(super) version: Version,
    pub(super) storage: Storage,
    pub(super) big_endian: bool,
    pub(super) dim: [i64; 8],
    pub(super) datatype: i16,
    pub(super) spacing: [f64; 3],
    pub(super) vox_offset: f64,
    pub(super) slope_and_intercept: [f64; 2],
    pub(super) space_unit: u8,
    pub(super) forms: Forms,
}

impl Header {
    pub(super) fn read(source: &Source) -> Result<Self> {
        let bytes = source.stream()?.head(Version::Two.len() as u64)?;
        let (version, big_endian) =
            Version::detect(&bytes).ok_or_else(|| invalid!("not a NIfTI or Analyze header"))?;
        if bytes.len() < version.len() {
            return Err(Error::Cut);
        }
        let fields = Fields { version, big_endian, bytes };
        if version == Version::Two {
            return Ok(Self::of_nifti2(&fields));
        }
        match NiftiHeader::from_reader(&fields.bytes[..]) {
            Ok(header) => Ok(Self::of_nifti1(&header)),
            // The header has no signature.
            Err(NiftiError::InvalidFormat) => Ok(Self::of_analyze(&fields)),
            Err(error) => Err(Error::undecodable("NIfTI", error)),
        }
    }

    fn of_nifti1(header: &NiftiHeader) -> Self {
        let [qfac, x, y, z, ..] = header.pixdim.map(f64::from);
        let NiftiHeader { quatern_b: b, quatern_c: c, quatern_d: d, .. } = *header;
        let quaternion_and_offset = [b, c, d, header.quatern_x, header.quatern_y, header.quatern_z];
        let is_single = header.magic == *nifti::header::MAGIC_CODE_NIP1;
        Self {
            version: Version::One,
            storage: if is_single { Storage::Single } else { Storage::Pair },
            big_endian: header.endianness == Endianness::Big,
            // The crate has these as unsigned, unlike the standard.
            dim: header.dim.map(|length| (length as i16).into()),
            datatype: header.datatype,
            spacing: [x, y, z],
            vox_offset: header.vox_offset.into(),
            slope_and_intercept: [header.scl_slope, header.scl_inter].map(f64::from),
            space_unit: header.xyzt_units & SPACE_UNIT_BITS,
            forms: Forms {
                codes: [header.qform_code, header.sform_code].map(i32::from),
                quaternion_and_offset: quaternion_and_offset.map(f64::from),
                left_handed: qfac < 0.0,
                sform: [header.srow_x, header.srow_y, header.srow_z].map(|row| row.map(f64::from)),
                time_unit_bits: header.xyzt_units & !SPACE_UNIT_BITS,
                ..Forms::default()
            },
        }
    }

    /// NIfTI's forerunner: a pair with no units and no place in the world.
    fn of_analyze(fields: &Fields) -> Self {
        let [_, spacing @ ..] = fields.get::<4>(layout::PIXDIM);
        Self {
            version: fields.version,
            storage: Storage::Pair,
            big_endian: fields.big_endian,
            dim: fields.get(layout::DIM).map(|length| length as i64),
            datatype: fields.get::<1>(layout::DATATYPE_AND_BITPIX)[0] as i16,
            spacing,
            vox_offset: fields.get::<1>(layout::VOX_OFFSET)[0],
            slope_and_intercept: fields.get(layout::SCL_SLOPE_AND_INTER),
            space_unit: 0,
            forms: Forms::default(),
        }
    }

    fn of_nifti2(fields: &Fields) -> Self {
        let units = fields.get::<1>(layout::XYZT_UNITS)[0] as u8;
        Self {
            storage: if fields.is_single_file() { Storage::Single } else { Storage::Pair },
            space_unit: units & SPACE_UNIT_BITS,
            forms: Forms {
                from_nifti2: true,
                codes: fields.get(layout::QFORM_AND_SFORM_CODE).map(|code| code as i32),
                quaternion_and_offset: fields.get(layout::QUATERN_AND_QOFFSET),
                left_handed: fields.get::<1>(layout::PIXDIM)[0] < 0.0,
                sform: bytemuck::cast(fields.get::<12>(layout::SROWS)),
                time_unit_bits: units & !SPACE_UNIT_BITS,
                ..Forms::default()
            },
            ..Self::of_analyze(fields)
        }
    }
}
