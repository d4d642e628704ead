//! The radii of a centre: the peaks of a histogram of the edges that point at it.

use super::edges::EdgeMap;
use crate::constants::{MIN_EDGES_A_RADIUS, POINTING, REACH};
use crate::outline::{Centre, Outline};
use crate::pyramid::Band;

/// A peak depends on the bins this far from it.
const HALO: u32 = 2;
const RADIUS_BINS: usize = REACH as usize + HALO as usize + 1;

pub(super) fn radii(edges: &EdgeMap, band: Band, centre: Centre) -> impl Iterator<Item = Outline> {
    let Centre { x, y, .. } = centre;
    let (origin, reach) = ([x as f32, y as f32], (band.max_radius + HALO) as i32);
    // Gradients that point inwards, then outwards.
    let mut counts = [[0_u32; RADIUS_BINS]; 2];
    edges.visit(x - reach..x + reach + 1, y - reach..y + reach + 1, |x, y, edge| {
        let ([dx, dy], [nx, ny]) = (edge.seen_from(origin, x, y), edge.unit_normal());
        let (distance, outwards) = ((dx * dx + dy * dy).sqrt(), dx * nx + dy * ny);
        let bin = (distance + 0.5) as i32;
        if bin <= reach {
            counts[usize::from(outwards > 0.0)][bin as usize] +=
                u32::from(outwards.abs() > POINTING * distance);
        }
    });

    counts.into_iter().zip([-1.0, 1.0]).flat_map(move |(counts, sign)| {
        (band.min_radius..=band.max_radius).filter_map(move |bin| {
            let radius = peak(&counts, bin as usize)?;
            let [x, y] = origin;
            Some(Outline { x, y, radius, stretch: [0.0; 2], sign, level: band.level })
        })
    })
}

/// The mean radius of the edges around this bin, if it is a peak and they are enough.
fn peak(counts: &[u32], bin: usize) -> Option<f32> {
    let [a, b, c, d, e] = std::array::from_fn(|tap| counts[bin + tap - 2]);
    let (smoothed, count) = (b + 2 * c + d, b + c + d);
    let is_peak = smoothed > a + 2 * b + c && smoothed >= c + 2 * d + e;
    (is_peak && count as f32 >= MIN_EDGES_A_RADIUS * bin as f32)
        .then(|| bin as f32 + (d as f32 - b as f32) / count as f32)
}
