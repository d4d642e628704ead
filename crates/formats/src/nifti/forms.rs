//! The geometry of a NIfTI header.

use super::header::{self, Header, Storage, Version};
use crate::model::{Forms, Geometry, Placement, unit};

const UNIT_CODES: [(u8, &str); 3] = [(1, "m"), (2, "mm"), (3, "um")];
const SPACE_UNIT_BITS: u8 = 7;
const SCANNER_FRAME: f64 = 1.0;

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
