//! What passes from one step to the next on the way from a centre to a fitted outline.
//!
//! `kernels/hough/outline.cuh` has the same structs. Lengths are in the pixels of their level.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use crate::constants::{LEAST_MISS, MAX_RAYS, MISS_A_RADIUS, MOST_MISS, RAYS, WHOLE};

/// Unit vectors at equal angles. Both devices read this table, since their sines would differ.
pub(crate) static DIRECTIONS: LazyLock<Vec<[f32; 2]>> = LazyLock::new(|| {
    let angles = (0..MAX_RAYS).map(|ray| TAU * f64::from(ray) / f64::from(MAX_RAYS));
    angles.map(|angle| [angle.cos() as f32, angle.sin() as f32]).collect()
});

/// The direction of one of `rays` rays, a power of two.
pub(crate) fn direction(ray: u32, rays: u32) -> [f32; 2] {
    DIRECTIONS[(ray * (MAX_RAYS / rays)) as usize]
}

/// The same, half a step on. None then lies on a diagonal, where a transposed picture would be
/// walked the other way.
pub(crate) fn ray_direction(ray: u32, rays: u32) -> [f32; 2] {
    direction(2 * ray + 1, 2 * rays)
}

/// Whether these rays are as good as all that the frame leaves, of which there must be half.
pub(crate) fn is_whole(rays: u64, framed: u32) -> bool {
    rays.count_ones() as f32 >= WHOLE * framed.max(RAYS / 2) as f32
}

/// How far from an exact outline of this radius its edges may lie.
pub(crate) fn tolerance(radius: f32) -> f32 {
    (LEAST_MISS + MISS_A_RADIUS * radius).min(MOST_MISS)
}

/// A peak of the votes of one band.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Centre {
    pub(crate) x: i32,
    pub(crate) y: i32,
    pub(crate) band: u32,
}

/// A circle that may be a slight ellipse: at angle `t` it lies `radius + stretch · (cos 2t, sin
/// 2t)` from its centre.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Outline {
    pub(crate) x: f32,
    pub(crate) y: f32,
    pub(crate) radius: f32,
    pub(crate) stretch: [f32; 2],
    /// 1 if the gradient points outwards, as around a dark disc, and -1 if inwards.
    pub(crate) sign: f32,
    pub(crate) level: u32,
}

/// An outline with the evidence for it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Fit {
    /// The rays that meet an edge which follows the outline over a long arc.
    pub(crate) arcs: u64,
    pub(crate) outline: Outline,
    /// How many rays meet the outline inside the frame.
    pub(crate) framed: u32,
    /// At how many of the arcs' rays the edge is seen to curve as the outline does.
    pub(crate) curving: u32,
    /// The mean strength of the edges that follow the outline.
    pub(crate) strength: f32,
    /// Their mean squared distance from it, as a share of the squared tolerance.
    pub(crate) roughness: f32,
    /// The amplitude of the strongest swing of their normals that repeats 3 to 8 times, in radians;
    /// 0 unless it explains half of their variance.
    pub(crate) lobes: f32,
}

impl Outline {
    /// How far from it its edges may lie.
    pub(crate) fn tolerance(&self) -> f32 {
        tolerance(self.radius)
    }

    /// The difference of the half axes over their sum.
    pub(crate) fn elongation(&self) -> f32 {
        let [a, b] = self.stretch;
        (a * a + b * b).sqrt() / self.radius
    }
}

impl Fit {
    pub(crate) fn coverage(&self) -> f32 {
        self.arcs.count_ones() as f32 / RAYS as f32
    }
}
