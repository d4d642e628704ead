//! The integrals over every site's cell, and its faces.

use rayon::prelude::*;

use super::cell::Cell;
use super::census::{self, Inside};
use super::clip::{Outline, Overlap, add_piece, add_tet, integrate_uniform};
use super::device::Cpu;
use super::nearby::Nearby;
use super::polygon::Sides;
use super::polyhedron::Polyhedron;
use super::shadows::Shadows;
use super::sites::Sites;
use crate::geometry::{Plane, Tet};
use crate::integrals::Integrals;
use crate::solid::{Body, Solid};
use crate::steps::Evaluation;
use crate::survey::{Census, Detail, Survey, Wall};

/// With fewer sites than this, several tasks share each cell's tets or triangles.
const LEAST_TASKS: usize = 64;

/// What a thread keeps from one cell to the next.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(super) nearby: Nearby,
    pub(super) cell: Polyhedron,
    piece: Polyhedron,
    walls: Vec<(Plane, f64)>,
    last_tet: usize,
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
    let shares = if is_surveyed { 1 } else { (LEAST_TASKS / count).clamp(1, solid.leaves()) };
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
    // Shadows that cancel can leave less than nothing.
    cells
        .iter_mut()
        .filter(|cell| cell.volume <= 0.0)
        .for_each(|cell| *cell = Integrals::default());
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
    let outline = solid.lattice().is_none().then(|| Outline::around(&cell));
    let outline =
        outline.filter(|it| !(solid.is_uniform && it.is_interior(solid, &mut scratch.last_tet)));

    let (mut sums, mut clipped) = (Integrals::default(), None);
    if let Some(outline) = outline {
        let outline = outline.with_walls(&mut cell, &mut scratch.walls);
        scratch.inside.clear();
        let inside = is_surveyed.then_some(&mut scratch.inside);
        let clip = if solid.body == Body::Tets { in_tets } else { in_surface };
        sums = clip(solid, &mut cell, &outline, [share, shares], &mut scratch.piece, inside);
        clipped = Some((&scratch.inside, sums.boundary_area));
    } else if share == 0 {
        sums = integrate_uniform(cell.shape);
    }
    let census =
        (is_surveyed && sums.volume > 0.0).then(|| census::take(&mut cell, clipped, survey, walls));
    (sums.about(cell.centre()), census.unwrap_or_default())
}

fn in_tets(
    solid: &Solid,
    cell: &mut Cell,
    outline: &Outline,
    share: [usize; 2],
    piece: &mut Polyhedron,
    mut inside: Option<&mut Inside>,
) -> Integrals {
    let mut sums = Integrals::default();
    let add = |tet: &Tet, overlap| {
        if overlap == Overlap::Whole {
            return add_tet(&mut sums, tet, cell.origin);
        }
        let sides = Sides::of(tet, cell.origin, cell.radius);
        add_piece(&mut sums, cell, tet, &sides.planes, piece);
        if let Some(inside) = &mut inside {
            inside.add(cell, |corners| sides.area_inside(corners));
        }
    };
    outline.for_each(&solid.tets, |tet| tet.corners, share, add);
    sums
}

fn in_surface(
    solid: &Solid,
    cell: &mut Cell,
    outline: &Outline,
    share: [usize; 2],
    piece: &mut Polyhedron,
    mut inside: Option<&mut Inside>,
) -> Integrals {
    let mut shadows = Shadows::new(cell);
    if share[0] == 0 {
        let winding = solid.surface.winding(cell.origin + shadows.viewpoint);
        shadows.add_cell(cell, winding.into(), inside.as_deref_mut());
    }
    let add = |triangle: &_, overlap| {
        shadows.add_triangle(cell, (triangle, overlap), piece, inside.as_deref_mut())
    };
    outline.for_each(&solid.surface, |&triangle| triangle, share, add);
    shadows.sums
}
