//! Vectors in the plane.

pub(super) fn dot(a: [f32; 2], b: [f32; 2]) -> f32 {
    a[0] * b[0] + a[1] * b[1]
}

/// Of unit vectors, the sine of the angle from the first to the second.
pub(super) fn cross(a: [f32; 2], b: [f32; 2]) -> f32 {
    a[0] * b[1] - a[1] * b[0]
}

pub(super) fn between(from: [f32; 2], to: [f32; 2]) -> [f32; 2] {
    [to[0] - from[0], to[1] - from[1]]
}

pub(super) fn length(vector: [f32; 2]) -> f32 {
    dot(vector, vector).sqrt()
}

/// The angle from one unit vector to another, nearly exact up to a right angle.
pub(super) fn angle(a: [f32; 2], b: [f32; 2]) -> f32 {
    3.0 * cross(a, b) / (2.0 + dot(a, b))
}
