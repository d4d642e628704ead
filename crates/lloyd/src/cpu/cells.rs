//! The integrals over every site's cell.

use glam::DVec3;
use rayon::prelude::*;

use super::cell::Cell;
use super::clip::{Outline, Overlap, Piece, add_pyramid, area, fan};
use super::nearby::Nearby;
use super::polyhedron::Polyhedron;
use super::sites::Sites;
use crate::Solid;
use crate::geometry::{Plane, Tet};
use crate::integrals::Integrals;

/// With fewer sites than this, several tasks share each cell's tets.
const LEAST_TASKS: usize = 64;

/// What a thread keeps from one cell to the next.
#[derive(Default)]
pub(super) struct Scratch {
    pub(super) nearby: Nearby,
    pub(super) cell: Polyhedron,
    pub(super) piece: Polyhedron,
    pub(super) walls: Vec<(Plane, f64)>,
    pub(super) last_tet: usize,
}

pub(super) fn cells(solid: &Solid, sites: &Sites) -> Vec<Integrals> {
    let count = sites.tree.items.len();
    let shares = (LEAST_TASKS / count).clamp(1, solid.tets.levels[0].len());
    let tasks = (0..count * shares).into_par_iter();
    let parts = tasks.map_init(Scratch::default, |scratch, task| {
        integrate(solid, sites, task / shares, [task % shares, shares], scratch)
    });
    let parts: Vec<Integrals> = parts.collect();

    let mut cells = vec![Integrals::default(); count];
    for (site, parts) in sites.tree.items.iter().zip(parts.chunks(shares)) {
        cells[site.index as usize] =
            parts.iter().copied().fold(Integrals::default(), Integrals::plus);
    }
    cells
}

/// One share of the integrals over the cell of the site of this rank.
fn integrate(
    solid: &Solid,
    sites: &Sites,
    rank: usize,
    [share, shares]: [usize; 2],
    scratch: &mut Scratch,
) -> Integrals {
    let mut sums = Integrals::default();
    let Some(mut cell) = Cell::build(sites, rank, &mut scratch.nearby, &mut scratch.cell) else {
        return sums;
    };
    let outline = Outline::around(&cell);
    if solid.is_uniform && outline.is_interior(solid, &mut scratch.last_tet) {
        if share == 0 {
            sums = integrate_uniform(cell.shape);
        }
    } else {
        let outline = outline.with_walls(&mut cell, &mut scratch.walls);
        outline.for_each_tet(
            solid,
            |leaf| leaf % shares == share,
            |tet, overlap| match overlap {
                Overlap::Whole => add_tet(&mut sums, tet, cell.origin),
                _ => add_piece(&mut sums, &cell, tet, &mut scratch.piece),
            },
        );
    }
    sums.about(cell.centre())
}

/// Most cells come here, so it is `Integrals::add_simplex` with a density of 1 and a corner at 0.
fn integrate_uniform(shape: &mut Polyhedron) -> Integrals {
    let apex = shape.vertices().next().unwrap_or_default();
    let (mut volume, mut moment, mut energy) = (0.0, DVec3::ZERO, 0.0);
    shape.for_each_face(|_, face| {
        for [a, b, c] in fan(face).map(|corners| corners.map(|corner| corner - apex)) {
            let (determinant, sum) = (a.cross(b).dot(c), a + b + c);
            volume += determinant;
            moment += sum * determinant;
            energy += (sum * sum + a * a + b * b + c * c).element_sum() * determinant;
        }
    });
    let (volume, moment, energy) = (volume / 6.0, moment / 24.0, energy / 120.0);
    Integrals { volume, mass: volume, moment, energy, boundary_area: 0.0 }.about(-apex)
}

fn add_tet(sums: &mut Integrals, tet: &Tet, origin: DVec3) {
    sums.add_simplex(tet.volume(), tet.corners.map(|corner| corner - origin), tet.densities);
    sums.boundary_area +=
        (0..4).filter(|&face| tet.on_surface(face)).map(|face| area(&tet.face(face))).sum::<f64>();
}

fn add_piece(sums: &mut Integrals, cell: &Cell, tet: &Tet, shape: &mut Polyhedron) {
    let Some(mut piece) = Piece::cut(cell, cell.radius, tet, shape) else { return };
    let (apex, density) =
        (piece.shape.vertices().next().unwrap_or_default(), tet.density(cell.origin));
    piece.for_each_face(|face, on_surface| {
        add_pyramid(sums, apex, face, &density);
        if on_surface {
            sums.boundary_area += area(face);
        }
    });
}
