//! The geometry of a NIfTI header.

use nifti::{Unit, XForm};

use super::header::Header;
use super::layout::{self, Fields};
use crate::model::{Forms, Geometry, Placement, affine};

const UNITS: [(Unit, &str); 3] = [(Unit::Meter, "m"), (Unit::Mm, "mm"), (Unit::Micron, "um")];

pub(super) fn read_geometry(header: &Header, flat: bool) -> Geometry {
    let unit = UNITS.into_iter().find(|&(code, _)| code as u8 == header.space_unit);
    let reversed = header.spacing.map(|step| step < 0.0);
    Geometry {
        placement: Placement::Nifti(Forms { reversed, ..header.forms.clone() }),
        ..Geometry::new(header.spacing, unit.map(|(_, name)| name), flat)
    }
}

fn unit_code(geometry: &Geometry) -> Unit {
    let unit = UNITS.into_iter().find(|&(_, name)| Some(name) == geometry.unit.as_deref());
    unit.map_or(Unit::Unknown, |(code, _)| code)
}

pub(super) fn write_geometry(header: &mut Fields, geometry: &Geometry) {
    let forms = match (&geometry.placement, geometry.in_ras()) {
        (Placement::Nifti(forms), _) => forms.clone(),
        (_, None) => Forms::default(),
        (_, Some([sform, _])) => {
            let codes = [XForm::Unknown, XForm::ScannerAnat].map(|code| code as i32);
            Forms { codes, sform, ..Forms::default() }
        }
    };
    let [x, y, z] = forms.signed(geometry.spacing);
    let qfac = if forms.left_handed { -1.0 } else { 1.0 };
    header.set(layout::PIXDIM, &[qfac, x, y, z, 1.0, 1.0, 1.0, 1.0]);
    header.set(layout::XYZT_UNITS, &[(unit_code(geometry) as u8 | forms.time_unit_bits).into()]);
    header.set(layout::QFORM_AND_SFORM_CODE, &forms.codes.map(f64::from));
    header.set(layout::QUATERN_AND_QOFFSET, &forms.quaternion_and_offset);
    header.set(layout::SROWS, forms.sform.as_flattened());
}

/// What a NIfTI file cannot say of this geometry, or says in a way that ITK reads otherwise.
pub(crate) fn caveat(geometry: &Geometry) -> Option<String> {
    let cause = match (&geometry.placement, unit_code(geometry), &geometry.unit) {
        (Placement::Nrrd(Some(space)), ..) if affine::is_sheared(space.to_world) => {
            "the input's axes are not at right angles, which ITK refuses in NIfTI".to_owned()
        }
        (_, Unit::Unknown, Some(unit)) => {
            format!("NIfTI has no code for the unit {unit}, so its lengths will pass for mm")
        }
        (Placement::Nrrd(_), Unit::Meter | Unit::Micron, Some(unit)) => {
            format!("ITK converts {unit} to mm in NIfTI, but not in the input's NRRD")
        }
        _ => return None,
    };
    Some(format!("{cause}; .nrrd keeps the geometry as it is"))
}
