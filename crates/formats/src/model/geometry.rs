//! Where a volume's voxels lie in space.

use super::affine::{self, Affine};
use super::forms::Forms;
use super::part::Part;
use super::space::Space;
use super::unit;
use crate::raster::Dim;

/// The size of a volume's voxels and, if its file says, their place in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Geometry {
    pub(crate) spacing: [f64; 3],
    /// In ASCII, if it is one that we know.
    pub(crate) unit: Option<String>,
    pub(crate) flat: bool,
    pub(crate) placement: Placement,
    /// The spacing comes from fields of a NRRD header that ITK passes over.
    pub(crate) itk_misreads_spacing: bool,
    pub(crate) lacks_slice_step: bool,
    /// What was read of the volume, if not all. The placement stays the whole's.
    pub(crate) part: Option<Part>,
}

/// A place in the world in the terms of the format that gave it, so that it is written back
/// exactly.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Placement {
    None,
    Nifti(Forms),
    Nrrd(Option<Space>),
    /// OME-Zarr's scale and translation. Its frame has no name, and so counts as LPS.
    Upright(Affine),
}

impl Geometry {
    /// A spacing that the file does not give is 0 or NaN.
    pub(crate) fn new(spacing: [f64; 3], unit: Option<&str>, flat: bool) -> Self {
        let mut geometry = Self {
            spacing: spacing.map(positive),
            unit: unit.and_then(unit::plain).map(str::to_owned),
            flat,
            placement: Placement::None,
            itk_misreads_spacing: false,
            lacks_slice_step: false,
            part: None,
        };
        geometry.lacks_slice_step = !flat && geometry.is_calibrated() && !spacing[2].is_normal();
        geometry
    }

    /// That of a plain 2D picture.
    pub fn flat() -> Self {
        Self::new([1.0; 3], None, true)
    }

    /// That of a volume with this spacing in x, y and z, and no place in the world.
    pub fn from_spacing(spacing: [f64; 3]) -> Self {
        Self::new(spacing, None, false)
    }

    /// That of cubic voxels along +x, +y and +z. NIfTI and NRRD both get these very numbers.
    pub fn placed(first_centre: [f64; 3], voxel: f64) -> Self {
        let unplaced = Self::from_spacing([voxel; 3]);
        let space = Space::in_ras(affine::diagonal(unplaced.spacing, first_centre));
        Self { placement: Placement::Nrrd(Some(space)), ..unplaced }
    }

    /// The distance between voxels in x, y and z: positive, and 1 where the file does not say.
    pub fn spacing(&self) -> [f64; 3] {
        self.spacing
    }

    /// Whether the file gives the size of a pixel, but not the distance between slices.
    pub fn lacks_slice_step(&self) -> bool {
        self.lacks_slice_step
    }

    /// The same origin and directions with another spacing.
    pub fn with_spacing(mut self, spacing: [f64; 3]) -> Self {
        let spacing = spacing.map(positive);
        if let Placement::Nifti(Forms { sform: map, .. })
        | Placement::Nrrd(Some(Space { to_world: map, .. }))
        | Placement::Upright(map) = &mut self.placement
        {
            *map = affine::with_steps(*map, spacing);
        }
        Self { spacing, itk_misreads_spacing: false, lacks_slice_step: false, ..self }
    }

    /// The rows of the map from voxel indices `(x, y, z, 1)` to the file's own frame, if it has
    /// one.
    pub fn to_world(&self) -> Option<[[f64; 4]; 3]> {
        self.whole_to_world().map(|map| self.moved_to_part(map))
    }

    fn moved_to_part(&self, map: Affine) -> Affine {
        self.part.map_or(map, |part| affine::from_corner(map, part.corner))
    }

    fn whole_to_world(&self) -> Option<Affine> {
        match &self.placement {
            Placement::None => None,
            Placement::Nifti(forms) => forms.to_world(self.spacing),
            Placement::Nrrd(space) => space.as_ref().map(|space| space.to_world),
            Placement::Upright(map) => Some(*map),
        }
    }

    pub(crate) fn of_part(self, part: Part) -> Self {
        Self { part: (!part.is_whole()).then_some(part), ..self }
    }

    /// The indices x, y and z that the first voxel has in the whole volume.
    pub fn corner(&self) -> [usize; 3] {
        self.part.map_or([0; 3], |part| part.corner)
    }

    /// The lengths of z, y and x in the whole volume, if only a part of it was read.
    pub fn whole_dim(&self) -> Option<(usize, usize, usize)> {
        self.part.map(|Part { whole: [x, y, z], .. }| (z, y, x))
    }

    /// That of a file which holds only the part. If the whole has no place, it lies at the origin.
    pub(crate) fn standing_alone(&self) -> Self {
        let placement = match self.placement.clone() {
            whole if self.corner() == [0; 3] => whole,
            Placement::Nifti(forms) => Placement::Nifti(forms.of_part(self.spacing, self.corner())),
            Placement::Nrrd(Some(space)) => {
                let to_world = self.moved_to_part(space.to_world);
                Placement::Nrrd(Some(Space { to_world, ..space }))
            }
            _ => Placement::Upright(self.along_world_axes()),
        };
        Self { placement, part: None, ..self.clone() }
    }

    /// The whole's maps that need only a scale and a translation: its own, and the one into LPS.
    fn upright_maps(&self) -> Vec<Affine> {
        if let Placement::Upright(map) = self.placement {
            return vec![map];
        }
        let in_lps = self.in_ras().map(|[stated, _]| affine::flip_rows(stated, 2));
        self.whole_to_world()
            .into_iter()
            .chain(in_lps)
            .filter(|&it| affine::is_upright(it))
            .collect()
    }

    /// Whether it has a place that a scale and a translation cannot give.
    pub(crate) fn is_turned(&self) -> bool {
        self.whole_to_world().is_some() && self.upright_maps().is_empty()
    }

    /// Its place as a scale and a translation. A whole that has no such place lies at the origin.
    pub(crate) fn along_world_axes(&self) -> Affine {
        let whole = self.upright_maps().first().copied();
        self.moved_to_part(whole.unwrap_or(affine::diagonal(self.spacing, [0.0; 3])))
    }

    /// Whether both put their voxels in the same places, or one has no place in the world.
    pub fn lies_on(&self, other: &Self) -> bool {
        let Some((own, others)) = self.in_ras().zip(other.in_ras()) else { return true };
        let factor = unit::conversion(self.unit.as_deref(), other.unit.as_deref()).unwrap_or(1.0);
        let is_upright = |it: &Self| matches!(it.placement, Placement::Upright(_));
        if is_upright(self) != is_upright(other) {
            // OME-Zarr holds the other's numbers in either frame, and none of a volume that is turned.
            let (own, others) = (self.upright_maps(), other.upright_maps());
            let is_among =
                |&it| others.iter().any(|&map| affine::are_alike(affine::scaled(it, factor), map));
            return own.is_empty() || others.is_empty() || own.iter().any(is_among);
        }
        // A NRRD that was made from a NIfTI holds only one of its readings.
        let readings = if self.is_nifti() == other.is_nifti() { 1 } else { 2 };
        (own.into_iter().zip(others).take(readings))
            .any(|(own, other)| affine::are_alike(affine::scaled(own, factor), other))
    }

    /// The map into NIfTI's frame as the format's rules have it, and as ITK has it.
    pub(crate) fn in_ras(&self) -> Option<[Affine; 2]> {
        match &self.placement {
            Placement::None => None,
            Placement::Nifti(forms) => {
                Some([forms.to_world(self.spacing)?, forms.to_world_in_itk(self.spacing)?])
            }
            Placement::Nrrd(space) => space.as_ref().map(|space| [space.to_ras(); 2]),
            Placement::Upright(map) => Some([affine::flip_rows(*map, 2); 2]),
        }
    }

    /// Whether the place in the world says more than the spacing does.
    pub(crate) fn is_moved_or_turned(&self) -> bool {
        let plain = affine::diagonal(self.spacing, [0.0; 3]);
        // The plain directions of ITK's frame, as it writes them to NIfTI, say nothing either.
        let plains = [plain, affine::flip_rows(plain, 2)];
        self.to_world().is_some_and(|map| !plains.iter().any(|&it| affine::are_alike(map, it)))
    }

    /// Whether the file gives a unit or a spacing.
    pub fn is_calibrated(&self) -> bool {
        self.unit.is_some() || self.spacing != [1.0; 3]
    }

    /// Whether both give a size for their pixels, and those differ by more than rounding.
    pub(crate) fn has_other_pixels_than(&self, other: &Self) -> bool {
        let factor = unit::conversion(self.unit.as_deref(), other.unit.as_deref()).unwrap_or(1.0);
        let differs =
            |axis: usize| (self.spacing[axis] * factor / other.spacing[axis] - 1.0).abs() > 1e-3;
        self.is_calibrated() && other.is_calibrated() && (differs(0) || differs(1))
    }

    /// Whether the file has two axes rather than three.
    pub fn is_flat(&self) -> bool {
        self.flat
    }

    /// Whether the file is NIfTI.
    pub fn is_nifti(&self) -> bool {
        matches!(self.placement, Placement::Nifti(_))
    }

    /// The lengths of the axes that a file of this geometry has, slowest first.
    pub(crate) fn stored_shape(&self, (depth, height, width): Dim) -> Vec<usize> {
        if self.flat && depth == 1 { vec![height, width] } else { vec![depth, height, width] }
    }
}

fn positive(length: f64) -> f64 {
    if length.is_normal() { length.abs() } else { 1.0 }
}
