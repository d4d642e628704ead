//! Traces every cell, and gives each vertex the number that its owner has for it.

use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use super::scene::Scene;
use super::shape::Shape;
use super::tracing::{Traced, VertexName, trace};
use crate::cpu::Scratch;
use crate::{Error, require};

pub(super) const TOO_MANY: &str = "the cells have more than 2^32 - 1 corners";

/// The cells of a batch share their lists, since millions of small ones are slow to make and free.
const MOST_IN_BATCH: usize = 4096;
const LEAST_BATCHES: usize = 256;

#[derive(Default)]
struct Batch {
    /// Their corners are places among each one's names.
    shapes: Vec<Shape>,
    names: Lists<VertexName>,
    /// In order, for each cell.
    owned: Lists<(VertexName, DVec3)>,
}

struct Lists<T> {
    items: Vec<T>,
    starts: Vec<usize>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), starts: vec![0] }
    }
}

impl<T> Lists<T> {
    fn push(&mut self, items: impl IntoIterator<Item = T>) -> &mut [T] {
        let start = self.items.len();
        self.items.extend(items);
        self.starts.push(self.items.len());
        &mut self.items[start..]
    }

    fn range(&self, list: usize) -> Range<usize> {
        self.starts[list]..self.starts[list + 1]
    }
}

/// Each cell's shape by its rank, and the points that their corners number.
pub(super) type Numbered = (Vec<Shape>, Vec<DVec3>);

/// `None` at the first empty cell, unless it `goes_on`.
pub(super) fn trace_all(scene: &Scene, goes_on: bool) -> Result<Option<Numbered>, Error> {
    let count = scene.sites.tree.items.len();
    let size = (count / LEAST_BATCHES).clamp(1, MOST_IN_BATCH);
    let trace_batch = |scratch: &mut Scratch, first: usize| {
        let mut batch = Batch::default();
        for rank in first..count.min(first + size) {
            let traced = trace(scene, rank, scratch).or_else(|| goes_on.then(Traced::default))?;
            let vertices = traced.names.iter().copied().zip(traced.positions);
            let owned = batch.owned.push(vertices.filter(|(name, _)| name.owner as usize == rank));
            owned.sort_unstable_by_key(|&(name, _)| name);
            batch.names.push(traced.names);
            batch.shapes.push(traced.shape.compact());
        }
        Some(batch)
    };
    let batches = (0..count).into_par_iter().step_by(size).map_init(Scratch::default, trace_batch);
    batches.collect::<Option<_>>().map(|batches| number(scene, batches, size)).transpose()
}

fn number(scene: &Scene, mut batches: Vec<Batch>, size: usize) -> Result<Numbered, Error> {
    let mut shapes: Vec<Shape> =
        batches.iter_mut().flat_map(|it| std::mem::take(&mut it.shapes)).collect();
    let mut firsts = vec![0];
    for batch in &batches {
        firsts.push(firsts[firsts.len() - 1] + batch.owned.items.len());
    }
    let count = firsts[batches.len()];
    require(count < u32::MAX as usize, || TOO_MANY.to_owned())?;

    let number = |name: &VertexName| {
        let (batch, place) = (name.owner as usize / size, name.owner as usize % size);
        let (owned, range) = (&batches[batch].owned.items, batches[batch].owned.range(place));
        let found = owned[range.clone()].binary_search_by_key(name, |&(name, _)| name).ok()?;
        Some((firsts[batch] + range.start + found) as u32)
    };
    let renumber = |shape: &mut Shape, numbers: &[u32]| {
        shape.corners.iter_mut().for_each(|corner| *corner = numbers[*corner as usize]);
    };
    let has_a_stray = |(rank, shape): (usize, &mut Shape)| {
        let names = &batches[rank / size].names;
        let numbers: Option<Vec<_>> =
            names.items[names.range(rank % size)].iter().map(number).collect();
        numbers.map(|numbers| renumber(shape, &numbers)).is_none().then_some(rank)
    };
    let with_strays: Vec<usize> =
        shapes.par_iter_mut().enumerate().filter_map(has_a_stray).collect();

    // Where tets overlap, cells may disagree on what is inside, and an owner lack a vertex.
    let mut strays = Vec::new();
    for rank in with_strays {
        let traced = trace(scene, rank, &mut Scratch::default()).unwrap_or_default();
        let numbers = traced.names.iter().zip(traced.positions).map(|(name, position)| {
            number(name).unwrap_or_else(|| {
                strays.push(position);
                (count + strays.len() - 1) as u32
            })
        });
        renumber(&mut shapes[rank], &numbers.collect::<Vec<_>>());
    }
    let mut points = Vec::with_capacity(count + strays.len());
    for batch in batches {
        points.extend(batch.owned.items.iter().map(|&(_, position)| position));
    }
    points.extend(strays);
    gpuvision_memory::return_freed_pages();
    Ok((shapes, points))
}
