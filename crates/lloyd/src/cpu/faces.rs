//! The faces of every site's clipped cell.

use glam::DVec3;
use rayon::prelude::*;

use super::cell::Cell;
use super::cells::Scratch;
use super::clip::{Outline, Piece, TET_FACE};
use super::sites::Sites;
use crate::Solid;

/// A polygon of a cell's surface. A wall that crosses several tets is several of them.
pub(crate) struct Face<'a> {
    /// The site across it; none on the solid's surface.
    pub(crate) neighbor: Option<u32>,
    /// From `origin`. They turn anticlockwise seen from outside.
    pub(crate) corners: &'a [DVec3],
    pub(crate) origin: DVec3,
    /// No corner of the cell is farther from `origin`.
    pub(crate) radius: f64,
}

/// For each site in the order of the input, what `add` makes of its cell's faces.
pub(crate) fn map_cells<T: Default + Send>(
    solid: &Solid,
    sites: &Sites,
    add: impl Fn(&mut T, Face) + Sync,
) -> Vec<T> {
    let cells = sites.tree.items.par_iter().enumerate().map_init(
        Scratch::default,
        |scratch, (rank, site)| {
            let mut result = T::default();
            for_each_face(solid, sites, rank, scratch, |face| add(&mut result, face));
            (site.index, result)
        },
    );
    let mut cells: Vec<(u32, T)> = cells.collect();
    cells.par_sort_unstable_by_key(|&(index, _)| index);
    cells.into_iter().map(|(_, result)| result).collect()
}

fn for_each_face(
    solid: &Solid,
    sites: &Sites,
    rank: usize,
    scratch: &mut Scratch,
    mut visit: impl FnMut(Face),
) {
    let Some(mut cell) = Cell::build(sites, rank, &mut scratch.cell) else { return };
    let (outline, origin, radius) = (Outline::around(&cell), cell.origin, cell.radius);
    let mut visit_face = |name: u32, corners: &[DVec3], on_surface: bool| {
        // Any other face lies between two pieces of this cell.
        if on_surface || name < TET_FACE {
            visit(Face {
                neighbor: (!on_surface).then(|| sites.owner(name as usize)),
                corners,
                origin,
                radius,
            });
        }
    };
    if outline.is_interior(solid) {
        return cell.shape.for_each_face(|name, corners| visit_face(name, corners, false));
    }
    // A tet that lies wholly in the cell is cut too, since one of its faces may be a wall.
    outline.with_walls(&mut cell, &mut scratch.walls).for_each_tet(
        solid,
        |_| true,
        |tet, _| {
            if let Some(mut piece) = Piece::cut(&cell, tet, &mut scratch.piece) {
                piece.for_each_face(&mut visit_face);
            }
        },
    );
}
