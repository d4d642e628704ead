//! The values in a region, but NaN. They are summed in fixed point, scaled to the region's own range,
//! so that the sums are the same in any order.

use bytemuck::{Pod, Zeroable};

use crate::values::{double_of_ordered, ordered_double};

/// `Span` in `kernels/regions/brightness.cu`: what the first pass finds. All zero is no value.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    not_least: u64,
    greatest: u64,
    count: u32,
    padding: u32,
}

/// `Totals` there: the sums of the high and the low halves of the values, then of the squares of
/// their distances from the least.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Totals([u64; 4]);

/// `FixedPoint` there.
pub(crate) struct FixedPoint {
    /// The power of two that brings the largest magnitude just under 2^62.
    factor: f64,
    /// The one that then brings the range just under 2^31.
    spread_factor: f64,
    least: i64,
}

impl Span {
    #[inline]
    pub(crate) fn add_value(&mut self, value: f64) {
        let ordered = ordered_double(value);
        self.add(&Self { not_least: !ordered, greatest: ordered, count: 1, padding: 0 });
    }

    #[inline]
    pub(crate) fn add(&mut self, other: &Self) {
        self.not_least = self.not_least.max(other.not_least);
        self.greatest = self.greatest.max(other.greatest);
        self.count += other.count;
    }

    fn ends(&self) -> [f64; 2] {
        [!self.not_least, self.greatest].map(double_of_ordered)
    }

    #[inline]
    pub(crate) fn fixed_point(&self) -> FixedPoint {
        let ([low, high], exponent) = (self.ends(), |value: f64| value.to_bits() >> 52);
        let factor = f64::from_bits((2107 - exponent(low.abs().max(high.abs())).max(61)) << 52);
        let least = (low * factor) as i64;
        let range = ((high * factor) as i64).abs_diff(least).max(1) as f64;
        FixedPoint { factor, spread_factor: f64::from_bits((2076 - exponent(range)) << 52), least }
    }
}

impl Totals {
    #[inline]
    pub(crate) fn add_value(&mut self, value: f64, point: &FixedPoint) {
        let fixed = (value * point.factor) as i64;
        let spread = fixed.wrapping_sub(point.least) as f64 * point.spread_factor;
        let square = (spread * spread) as i64 as u64;
        let low = |whole: u64| whole & u64::from(u32::MAX);
        self.add(&Self([(fixed >> 32) as u64, low(fixed as u64), square >> 32, low(square)]));
    }

    #[inline]
    pub(crate) fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, more)| *sum = sum.wrapping_add(more));
    }
}

/// What is measured of the values. With none, the sum is 0 and the rest are NaN.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Brightness {
    /// Their number.
    pub count: u64,
    /// Their mean.
    pub mean: f64,
    /// The root of their mean squared distance from that.
    pub deviation: f64,
    /// The least.
    pub min: f64,
    /// The greatest.
    pub max: f64,
    /// Their sum.
    pub sum: f64,
}

impl Brightness {
    /// From both passes over one region.
    pub fn new(span: &Span, Totals([high, low, square_high, square_low]): &Totals) -> Self {
        let [min, max] = span.ends();
        if !(min.is_finite() && max.is_finite()) {
            let sum = if span.count == 0 { 0.0 } else { min + max };
            return Self {
                count: span.count.into(),
                mean: min + max,
                deviation: f64::NAN,
                min,
                max,
                sum,
            };
        }
        let (point, count) = (span.fixed_point(), f64::from(span.count));
        let sum = (i128::from(*high as i64) << 32) + i128::from(*low);
        let squares = (i128::from(*square_high) << 32) + i128::from(*square_low);
        let spread = (sum - i128::from(point.least) * i128::from(span.count)) as f64;
        let variance = squares as f64 / count - (spread * point.spread_factor / count).powi(2);
        Self {
            count: span.count.into(),
            mean: sum as f64 / count / point.factor,
            deviation: variance.max(0.0).sqrt() / point.spread_factor / point.factor,
            min,
            max,
            sum: sum as f64 / point.factor,
        }
    }

    /// Adds other values, by the update of Chan, Golub and LeVeque (1979).
    pub fn add(&mut self, other: &Self) {
        if self.count == 0 {
            *self = *other;
        } else if other.count > 0 {
            let count = self.count + other.count;
            let [own, more] = [self.count, other.count].map(|part| part as f64 / count as f64);
            let step = other.mean - self.mean;
            let within = (own.sqrt() * self.deviation).hypot(more.sqrt() * other.deviation);
            *self = Self {
                count,
                mean: self.mean + more * step,
                deviation: within.hypot((own * more).sqrt() * step),
                min: self.min.min(other.min),
                max: self.max.max(other.max),
                sum: self.sum + other.sum,
            };
        }
    }
}
