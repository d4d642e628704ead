//! Which shapes live on.

use crate::round::{SETTLED, Shape};

/// The indices of the survivors, from the bottom up. The shapes after the `living` are newborn.
pub(super) fn select(shapes: &[Shape], living: usize, survivors: usize, favour: f32) -> Vec<usize> {
    let merit = |index: usize| match shapes[index] {
        Shape { depth: SETTLED, .. } => f32::MAX,
        Shape { gain, .. } => gain * if index < living { 1.0 } else { favour },
    };
    // A newborn goes just under the shape that now has its depth.
    let place = |index: usize| {
        if index < living { 2 * index + 1 } else { 2 * shapes[index].depth as usize }
    };

    let mut kept: Vec<usize> = (0..shapes.len()).collect();
    kept.sort_by(|&a, &b| merit(b).partial_cmp(&merit(a)).expect("gains are finite"));
    kept.truncate(survivors);
    kept.sort_by_key(|&index| (place(index), index));
    kept
}
