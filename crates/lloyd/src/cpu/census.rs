//! Counts a cell's faces and lists its walls.

use glam::DVec3;

use super::cell::Cell;
use super::polygon::{area, edge_count};
use super::polyhedron::Name;
use crate::survey::{Census, Detail, Survey, Wall};

/// An edge under this share of its cell's radius comes of rounding, as where more than four cells
/// of a crystal meet; eight decimals in a file stay under it. So does a wall with only this share
/// of its area in the solid.
const FACE_ROUNDING: f64 = 1e-7;

/// A mesh's surface only touches a cell if its area there is under this many squared radii.
const TOUCH: f64 = 1e-11;

/// The areas of a cell's faces inside a mesh, in the order of its polyhedron's.
#[derive(Default)]
pub(super) struct Inside(Vec<f64>);

impl Inside {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn add(&mut self, cell: &mut Cell, area: impl Fn(&[DVec3]) -> f64) {
        let mut face = 0;
        cell.shape.for_each_face(|_, corners| {
            self.0.resize(self.0.len().max(face + 1), 0.0);
            self.0[face] += area(corners);
            face += 1;
        });
    }
}

/// `clipped` is what the solid left of the cell's faces, and the area of its surface in it.
pub(super) fn take(
    cell: &mut Cell,
    clipped: Option<(&Inside, f64)>,
    Survey { detail, least_area }: Survey,
    walls: &mut Vec<Wall>,
) -> Census {
    let (sites, site, radius, first_wall) = (cell.sites, cell.site, cell.radius, walls.len());
    let surface_area = clipped.map_or(0.0, |(_, surface)| surface);
    let is_cut = u32::from(surface_area > TOUCH * radius * radius);
    let mut census = Census { surface_area, is_cut, ..Census::default() };
    let mut insides = clipped.map(|(inside, _)| inside.0.iter().copied());
    cell.shape.for_each_face(|name, corners| {
        let whole = area(corners);
        let area = insides.as_mut().map_or(whole, |areas| areas.next().unwrap_or(0.0));
        census.surface_area += area;
        let size = if detail == Detail::Couplings {
            let couples = name != Name::SIDE && sites.named(name).index != site.index;
            (couples && area > 0.0).then(|| area / (2.0 * sites.arm(&site, name).length()))
        } else {
            let edges = edge_count(corners, FACE_ROUNDING * radius);
            let counts = edges >= 3 && area > FACE_ROUNDING * whole && area >= least_area;
            if counts {
                census.index[edges.min(8) - 3] += 1;
            }
            (counts && detail == Detail::Walls && name != Name::SIDE).then_some(area)
        };
        let wall = |size| Wall { neighbor: sites.named(name).index, image: name.image, size };
        walls.extend(size.map(wall));
    });
    Census {
        first_wall: first_wall as u64,
        wall_count: (walls.len() - first_wall) as u32,
        ..census
    }
}
