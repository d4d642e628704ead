//! The faces of every site's clipped cell.

use glam::DVec3;
use rayon::prelude::*;

use super::cell::Cell;
use super::cells::Scratch;
use super::clip::{Outline, Piece, TET_FACE};
use super::sites::Sites;
use crate::Solid;

/// How far walls are drawn in, as a share of the distance between their sites: well past the
/// tolerance.
const INSET: f64 = 3e-11;
/// The share of the usual slack that tets cut with: still above rounding, and far below the inset.
const FINER: f64 = 0.01;

/// A polygon of a cell's surface. A wall that crosses several tets is several of them.
pub(crate) struct Face<'a> {
    /// From `origin`. They turn anticlockwise seen from outside.
    pub(crate) corners: &'a [DVec3],
    /// Beside the site as it is wrapped.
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

/// A wall may lie on a tet's face, or within rounding of it, where the tets on its two sides would
/// each decide for themselves which has it. So the walls are first drawn in a little, and tets cut
/// finely.
fn for_each_face(
    solid: &Solid,
    sites: &Sites,
    rank: usize,
    scratch: &mut Scratch,
    mut visit: impl FnMut(Face),
) {
    let Some(mut cell) =
        Cell::build(sites, rank, f64::INFINITY, &mut scratch.nearby, &mut scratch.cell)
    else {
        return;
    };
    let (outline, origin, radius) = (Outline::around(&cell), cell.origin, cell.radius);
    let mut visit_face = |corners: &[DVec3]| visit(Face { corners, origin, radius });
    if solid.lattice.is_some() || outline.is_interior(solid, &mut scratch.last_tet) {
        return cell.shape.for_each_face(|_, corners| visit_face(corners));
    }
    let outline = outline.with_walls(&mut cell, &mut scratch.walls);
    if cell.draw_walls_in(INSET).is_break() {
        return;
    }
    // A tet that lies wholly in the cell is cut too, since the wall may now pass through it.
    outline.for_each_tet(
        solid,
        |_| true,
        |tet, _| {
            if let Some(piece) = Piece::cut(&cell, FINER * radius, tet, &mut scratch.piece) {
                piece.shape.for_each_face(|name, corners| match name.rank.checked_sub(TET_FACE) {
                    None => visit_face(corners),
                    Some(face) if face < 4 && tet.on_surface(face as usize) => visit_face(corners),
                    // It lies between two pieces of this cell.
                    Some(_) => {}
                });
            }
        },
    );
}
