//! NIfTI's two ways to place a volume in RAS space: the qform and the sform.

use std::array;

use nifti::XForm;

use super::affine::{self, Affine};

/// The geometry of a header, as stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Forms {
    /// NIfTI-1's floats would round these numbers.
    pub(crate) from_nifti2: bool,
    /// Of the qform and the sform; one that is 0 is not in use.
    pub(crate) codes: [i32; 2],
    pub(crate) quaternion_and_offset: [f64; 6],
    pub(crate) left_handed: bool,
    /// Which of `pixdim`'s spacings are negative.
    pub(crate) reversed: [bool; 3],
    pub(crate) sform: Affine,
    pub(crate) time_unit_bits: u8,
}

impl Forms {
    /// The sform if it is in use, or else the qform.
    pub(crate) fn to_world(&self, spacing: [f64; 3]) -> Option<Affine> {
        let [qform, sform] = self.in_use(spacing);
        sform.or(qform)
    }

    /// The map that ITK takes, and with it 3D Slicer and ANTs. It prefers the qform to an sform
    /// that is sheared or not the scanner's, and takes lengths and their signs from `pixdim`.
    pub(crate) fn to_world_in_itk(&self, spacing: [f64; 3]) -> Option<Affine> {
        let [qform, sform] = self.in_use(spacing);
        let is_preferred = |sform: &Affine| {
            self.codes[1] == XForm::ScannerAnat as i32 && !affine::is_sheared(*sform)
        };
        let lps = affine::diagonal([-1.0, -1.0, 1.0], [0.0; 3]);
        let form = (sform.filter(is_preferred).or(qform).or(sform))
            .or(self.reversed.contains(&true).then_some(lps))?;
        Some(affine::with_steps(form, self.signed(spacing)))
    }

    /// Those of a part whose first voxel has these indices.
    pub(crate) fn of_part(mut self, spacing: [f64; 3], corner: [usize; 3]) -> Self {
        let origin = |form| affine::from_corner(form, corner).map(|row| row[3]);
        if self.to_world(spacing).is_none() {
            // ITK takes such a file to run along LPS, from the origin.
            let lps = |steps, origin| affine::flip_rows(affine::diagonal(steps, origin), 2);
            self.codes = [XForm::Unknown, XForm::ScannerAnat].map(|code| code as i32);
            self.sform = lps(spacing, origin(affine::diagonal(self.signed(spacing), [0.0; 3])));
            return self;
        }
        let offset = origin(self.qform(spacing));
        self.quaternion_and_offset[3..].copy_from_slice(&offset);
        Self { sform: affine::from_corner(self.sform, corner), ..self }
    }

    /// The spacing as `pixdim` has it.
    pub(crate) fn signed(&self, spacing: [f64; 3]) -> [f64; 3] {
        array::from_fn(|axis| if self.reversed[axis] { -spacing[axis] } else { spacing[axis] })
    }

    /// The qform and the sform.
    fn in_use(&self, spacing: [f64; 3]) -> [Option<Affine>; 2] {
        [(self.codes[0], self.qform(spacing)), (self.codes[1], self.sform)].map(|(code, form)| {
            (code > 0 && form.as_flattened().iter().all(|v| v.is_finite())).then_some(form)
        })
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
