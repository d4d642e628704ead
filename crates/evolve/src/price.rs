//! What a shape is worth, and its best paint, from nine sums over its pixels. As in `price.cuh`.
//!
//! At one depth let B be the canvas below, T the transmittance of the shapes above, and R the
//! target minus the picture without the shape. Colour c at opacity a adds `a T (c - B)` to a pixel,
//! which lowers its squared error by `2a TR·(c - B) - a² T² |c - B|²`. That is linear in the nine
//! moments T²B, T², TR, TR·B and T²|B|². A pixel on the edge counts by the share of it that is
//! covered. Its importance w multiplies all nine, since T and R are both scaled by its emphasis, √w.

use std::num::NonZeroU8;

use bytemuck::{Pod, Zeroable};

use crate::outline::FULL_COVERAGE;
use crate::stroke::Thinness;

/// Premultiplied red, green and blue less one half, which keeps the moments small, then one minus
/// alpha. Paint has zero in the last channel, so transparency needs no moments of its own.
pub(crate) type Pixel = [f32; 4];

pub(crate) const MOMENTS: usize = 9;
/// One in fixed point. The sum of a row of moments at the largest size fits in 32 bits.
pub(crate) const FIXED_ONE: f32 = (1 << 18) as f32;

/// The moments in fixed point, summed over pixels and weighted by their coverage.
pub(crate) type Sums = [i64; MOMENTS];

/// Over a flat canvas many opacities are as good as each other, and a slight pull picks this one.
const USUAL_OPACITY: f32 = 0.75;
const OPACITY_PULL: f32 = 1e-4;
const LEAST_OPACITY: f32 = 0.05;
const LEVEL: f32 = 1.0 / 255.0;
const TINY: f32 = 1e-6;

/// Red, green, blue and opacity, as the SVG has them.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(4))]
pub(crate) struct Paint(pub(crate) [u8; 4]);

fn to_byte(fraction: f32) -> u8 {
    (fraction.clamp(0.0, 1.0) * 255.0 + 0.5) as u8
}

impl Paint {
    pub(crate) const CLEAR: Self = Self([0; 4]);

    /// The opaque paint nearest to a colour.
    pub(crate) fn nearest(colour: [f32; 3]) -> Self {
        Self::opaque(colour.map(|value| to_byte(value + 0.5)))
    }

    pub(crate) fn opaque([red, green, blue]: [u8; 3]) -> Self {
        Self([red, green, blue, 255])
    }

    pub(crate) fn colour(self) -> [f32; 3] {
        [0, 1, 2].map(|channel| f32::from(self.0[channel]) * LEVEL - 0.5)
    }

    pub(crate) fn opacity(self) -> f32 {
        f32::from(self.0[3]) * LEVEL
    }

    /// A background, which is opaque or [`Paint::CLEAR`], as a pixel.
    pub(crate) fn as_background(self) -> Pixel {
        let [red, green, blue] = self.colour();
        [red, green, blue, 1.0 - self.opacity()]
    }
}

pub(crate) const MAX_INKS: usize = 64;

/// The paints that shapes may take.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Paints {
    /// Every shape's alpha, or 0 for its own.
    pub(crate) fixed_alpha: u32,
    /// With none, any colour will do.
    ink_count: u32,
    inks: [Paint; MAX_INKS],
}

impl Paints {
    pub(crate) fn new(alpha: Option<NonZeroU8>, palette: &[[u8; 3]]) -> Self {
        let ink = |at| palette.get(at).map_or(Paint::CLEAR, |&colour| Paint::opaque(colour));
        let fixed_alpha = alpha.map_or(0, |alpha| alpha.get().into());
        Self { fixed_alpha, ink_count: palette.len() as u32, inks: std::array::from_fn(ink) }
    }

    fn inks(&self) -> &[Paint] {
        &self.inks[..self.ink_count as usize]
    }

    /// The one of them that is most like another paint.
    pub(crate) fn nearest(&self, Paint([red, green, blue, alpha]): Paint) -> Paint {
        let distance = |Paint(ink): &&Paint| -> u32 {
            ink.iter().zip([red, green, blue]).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
        };
        let Paint(mut found) = self
            .inks()
            .iter()
            .min_by_key(distance)
            .map_or(Paint::opaque([red, green, blue]), |&it| it);
        found[3] = if self.fixed_alpha == 0 { alpha } else { self.fixed_alpha as u8 };
        Paint(found)
    }
}

fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The best paint for an outline with these sums, and how much it lowers the squared error.
#[inline(always)]
pub(crate) fn price(
    sums: &Sums,
    paints: &Paints,
    Thinness { ink, strength }: Thinness,
) -> (Paint, f32) {
    let sum = |moment: usize| sums[moment] as f32 / (FIXED_ONE * FULL_COVERAGE as f32);
    let (ttb, tt) = ([sum(0), sum(1), sum(2)], sum(3).max(TINY));
    let (tr, trb, ttbb) = ([sum(4), sum(5), sum(6)], sum(7), sum(8));
    let (below, residual) = (ttb.map(|sum| sum / tt), tr.map(|sum| sum / tt));

    // A colour with the best opacity for it.
    let fixed_alpha = paints.fixed_alpha;
    let priced = |mut paint: Paint| {
        let colour = paint.colour();
        let benefit = dot(colour, tr) - trb;
        let contrast =
            (dot(colour, colour) * tt - 2.0 * dot(colour, ttb) + ttbb).max(TINY) * strength;
        paint.0[3] = if fixed_alpha == 0 { to_byte(benefit / contrast) } else { fixed_alpha as u8 };
        (paint, ink * paint.opacity() * (2.0 * benefit - paint.opacity() * contrast))
    };
    let better =
        |first: (Paint, f32), second: (Paint, f32)| if second.1 > first.1 { second } else { first };
    if let Some(best) = paints.inks().iter().copied().map(priced).reduce(better) {
        return best;
    }
    // The best colour where it has this much effect, as it can be written.
    let paint_at = |effect: f32| {
        priced(Paint::nearest([0, 1, 2].map(|axis| below[axis] + residual[axis] / effect)))
    };
    if fixed_alpha != 0 {
        return paint_at(fixed_alpha as f32 * LEVEL * strength);
    }

    let (spread, pull) = ((ttbb - dot(below, ttb)).max(0.0), OPACITY_PULL * tt);
    let ideal = (dot(below, tr) - trb + pull * USUAL_OPACITY) / (spread + pull);
    let ideal = ideal.max(LEAST_OPACITY).min(strength);
    // The ideal may need a colour beyond black or white, and then more opacity can do better.
    let [red, green, blue] = [0, 1, 2].map(|axis| opacity_in_gamut(below[axis], residual[axis]));
    let in_gamut = red.max(green).max(blue).min(strength);
    let first = paint_at(ideal);
    if in_gamut > ideal { better(first, paint_at(in_gamut)) } else { first }
}

/// The least opacity at which a channel of paint can change `below` by `residual`.
fn opacity_in_gamut(below: f32, residual: f32) -> f32 {
    residual.abs() / (if residual > 0.0 { 0.5 - below } else { 0.5 + below }).max(TINY)
}
