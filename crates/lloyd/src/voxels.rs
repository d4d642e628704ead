//! A grid of voxels, each with the number of the cell that holds its centre.

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DVec3};

use crate::{Error, Solid, require};

/// A centre within this share of a box from its side is inside, and so is one within this share of
/// a voxel from where its row crosses a surface.
const SIDE_ROUNDING: f64 = 1e-9;

/// `Voxels` in `kernels/lloyd/voxels.cu`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Voxels {
    pub(crate) first_centre: DVec3,
    pub(crate) side: f64,
    /// A box's centre, and the rows that give a step's fractions of its edges.
    box_centre: DVec3,
    to_fractions: [DVec3; 3],
    /// Along x, y and z.
    pub(crate) counts: [u32; 3],
    padding: u32,
}

impl Voxels {
    pub(crate) fn new(solid: &Solid, first_centre: DVec3, side: f64, counts: [u32; 3]) -> Self {
        let inverse = solid.lattice().map_or(DMat3::ZERO, |lattice| lattice.edges().inverse());
        let (box_centre, to_fractions) =
            (solid.enclosure.centre, [0, 1, 2].map(|it| inverse.row(it)));
        Self { first_centre, side, box_centre, to_fractions, counts, padding: 0 }
    }

    /// From the lowest corner of the solid's bounds, as many as have their centres within them.
    pub(crate) fn over(solid: &Solid, side: f64) -> Result<Self, Error> {
        let sides = solid.bounds.high - solid.bounds.low;
        let counts = (sides / side - 0.5 - SIDE_ROUNDING).ceil();
        let solid_is = || format!("the solid measures {}", sides.as_vec3());
        require(side > 0.0 && counts.min_element() >= 1.0, || {
            format!("a `voxel` of {side} leaves none: {}", solid_is())
        })?;
        require(counts.element_product() <= f64::from(u32::MAX), || {
            format!("a `voxel` of {side} makes over 2^32 - 1 of them: {}", solid_is())
        })?;
        Ok(Self::new(solid, solid.bounds.low + side / 2.0, side, counts.as_uvec3().into()))
    }

    pub(crate) fn len(&self) -> usize {
        self.counts.iter().map(|&count| count as usize).product()
    }

    /// By z, y and x.
    pub(crate) fn dim(&self) -> (usize, usize, usize) {
        let [x, y, z] = self.counts.map(|count| count as usize);
        (z, y, x)
    }

    #[inline]
    pub(crate) fn centre(&self, (z, y, x): (usize, usize, usize)) -> DVec3 {
        self.first_centre + DVec3::new(x as f64, y as f64, z as f64) * self.side
    }

    /// The first voxel of a row that is past a crossing, which is 1 if it leaves the solid.
    pub(crate) fn first_past(&self, distance: f64, sign: i32) -> usize {
        (distance / self.side + f64::from(sign) * SIDE_ROUNDING).ceil() as usize
    }

    #[inline]
    pub(crate) fn is_in_box(&self, point: DVec3) -> bool {
        self.to_fractions
            .iter()
            .all(|row| row.dot(point - self.box_centre).abs() <= 0.5 + SIDE_ROUNDING)
    }
}
