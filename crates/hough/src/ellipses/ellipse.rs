//! An ellipse in a level's pixels, and how far an edge is from it.

use super::plane::{between, dot, length};

/// The unit circle under the symmetric matrix `[[r + p, q], [q, r - p]]`, for the radius `r` and
/// the stretch `[p, q]`. A point of it is linear in all five numbers, and a circle is no special
/// case.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ellipse {
    pub(super) centre: [f32; 2],
    /// The mean of the half axes.
    pub(super) radius: f32,
    /// Half their difference, times the cosine and the sine of twice the longer one's angle.
    pub(super) stretch: [f32; 2],
}

/// The place on an ellipse that lies between its centre and some point.
#[derive(Clone, Copy)]
pub(super) struct Foot {
    /// On the unit circle.
    pub(super) phase: [f32; 2],
    /// Outwards.
    pub(super) normal: [f32; 2],
    /// How far outside the outline the point lies.
    pub(super) miss: f32,
    pub(super) curvature: f32,
}

impl Ellipse {
    pub(super) fn half_axes(&self) -> [f32; 2] {
        let excess = length(self.stretch);
        [self.radius + excess, self.radius - excess]
    }

    /// The difference of the half axes over their sum.
    pub(super) fn elongation(&self) -> f32 {
        length(self.stretch) / self.radius
    }

    /// The product of the half axes.
    pub(super) fn area_over_pi(&self) -> f32 {
        self.radius * self.radius - dot(self.stretch, self.stretch)
    }

    /// The image of a point of the unit disc.
    pub(super) fn point(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        let ([x, y], [p, q]) = (self.centre, self.stretch);
        [x + ((self.radius + p) * u + q * v), y + (q * u + (self.radius - p) * v)]
    }

    /// The outward normal at a phase, times the outline's length for a radian of phase.
    pub(super) fn outwards(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        let [p, q] = self.stretch;
        [(self.radius - p) * u - q * v, (self.radius + p) * v - q * u]
    }

    /// The miss is right to first order, which is exact on a circle.
    #[inline(always)]
    pub(super) fn foot(&self, point: [f32; 2]) -> Foot {
        let (unmapped, area) = (self.outwards(between(self.centre, point)), self.area_over_pi());
        let reach = length(unmapped);
        let phase = unmapped.map(|part| part * (1.0 / reach));
        let outwards = self.outwards(phase);
        let slowness = 1.0 / length(outwards);
        Foot {
            phase,
            normal: outwards.map(|part| part * slowness),
            miss: (reach - area) * slowness,
            curvature: area * slowness * slowness * slowness,
        }
    }

    pub(super) fn holds(&self, point: [f32; 2]) -> bool {
        length(self.outwards(between(self.centre, point))) < self.area_over_pi()
    }
}
