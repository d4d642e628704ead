//! The segments that touch in two rows, found a block at a time.

use multiversion::multiversion;

use super::blocks::{Block, COLUMNS, firsts};
use crate::lattice::each;

/// A row, as a part of its band.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub(super) band: &'a [Block],
    /// Which of the band's rows it is.
    pub(super) within: usize,
    pub(super) first_voxel: usize,
}

/// Whether the values of two voxels are equal.
pub(super) type AreEqual<'a> = &'a (dyn Fn(usize, usize) -> bool + Sync);

/// Calls `join` with the segments of two rows that belong together, about once for each pair. With
/// `has_reach`, voxels in adjacent columns touch too.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn for_each_join(
    rows: [Row; 2],
    has_reach: bool,
    are_equal: Option<AreEqual>,
    mut join: impl FnMut(u32, u32),
) {
    let [upper, lower] = rows;
    let (reach, mut last) = (if has_reach { !0 } else { 0 }, [0; 2]);
    for (index, (above, below)) in upper.band.iter().zip(lower.band).enumerate() {
        let (a, b) = (above.rows[upper.within], below.rows[lower.within]);
        // The contacts across a corner, each in the later of its two columns.
        let (falling, rising) = ((a << 1 | last[0] >> 63) & b, a & (b << 1 | last[1] >> 63));
        let (falling, rising, starts) =
            (falling & reach, rising & reach, above.starts | below.starts);
        last = [a, b];

        let Some(are_equal) = are_equal else {
            // No segment starts just after a member, so the later column has the earlier's segment.
            for x in each(firsts(a & b | falling | rising, starts)) {
                join(above.segment(x), below.segment(x));
            }
            continue;
        };
        let voxel = |row: Row, x: u32| row.first_voxel + index * COLUMNS + x as usize;
        for x in each(firsts(a & b, starts)) {
            if are_equal(voxel(upper, x), voxel(lower, x)) {
                join(above.segment(x), below.segment(x));
            }
        }
        // Segments that share no column touch only where one ends and the other starts.
        for x in each(falling & below.starts & (above.starts | !a)) {
            if are_equal(voxel(upper, x) - 1, voxel(lower, x)) {
                join(above.segment_before(x), below.segment(x));
            }
        }
        for x in each(rising & above.starts & (below.starts | !b)) {
            if are_equal(voxel(upper, x), voxel(lower, x) - 1) {
                join(above.segment(x), below.segment_before(x));
            }
        }
    }
}
