//! Boxes, planes, tets and triangles. `kernels/lloyd/geometry.cuh` has the same types.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

/// A point within this share of a shape's size from a plane counts as on it.
pub(crate) const TOLERANCE: f64 = 1e-12;

/// Beyond this, the fifth powers in a cell's energy could overflow.
pub(crate) const MAX_COORDINATE: f64 = 1e50;

pub(crate) type Triangle = [DVec3; 3];

/// A box with sides along the axes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Bounds {
    pub(crate) low: DVec3,
    pub(crate) high: DVec3,
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };

    pub(crate) fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points
            .into_iter()
            .map(|point| Self { low: point, high: point })
            .fold(Self::EMPTY, Self::union)
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(crate) fn centre(&self) -> DVec3 {
        (self.low + self.high) / 2.0
    }

    /// From the centre to a corner.
    pub(crate) fn radius(&self) -> f64 {
        self.low.distance(self.high) / 2.0
    }

    /// The longest side.
    pub(crate) fn size(&self) -> f64 {
        (self.high - self.low).max_element()
    }

    /// The greatest magnitude of any coordinate, with which rounding grows.
    pub(crate) fn farthest(&self) -> f64 {
        self.low.abs().max(self.high.abs()).max_element()
    }

    #[inline]
    pub(crate) fn relative_to(&self, origin: DVec3) -> Self {
        Self { low: self.low - origin, high: self.high - origin }
    }

    pub(crate) fn grown(&self, margin: f64) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    #[inline]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        (self.low.cmple(other.high) & other.low.cmple(self.high)).all()
    }

    #[inline]
    pub(crate) fn distance_squared(&self, point: DVec3) -> f64 {
        self.gap_squared(&Self { low: point, high: point })
    }

    #[inline]
    pub(crate) fn gap_squared(&self, other: &Self) -> f64 {
        (self.low - other.high).max(other.low - self.high).max(DVec3::ZERO).length_squared()
    }
}

/// The half-space of the points whose height is at most 0. The normal may have any length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub(crate) normal: DVec3,
    pub(crate) offset: f64,
}

impl Plane {
    #[inline]
    pub(crate) fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    #[inline]
    pub(crate) fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// The height that counts as 0 for a shape of this size.
    #[inline]
    pub(crate) fn slack(&self, size: f64) -> f64 {
        TOLERANCE * size * self.normal.abs().max_element()
    }

    /// The least height of any point of the box.
    #[inline]
    pub(crate) fn least_height(&self, bounds: &Bounds) -> f64 {
        (self.normal * bounds.low).min(self.normal * bounds.high).element_sum() - self.offset
    }
}

/// The corners of the face opposite each corner of a tet.
pub(crate) const FACES: [[usize; 3]; 4] = [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]];

/// A tet with a volume.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Tet {
    /// In the order of their indices, so that two tets compute exactly opposite planes for a shared
    /// face.
    pub(crate) corners: [DVec3; 4],
    pub(crate) densities: [f64; 4],
    /// The sign of the corners' determinant.
    pub(crate) orientation: i32,
    /// A bit for each face that lies on the solid's surface.
    pub(crate) surface_faces: u32,
}

/// Six times the signed volume.
#[inline]
pub(crate) fn determinant([a, b, c, d]: [DVec3; 4]) -> f64 {
    (b - a).cross(c - a).dot(d - a)
}

/// Twice the area, in the direction from which the corners turn anticlockwise.
#[inline]
pub(crate) fn normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

impl Tet {
    pub(crate) fn volume(&self) -> f64 {
        determinant(self.corners).abs() / 6.0
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::around(self.corners)
    }

    #[inline]
    pub(crate) fn face(&self, face: usize) -> [DVec3; 3] {
        FACES[face].map(|corner| self.corners[corner])
    }

    pub(crate) fn outward_face(&self, face: usize) -> Triangle {
        let [a, b, c] = self.face(face);
        if face.is_multiple_of(2) == (self.orientation > 0) { [a, b, c] } else { [a, c, b] }
    }

    pub(crate) fn on_surface(&self, face: usize) -> bool {
        self.surface_faces >> face & 1 == 1
    }

    /// The outward plane of a face, in coordinates from `origin`.
    #[inline]
    pub(crate) fn plane(&self, face: usize, origin: DVec3) -> Plane {
        let corners = self.face(face);
        let normal = normal(corners)
            * f64::from(if face.is_multiple_of(2) { self.orientation } else { -self.orientation });
        Plane { normal, offset: normal.dot(corners[0] - origin) }
    }

    /// Whether the point at `origin + offset` is inside or on it.
    pub(crate) fn contains(&self, origin: DVec3, offset: DVec3) -> bool {
        let bounds = self.bounds().relative_to(origin);
        let is_below = |plane: Plane| plane.height(offset) <= plane.slack(bounds.size());
        bounds.distance_squared(offset) <= (TOLERANCE * bounds.size()).powi(2)
            && (0..4).all(|face| is_below(self.plane(face, origin)))
    }

    /// The density, which is linear, as a function of the offset from `origin`.
    #[inline]
    pub(crate) fn density(&self, origin: DVec3) -> impl Fn(DVec3) -> f64 + use<> {
        let ([a, b, c, d], [base, at_b, at_c, at_d]) = (self.corners, self.densities);
        let (b, c, d) = (b - a, c - a, d - a);
        let gradient =
            (c.cross(d) * (at_b - base) + d.cross(b) * (at_c - base) + b.cross(c) * (at_d - base))
                / b.cross(c).dot(d);
        let anchor = a - origin;
        move |offset| base + gradient.dot(offset - anchor)
    }
}

/// The point of a triangle that is nearest to the origin.
pub(crate) fn nearest_to_origin(triangle: [DVec3; 3]) -> DVec3 {
    let up = normal(triangle);
    let edges = [0, 1, 2].map(|edge| (triangle[edge], triangle[(edge + 1) % 3] - triangle[edge]));
    if edges.iter().all(|(start, along)| start.cross(*along).dot(up) >= 0.0) {
        return up * (triangle[0].dot(up) / up.length_squared());
    }
    let on_edges = edges.map(|(start, along)| {
        start + along * (-start.dot(along) / along.length_squared()).clamp(0.0, 1.0)
    });
    on_edges.into_iter().fold(DVec3::INFINITY, |best, point| {
        if point.length_squared() < best.length_squared() { point } else { best }
    })
}
