//! Random points in a solid.

use glam::DVec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;

use super::cover::Cover;
use super::{Body, Solid};
use crate::geometry::Tet;

/// The points that one generator draws, so that the number of threads changes none.
const CHUNK: usize = 4096;

impl Solid {
    /// Independent points inside it, as dense as its density. A seed always gives the same.
    pub fn sample(&self, count: usize, seed: u64) -> Vec<[f64; 3]> {
        let fractions = |random: &mut Pcg64| DVec3::from(random.random::<[f64; 3]>());
        match self.body {
            Body::Tets => {
                let tets = &self.tets.items;
                let masses =
                    tets.iter().map(|tet| tet.volume() * tet.densities.iter().sum::<f64>());
                let masses_up_to = running_sums(masses);
                draw(count, seed, |random| {
                    point_in(&tets[pick(&masses_up_to, random.random())], random)
                })
            }
            Body::Box(lattice) => draw(count, seed, |random| lattice.place(fractions(random))),
            Body::Surface => {
                let Cover { corners, sides } = Cover::of(self);
                draw(count, seed, |random| {
                    loop {
                        let point = corners[random.random_range(0..corners.len())]
                            + sides * fractions(random);
                        if self.surface.winding(point) > 0 {
                            break point;
                        }
                    }
                })
            }
        }
    }
}

fn draw(count: usize, seed: u64, point: impl Fn(&mut Pcg64) -> DVec3 + Sync) -> Vec<[f64; 3]> {
    let first_seed: u64 = Pcg64::seed_from_u64(seed).random();
    let mut points = vec![[0.0; 3]; count];
    points.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, points)| {
        let mut random = Pcg64::seed_from_u64(first_seed.wrapping_add(chunk as u64));
        points.fill_with(|| point(&mut random).into());
    });
    points
}

pub(super) fn running_sums(terms: impl Iterator<Item = f64>) -> Vec<f64> {
    let add = |sum: &mut f64, term| {
        *sum += term;
        Some(*sum)
    };
    terms.scan(0.0, add).collect()
}

/// The term in which this share of the whole sum ends.
pub(super) fn pick(sums: &[f64], share: f64) -> usize {
    sums[..sums.len() - 1].partition_point(|&sum| sum <= share * sums[sums.len() - 1])
}

/// Four cuts part the unit into five barycentric weights. A linear density is a mixture of those
/// that one corner gets two of.
fn point_in(tet: &Tet, random: &mut Pcg64) -> DVec3 {
    let [a, b, c, d] = tet.densities;
    let doubled = pick(&[a, a + b, a + b + c, a + b + c + d], random.random());
    let mut cuts: [f64; 4] = std::array::from_fn(|_| random.random());
    cuts.sort_unstable_by(f64::total_cmp);
    let edges = tet.corners.map(|corner| corner - tet.corners[0]);
    tet.corners[0]
        + (1..4).map(|corner| edges[corner] * (cuts[corner] - cuts[corner - 1])).sum::<DVec3>()
        + edges[doubled] * (1.0 - cuts[3])
}
