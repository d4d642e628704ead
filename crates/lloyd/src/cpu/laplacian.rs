//! The weights that move given volumes across the walls, by conjugate gradients with Jacobi's
//! preconditioner.

use rayon::prelude::*;

use super::device::{CHUNK, for_each_site, sum_pairs};
use crate::survey::{Census, Wall};
use crate::volumes::{SOLVER_TOLERANCE, is_checked, most_solver_steps};

/// The sites are renumbered in the order of their walls, which is the curve's, so that a row's
/// neighbours are in the cache.
pub(super) fn solve(
    censuses: &[Census],
    walls: &[Wall],
    stiffness: f64,
    gains: &[f64],
) -> Vec<f64> {
    let mut order: Vec<usize> = (0..gains.len()).collect();
    order.par_sort_by_key(|&site| censuses[site].first_wall);
    let mut ranks = vec![0; gains.len()];
    (0..).zip(&order).for_each(|(rank, &site)| ranks[site] = rank);

    let renamed = |wall: &Wall| Wall { neighbor: ranks[wall.neighbor as usize], ..*wall };
    let walls: Vec<Wall> = walls.par_iter().map(renamed).collect();
    let rows: Vec<&[Wall]> = order.par_iter().map(|&site| censuses[site].walls(&walls)).collect();
    let solution =
        solve_rows(&rows, stiffness, for_each_site(gains.len(), |rank| gains[order[rank]]));
    for_each_site(gains.len(), |site| solution[ranks[site] as usize])
}

fn solve_rows(rows: &[&[Wall]], stiffness: f64, gains: Vec<f64>) -> Vec<f64> {
    let count = gains.len();
    let diagonal =
        for_each_site(count, |site| stiffness + rows[site].iter().map(|it| it.size).sum::<f64>());
    let size_of = |residual: &[f64]| -> f64 { sum_pairs(residual, &diagonal, |r, d| r * r / d) };

    let (mut solution, mut residual) = (vec![0.0; count], gains);
    let mut direction = for_each_site(count, |site| residual[site] / diagonal[site]);
    let mut size = size_of(&residual);
    let enough = size * SOLVER_TOLERANCE.powi(2);
    for step in 1..=most_solver_steps(count) {
        let product = for_each_site(count, |site| {
            let flow =
                |wall: &Wall| wall.size * (direction[site] - direction[wall.neighbor as usize]);
            stiffness * direction[site] + rows[site].iter().map(flow).sum::<f64>()
        });
        let curvature: f64 = sum_pairs(&direction, &product, |a, b| a * b);
        let length = if curvature > 0.0 { size / curvature } else { 0.0 };
        update(&mut solution, |site, value| value + length * direction[site]);
        update(&mut residual, |site, value| value - length * product[site]);
        let before = std::mem::replace(&mut size, size_of(&residual));
        if is_checked(step) && size <= enough || size == 0.0 {
            break;
        }
        update(&mut direction, |site, value| {
            residual[site] / diagonal[site] + size / before * value
        });
    }
    solution
}

fn update(values: &mut [f64], new: impl Fn(usize, f64) -> f64 + Sync + Send) {
    let values = values.par_iter_mut().enumerate().with_min_len(CHUNK);
    values.for_each(|(site, value)| *value = new(site, *value));
}
