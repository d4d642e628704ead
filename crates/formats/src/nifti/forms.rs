//! NIfTI's two ways to place a volume in RAS space: the qform and the sform.

use std::array;

use super::header::{self, Header, Storage, Version};
use crate::volume::{Affine, Geometry, Placement, unit};

const UNIT_CODES: [(u8, &str); 3] = [(1, "m"), (2, "mm"), (3, "um")];
const SPACE_UNIT_BITS: u8 = 7;
const SCANNER_FRAME: f64 = 1.0;

/// The geometry of a header, as stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Forms {
    /// NIfTI-1's floats would round these numbers.
    pub(super) from_nifti2: bool,
    /// Of the qform and the sform; one that is 0 is not in use.
    codes: [f64; 2],
    quaternion_and_offset: [f64; 6],
    left_handed: bool,
    pub(crate) sform: Affine,
    time_unit_bits: u8,
}

impl Forms {
    /// The sform if it is in use, or else the qform.
    pub(crate) fn to_world(&self, spacing: [f64; 3]) -> Option<Affine> {
        let usable = |code: f64, affine: Affine| {
            (code > 0.0 && affine.as_flattened().iter().all(|v| v.is_finite())).then_some(affine)
        };
        usable(self.codes[1], self.sform).or_else(|| usable(self.codes[0], self.qform(spacing)))
    }

    fn qform(&self, mut spacing: [f64; 3]) -> Affine {
        let [b, c, d, x, y, z] = self.quaternion_and_offset;
        // As in nifti1_io, a remainder within float rounding of 0 is a half turn.
        let remainder = 1.0 - (b * b + c * c + d * d);
        let a = if remainder < 1e-7 { 0.0 } else { remainder.sqrt() };
        let norm = a * a + b * b + c * c + d * d;
        let rotation = [
            [a * a + b * b - c * c - d * d, 2.0 * (b * c - a * d), 2.0 * (b * d + a * c)],
            [2.0 * (b * c + a * d), a * a + c * c - b * b - d * d, 2.0 * (c * d - a * b)],
            [2.0 * (b * d - a * c), 2.0 * (c * d + a * b), a * a + d * d - b * b - c * c],
        ];
        if self.left_handed {
            spacing[2] = -spacing[2];
        }
        array::from_fn(|row| {
            let step = |axis: usize| rotation[row][axis] / norm * spacing[axis];
            [step(0), step(1), step(2), [x, y, z][row]]
        })
    }
}

pub(super) fn read_geometry(header: &Header, flat: bool) -> Geometry {
    let [qfac, spacing @ ..] = header.get::<4>(header::PIXDIM);
    let mut geometry = Geometry::new(spacing, None, flat);
    let mut forms = Forms::default();
    if header.storage() != Storage::Analyze {
        let units = header.get::<1>(header::XYZT_UNITS)[0] as u8;
        let unit = UNIT_CODES.into_iter().find(|&(code, _)| code == units & SPACE_UNIT_BITS);
        geometry.unit = unit.map(|(_, name)| name.to_owned());
        forms = Forms {
            from_nifti2: header.version == Version::Two,
            codes: header.get(header::QFORM_AND_SFORM_CODE),
            quaternion_and_offset: header.get(header::QUATERN_AND_QOFFSET),
            left_handed: qfac < 0.0,
            sform: bytemuck::cast(header.get::<12>(header::SROWS)),
            time_unit_bits: units & !SPACE_UNIT_BITS,
        };
    }
    Geometry { placement: Placement::Nifti(forms), ..geometry }
}

pub(super) fn write_geometry(header: &mut Header, geometry: &Geometry) {
    let forms = match &geometry.placement {
        Placement::None => Forms::default(),
        Placement::Nifti(forms) => forms.clone(),
        Placement::Nrrd(space) => {
            Forms { codes: [0.0, SCANNER_FRAME], sform: space.to_ras(), ..Forms::default() }
        }
    };
    let is_unit = |name| geometry.unit.as_ref().and_then(|it| unit::factor(it, name)) == Some(1.0);
    let unit_code =
        UNIT_CODES.into_iter().find(|(_, name)| is_unit(name)).map_or(0, |(code, _)| code);
    let ([x, y, z], qfac) = (geometry.spacing, if forms.left_handed { -1.0 } else { 1.0 });
    header.set(header::PIXDIM, &[qfac, x, y, z, 1.0, 1.0, 1.0, 1.0]);
    header.set(header::XYZT_UNITS, &[(unit_code | forms.time_unit_bits).into()]);
    header.set(header::QFORM_AND_SFORM_CODE, &forms.codes);
    header.set(header::QUATERN_AND_QOFFSET, &forms.quaternion_and_offset);
    header.set(header::SROWS, forms.sform.as_flattened());
}
