//! Looks along rays for the edges that follow an outline.

use super::edges::{Edge, EdgeMap};
use crate::outline::Outline;

/// The sine of the angle beyond which an edge is not the outline's.
pub(super) const MAX_TURN: f32 = 0.6;

/// The gradient is bent this near the frame.
const FRAME_MARGIN: f32 = 1.5;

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

/// What one ray meets where it crosses the outline.
#[derive(Default)]
pub(super) struct Crossing {
    pub(super) is_framed: bool,
    /// The strength of the strongest edge nearby, whichever way it runs.
    pub(super) strongest: u32,
    /// The nearest edge that runs along the outline; one of the outline's sign if there is any.
    pub(super) hit: Option<Hit>,
}

/// How far from the outline its edges may lie.
pub(super) fn tolerance_of(outline: &Outline) -> f32 {
    (0.45 + 0.03 * outline.radius).min(2.5)
}

pub(super) fn trace(edges: &EdgeMap, outline: &Outline, ray: [f32; 2], tolerance: f32) -> Crossing {
    let radius = radius_towards(outline, doubled(ray));
    let (x, y) = (outline.x + radius * ray[0], outline.y + radius * ray[1]);
    let is_inside =
        |place: f32, side: u32| place >= FRAME_MARGIN && place <= (side - 1) as f32 - FRAME_MARGIN;
    if !(is_inside(x, edges.size.width) && is_inside(y, edges.size.height)) {
        return Crossing::default();
    }

    // A slanted walk could slip between the pixels of a thin edge, so it keeps to the nearer axis.
    let (dx, dy) = if ray[0].abs() >= ray[1].abs() { (1, 0) } else { (0, 1) };
    let (x, y, reach) = ((x + 0.5) as i32, (y + 0.5) as i32, (tolerance + 1.5) as i32);
    let (mut crossing, mut least) = (Crossing { is_framed: true, ..Crossing::default() }, f32::MAX);
    for step in -reach..reach + 1 {
        let (x, y) = (x + step * dx, y + step * dy);
        let Some(edge) = edges.get(x, y) else { continue };
        let hit = measure(outline, edge, x, y);
        let cost = hit.miss.abs() + if hit.has_sign { 0.0 } else { tolerance };
        crossing.strongest = crossing.strongest.max(hit.strength);
        if hit.miss.abs() < tolerance && hit.turn.abs() < MAX_TURN && cost < least {
            (crossing.hit, least) = (Some(hit), cost);
        }
    }
    crossing
}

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
