//! Looks along rays for the edges that follow an outline.

use multiversion::multiversion;

use super::edges::EdgeMap;
use crate::constants::{MAX_TURN, RAYS};
use crate::edge::Edge;
use crate::outline::{Outline, ray_direction};

/// An edge, as the outline sees it.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    /// From the outline's centre.
    pub(super) direction: [f32; 2],
    /// How far outside the outline it lies.
    pub(super) miss: f32,
    /// The sine of the angle from the outline's normal to its own.
    pub(super) turn: f32,
    pub(super) has_sign: bool,
    pub(super) strength: u32,
}

impl Hit {
    /// The sine of the angle at the centre from this one to the other.
    pub(super) fn angle_to(&self, other: &Self) -> f32 {
        self.direction[0] * other.direction[1] - self.direction[1] * other.direction[0]
    }
}

/// The pixels with an edge on a short walk across the outline.
pub(super) struct Crossing {
    first: [i32; 2],
    stride: [i32; 2],
    /// A bit for each step that has an edge.
    steps: u32,
}

impl Crossing {
    /// Where a ray crosses the outline, unless that is outside the frame.
    #[inline(always)]
    pub(super) fn new(
        edges: &EdgeMap,
        outline: &Outline,
        ray: [f32; 2],
        tolerance: f32,
    ) -> Option<Self> {
        let radius = radius_towards(outline, doubled(ray));
        let (x, y) = (outline.x + radius * ray[0], outline.y + radius * ray[1]);
        if !edges.size.frames([x, y]) {
            return None;
        }
        // A slanted walk could slip between the pixels of a thin edge, so it keeps to the nearer
        // axis.
        let (x, y, reach) = ((x + 0.5) as i32, (y + 0.5) as i32, (tolerance + 1.5) as i32);
        let (first, stride, steps) = if ray[0].abs() >= ray[1].abs() {
            ([x - reach, y], [1, 0], edges.along_row(x - reach, y, 2 * reach + 1))
        } else {
            ([x, y - reach], [0, 1], edges.along_column(x, y - reach, 2 * reach + 1))
        };
        Some(Self { first, stride, steps })
    }

    /// The nearest edge that runs along the outline; one of the outline's sign if there is any.
    #[inline(always)]
    pub(super) fn hit(self, edges: &EdgeMap, outline: &Outline, tolerance: f32) -> Option<Hit> {
        let (mut best, mut least) = (None, f32::MAX);
        for [x, y] in self {
            let hit = measure(outline, edges.get(x, y), x, y);
            let cost = hit.miss.abs() + if hit.has_sign { 0.0 } else { tolerance };
            if (hit.miss.abs() < tolerance) & (hit.turn.abs() < MAX_TURN) & (cost < least) {
                (best, least) = (Some(hit), cost);
            }
        }
        best
    }
}

impl Iterator for Crossing {
    type Item = [i32; 2];

    fn next(&mut self) -> Option<[i32; 2]> {
        let step = (self.steps != 0).then_some(self.steps.trailing_zeros() as i32)?;
        self.steps &= self.steps - 1;
        Some([self.first[0] + step * self.stride[0], self.first[1] + step * self.stride[1]])
    }
}

/// What one fan of rays meets.
pub(super) struct Trace {
    pub(super) hits: [Option<Hit>; RAYS as usize],
    /// How many rays cross the outline inside the frame.
    pub(super) framed: u32,
}

impl Trace {
    /// The rays that met an edge, with their hits.
    pub(super) fn met(&self) -> impl Iterator<Item = (u32, &Hit)> {
        (0..).zip(&self.hits).filter_map(|(ray, hit)| Some((ray, hit.as_ref()?)))
    }

    /// A bit for each ray whose hit passes this test.
    pub(super) fn rays_where(&self, holds: impl Fn(u32, &Hit) -> bool) -> u64 {
        self.met().map(|(ray, hit)| u64::from(holds(ray, hit)) << ray).sum()
    }
}

/// Follows [`RAYS`] of `rays` rays, from `first` on. All walks come before any measuring, so that
/// no branch waits for a load.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn trace(
    edges: &EdgeMap,
    outline: &Outline,
    first: u32,
    rays: u32,
    tolerance: f32,
) -> Trace {
    let mut crossings = [const { None }; RAYS as usize];
    for (ray, crossing) in (first..).zip(&mut crossings) {
        *crossing = Crossing::new(edges, outline, ray_direction(ray, rays), tolerance);
    }
    let mut trace = Trace { hits: [None; RAYS as usize], framed: 0 };
    for (hit, crossing) in trace.hits.iter_mut().zip(crossings) {
        let Some(crossing) = crossing else { continue };
        *hit = crossing.hit(edges, outline, tolerance);
        trace.framed += 1;
    }
    trace
}

#[inline(always)]
fn measure(outline: &Outline, edge: Edge, x: i32, y: i32) -> Hit {
    let ([dx, dy], [nx, ny]) = (edge.seen_from([outline.x, outline.y], x, y), edge.unit_normal());
    let distance = (dx * dx + dy * dy).sqrt();
    let inverse = 1.0 / distance;
    let (cos, sin) = (dx * inverse, dy * inverse);
    let [cos2, sin2] = doubled([cos, sin]);
    let sign = if nx * cos + ny * sin > 0.0 { 1.0 } else { -1.0 };
    let lean = 2.0 * (outline.stretch[1] * cos2 - outline.stretch[0] * sin2) * inverse;
    Hit {
        direction: [cos, sin],
        miss: distance - radius_towards(outline, [cos2, sin2]),
        turn: sign * (ny * cos - nx * sin) + lean,
        has_sign: sign == outline.sign,
        strength: edge.strength.into(),
    }
}

/// The direction at twice the angle.
pub(super) fn doubled([cos, sin]: [f32; 2]) -> [f32; 2] {
    [cos * cos - sin * sin, 2.0 * cos * sin]
}

fn radius_towards(outline: &Outline, [cos2, sin2]: [f32; 2]) -> f32 {
    outline.radius + (outline.stretch[0] * cos2 + outline.stretch[1] * sin2)
}
