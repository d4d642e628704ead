//! The frame of coordinates that the sites and the solid must share.

use crate::{Error, Solid};

pub(super) type Point = [f64; 3];

/// Maps a mesh's vertices into the frame of the 3D-Voronoi-GPU research program: the cube from 0 to
/// 1000, less a margin.
pub fn rescale(vertices: &mut [Point]) {
    let [low, high] = bounds(vertices);
    let side = (0..3).map(|axis| high[axis] - low[axis]).fold(f64::MIN_POSITIVE, f64::max);
    for vertex in vertices {
        *vertex = [0, 1, 2]
            .map(|axis| 1000.0 * (vertex[axis] - low[axis] + 0.001 * side) / (1.002 * side));
    }
}

/// Refuses sites that were most likely made in another frame than the solid's.
pub(super) fn check_frame(sites: &[Point], solid: &Solid, is_rescaled: bool) -> Result<(), Error> {
    let [low, high] = solid.bounds();
    let is_in_box = |site: &&Point| match solid.lattice() {
        Some(_) => solid.holds_site((**site).into(), &mut 0),
        None => (0..3).all(|axis| (low[axis]..=high[axis]).contains(&site[axis])),
    };
    let in_box = sites.iter().filter(is_in_box).count();
    if 100 * in_box >= sites.len() {
        return Ok(());
    }
    let shown = |[low, high]: [Point; 2]| {
        format!("{:?} to {:?}", low.map(|at| at as f32), high.map(|at| at as f32))
    };
    let (place, advice) = match (solid.lattice(), is_rescaled) {
        (Some(_), _) => ("box", "see `box` and `periodic`"),
        (None, true) => ("mesh's box", "leave out `rescale_mesh`"),
        (None, false) => ("mesh's box", "if they were made for 3D-Voronoi-GPU add `rescale_mesh`"),
    };
    Err(Error::Sites(format!(
        "only {in_box} of the {} sites, which span {}, lie in the {place}, {}; {advice}, or add `allow_outside`",
        sites.len(),
        shown(bounds(sites)),
        shown([low, high]),
    )))
}

fn bounds(points: &[Point]) -> [Point; 2] {
    let along = |axis: usize| points.iter().map(move |point| point[axis]);
    [
        [0, 1, 2].map(|axis| along(axis).fold(f64::MAX, f64::min)),
        [0, 1, 2].map(|axis| along(axis).fold(f64::MIN, f64::max)),
    ]
}
