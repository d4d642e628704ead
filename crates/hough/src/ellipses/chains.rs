//! Links each edge to the next along it (Grompone von Gioi and Randall, 2017).

use multiversion::multiversion;
use rayon::prelude::*;

use super::edge_map::EdgeMap;
use super::plane::{between, cross, dot};
use crate::constants::{LEAST_CHAIN, LEAST_COSINE};

/// The edges that a thread takes at once.
const BATCH: usize = 2048;

const NONE: u32 = u32::MAX;

/// The edges of a level that lie in chains. One runs from +x toward +y around a dark disc.
pub(super) struct Chains {
    /// The numbers of each one's edges.
    pub(super) all: Vec<Vec<u32>>,
    /// Each edge's chain.
    owners: Vec<u32>,
}

impl Chains {
    pub(super) fn new(edges: &EdgeMap) -> Self {
        let mut choices = vec![[NONE; 2]; edges.points.len()];
        let batches = choices.par_chunks_mut(BATCH).enumerate();
        batches.for_each(|(batch, choices)| choose(edges, batch * BATCH, choices));

        let numbers = (0..choices.len() as u32).into_par_iter().with_min_len(BATCH);
        let all: Vec<_> =
            numbers.filter_map(|number| chain_from(edges, &choices, number)).collect();
        let mut owners = vec![NONE; choices.len()];
        for (owner, chain) in (0..).zip(&all) {
            chain.iter().for_each(|&number| owners[number as usize] = owner);
        }
        Self { all, owners }
    }

    /// The chain that an edge lies in.
    pub(super) fn owner(&self, number: u32) -> Option<u32> {
        Some(self.owners[number as usize]).filter(|&owner| owner != NONE)
    }
}

/// For the edges from `first` on, the nearest neighbour that runs their way, behind and ahead.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn choose(edges: &EdgeMap, first: usize, choices: &mut [[u32; 2]]) {
    for (point, choice) in edges.points[first..].iter().zip(choices) {
        let ([x, y], normal, mut nearest) = (point.pixel, point.normal(), [f32::MAX; 2]);
        let (origin, shift) = ([x as f32, y as f32], point.edge.seen_from([0.0; 2], 0, 0));
        // No edge lies in the outermost pixels.
        for y in y - 1..y + 2 {
            edges.along_row([x, y], 1, |number| {
                let other = &edges.points[number as usize];
                let step = between(shift, other.edge.seen_from(origin, other.pixel[0], y));
                let advance = cross(normal, step) + cross(other.normal(), step);
                let (way, distance) = (usize::from(advance > 0.0), dot(step, step));
                if advance != 0.0
                    && dot(normal, other.normal()) > LEAST_COSINE
                    && distance < nearest[way]
                {
                    (choice[way], nearest[way]) = (number, distance);
                }
            });
        }
    }
}

/// The chain of edges that choose each other, if this is its first in raster order. Going both ways
/// in turn meets an earlier edge soon, if there is one.
fn chain_from(edges: &EdgeMap, choices: &[[u32; 2]], first: u32) -> Option<Vec<u32>> {
    let step = |from: u32, way: usize| {
        let to = choices[from as usize][way];
        (choices.get(to as usize)?[1 - way] == from).then_some(to)
    };
    let (mut ends, mut count, mut is_growing) = ([first; 2], 1, true);
    while std::mem::take(&mut is_growing) {
        for way in 0..2 {
            match step(ends[way], way) {
                Some(next) if next < first => return None,
                Some(next) if next != ends[1 - way] => {
                    (ends[way], count, is_growing) = (next, count + 1, true)
                }
                _ => {}
            }
        }
    }
    let chain = std::iter::successors(Some(ends[0]), |&last| step(last, 1));
    let mut chain: Vec<_> = (count >= LEAST_CHAIN as usize).then(|| chain.take(count).collect())?;
    if step(ends[1], 1) == Some(ends[0]) {
        open_at_sharpest_turn(edges, &mut chain);
    }
    Some(chain)
}

/// Starts a closed chain at a place that a mirror does not change.
fn open_at_sharpest_turn(edges: &EdgeMap, chain: &mut [u32]) {
    let turn = |(&from, &to): (&u32, &u32)| {
        let [a, b] = [from, to].map(|number| edges.points[number as usize].normal());
        cross(a, b).abs()
    };
    let turns = chain.iter().zip(chain[1..].iter().chain(&chain[..1])).map(turn).zip(1..);
    let sharpest = turns.max_by(|a, b| a.0.total_cmp(&b.0));
    chain.rotate_left(sharpest.map_or(0, |(_, next)| next));
}
