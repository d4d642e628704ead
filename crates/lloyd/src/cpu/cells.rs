//! The integrals over every site's cell, and its faces.

use glam::DVec3;
use rayon::prelude::*;

use super::Cpu;
use super::cell::Cell;
use super::census::{self, Inside};
use super::clip::{Outline, Overlap, Piece, add_pyramid};
use super::nearby::Nearby;
use super::polygon::{area, fan};
use super::polyhedron::{Name, Polyhedron};
use super::sites::Sites;
use crate::Solid;
use crate::geometry::{Plane, Tet};
use crate::integrals::Integrals;
use crate::steps::Evaluation;
use crate::survey::{Census, Detail, Survey, Wall};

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
    inside: Inside,
}

/// The results of some tasks in a row.
#[derive(Default)]
struct Batch {
    scratch: Scratch,
    parts: Vec<Integrals>,
    censuses: Vec<Census>,
    walls: Vec<Wall>,
}

pub(crate) fn evaluate(solid: &Solid, sites: &Sites, survey: Survey) -> Evaluation<Cpu> {
    let (count, is_surveyed) = (sites.tree.items.len(), survey.detail != Detail::None);
    let shares =
        if is_surveyed { 1 } else { (LEAST_TASKS / count).clamp(1, solid.tets.levels[0].len()) };
    let batches = (0..count * shares).into_par_iter().fold(Batch::default, |mut batch, task| {
        let share = [task % shares, shares];
        let (part, census) = integrate(solid, sites, task / shares, share, survey, &mut batch);
        batch.parts.push(part);
        batch.censuses.extend(is_surveyed.then_some(census));
        batch
    });
    let batches: Vec<Batch> = batches.collect();

    let mut cells = vec![Integrals::default(); count];
    let mut censuses = vec![Census::default(); if is_surveyed { count } else { 0 }];
    let mut walls = Vec::with_capacity(batches.iter().map(|batch| batch.walls.len()).sum());
    let mut indices =
        (0..count * shares).map(|task| sites.tree.items[task / shares].index as usize);
    for batch in batches {
        for ((task, &part), index) in batch.parts.iter().enumerate().zip(&mut indices) {
            cells[index] = cells[index].plus(part);
            if let Some(&census) = batch.censuses.get(task) {
                let first_wall = census.first_wall + walls.len() as u64;
                censuses[index] = Census { first_wall, ..census };
            }
        }
        walls.extend(batch.walls);
    }
    Evaluation { cells, censuses, walls }
}

/// One share of the integrals over the cell of the site of this rank.
fn integrate(
    solid: &Solid,
    sites: &Sites,
    rank: usize,
    [share, shares]: [usize; 2],
    survey: Survey,
    Batch { scratch, walls, .. }: &mut Batch,
) -> (Integrals, Census) {
    let (slack_size, is_surveyed) =
        (survey.slack_size(solid.enclosure.size), survey.detail != Detail::None);
    let Some(mut cell) =
        Cell::build(sites, rank, slack_size, &mut scratch.nearby, &mut scratch.cell)
    else {
        return Default::default();
    };
    let outline = solid.lattice.is_none().then(|| Outline::around(&cell));
    let outline =
        outline.filter(|it| !(solid.is_uniform && it.is_interior(solid, &mut scratch.last_tet)));

    let (mut sums, mut clipped) = (Integrals::default(), None);
    if let Some(outline) = outline {
        scratch.inside.clear();
        outline.with_walls(&mut cell, &mut scratch.walls).for_each_tet(
            solid,
            |leaf| leaf % shares == share,
            |tet, overlap| {
                if overlap == Overlap::Whole {
                    return add_tet(&mut sums, tet, cell.origin);
                }
                add_piece(&mut sums, &cell, tet, &mut scratch.piece);
                if is_surveyed {
                    scratch.inside.add(&mut cell, tet);
                }
            },
        );
        clipped = Some((&scratch.inside, sums.boundary_area));
    } else if share == 0 {
        sums = integrate_uniform(cell.shape);
    }
    let census =
        (is_surveyed && sums.volume > 0.0).then(|| census::take(&mut cell, clipped, survey, walls));
    (sums.about(cell.centre()), census.unwrap_or_default())
}

/// Most cells come here, so it is `Integrals::add_simplex` with a density of 1 and a corner at 0.
fn integrate_uniform(shape: &mut Polyhedron) -> Integrals {
    let apex = shape.vertices().next().unwrap_or_default();
    let (mut volume, mut moment, mut energy, mut boundary_area) = (0.0, DVec3::ZERO, 0.0, 0.0);
    shape.for_each_face(|name, face| {
        if name == Name::SIDE {
            boundary_area += area(face);
        }
        for [a, b, c] in fan(face).map(|corners| corners.map(|corner| corner - apex)) {
            let (determinant, sum) = (a.cross(b).dot(c), a + b + c);
            volume += determinant;
            moment += sum * determinant;
            energy += (sum * sum + a * a + b * b + c * c).element_sum() * determinant;
        }
    });
    let (volume, moment, energy) = (volume / 6.0, moment / 24.0, energy / 120.0);
    Integrals { volume, mass: volume, moment, energy, boundary_area }.about(-apex)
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
