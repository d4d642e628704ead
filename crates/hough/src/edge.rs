//! An edge as both devices store it. `kernels/hough/edge.cuh` has the same struct.

use bytemuck::{Pod, Zeroable};

use crate::constants::{BIN_SHIFT, EDGE_SIGMAS, UNIT};

/// What crosses one pixel.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Edge {
    /// Towards the brighter side.
    pub(crate) normal: [i8; 2],
    /// From the pixel's centre to the edge, in 1/256 pixel along the normal's longer axis.
    pub(crate) offset: i8,
    /// 1 at the threshold, and 8 more for each doubling of the power.
    pub(crate) strength: u8,
}

/// Whether the sine of an edge's turn is under this limit and two deviations of its noise.
#[inline(always)]
pub(crate) fn is_aligned(turn: f32, limit: f32, strength: u32) -> bool {
    let power = f32::from_bits(1.0_f32.to_bits() + ((strength - 1) << BIN_SHIFT));
    turn * turn < limit * limit + 4.0 / (EDGE_SIGMAS * EDGE_SIGMAS) / power
}

impl Edge {
    pub(crate) fn is_upright(self) -> bool {
        self.normal[0].abs() >= self.normal[1].abs()
    }

    /// From the pixel's centre to the edge, in 1/256 pixel.
    pub(crate) fn shift(self) -> [i32; 2] {
        if self.is_upright() { [self.offset.into(), 0] } else { [0, self.offset.into()] }
    }

    /// From `origin` to the edge, if it is that of pixel `(x, y)`.
    pub(crate) fn seen_from(self, origin: [f32; 2], x: i32, y: i32) -> [f32; 2] {
        let [dx, dy] = self.shift().map(|shift| shift as f32 * (1.0 / 256.0));
        [(x as f32 - origin[0]) + dx, (y as f32 - origin[1]) + dy]
    }

    pub(crate) fn unit_normal(self) -> [f32; 2] {
        self.normal.map(|part| f32::from(part) * (1.0 / UNIT))
    }
}
