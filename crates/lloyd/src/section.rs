//! A plane section through a solid, as one slice of voxels.

use glam::DVec3;
use ndarray::{Array2, Array3, Axis};

use crate::Solid;
use crate::cpu::{Sites, voxels};
use crate::voxels::Voxels;

struct Section {
    axis: usize,
    pixels: Voxels,
    inside: Array3<u32>,
    area: f64,
}

/// In the plane along the axes that cuts the most: through the middle of the solid's bounds, or
/// else through a point inside it.
pub(crate) fn draw(solid: &Solid, sites: &Sites, pixels: usize) -> Array2<u32> {
    let best_at = |point: DVec3| {
        let sections = [0, 1, 2].into_iter().map(|axis| across(solid, axis, point[axis], pixels));
        sections.max_by(|a, b| a.area.total_cmp(&b.area)).expect("there are three axes")
    };
    let middle = Some(best_at(solid.bounds.centre())).filter(|section| section.area > 0.0);
    let Section { axis, pixels, mut inside, .. } =
        middle.unwrap_or_else(|| best_at(solid.inner_point()));
    voxels::name(sites, &pixels, &mut inside);
    // A picture's rows run down.
    let mut picture = inside.index_axis_move(Axis(2 - axis), 0);
    picture.invert_axis(Axis(0));
    picture.as_standard_layout().into_owned()
}

fn across(solid: &Solid, axis: usize, at: f64, pixels: usize) -> Section {
    let mut sides = solid.bounds.high - solid.bounds.low;
    sides[axis] = 0.0;
    let side = sides.max_element() / pixels.max(1) as f64;
    let counts = (sides / side).round().max(DVec3::ONE);
    let mut first_centre = solid.bounds.centre() - (counts - 1.0) * (side / 2.0);
    first_centre[axis] = at;

    let pixels = Voxels::new(solid, first_centre, side, counts.as_uvec3().into());
    let inside = voxels::inside(solid, &pixels);
    Section { axis, pixels, area: f64::from(inside.sum()) * side * side, inside }
}
