//! Two kinds of number for one formula: a double with a bound on its error, and for where that
//! cannot tell a sign, an exact integer.

use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};

/// An integer counts lengths in steps of 2^-`BITS`. A nudge is under 2^32 steps.
const BITS: i32 = 112;
const NUDGE: f64 = 1.0 / (1_u128 << (BITS - 33)) as f64;

pub(super) trait Number: Clone {
    fn one() -> Self;
    fn length(value: f64) -> Self;
    fn area(value: f64) -> Self;
    /// A length that is changed by far less than a double could show.
    fn nudged(value: f64, nudge: i32) -> Self;
    fn plus(&self, other: &Self) -> Self;
    fn minus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    fn scaled(&self, factor: i32) -> Self;
}

#[derive(Clone, Copy)]
pub(super) struct Rounded {
    pub(super) value: f64,
    pub(super) error: f64,
}

impl Rounded {
    /// The epsilon is twice what one operation loses, which covers the bound's own rounding.
    #[inline]
    fn of(value: f64, error: f64) -> Self {
        Self { value, error: error + f64::EPSILON * value.abs() }
    }
}

impl Number for Rounded {
    fn one() -> Self {
        Self { value: 1.0, error: 0.0 }
    }

    fn length(value: f64) -> Self {
        Self { value, error: NUDGE }
    }

    fn area(value: f64) -> Self {
        Self { value, error: NUDGE * NUDGE }
    }

    fn nudged(value: f64, _: i32) -> Self {
        Self::length(value)
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        Self::of(self.value + other.value, self.error + other.error)
    }

    #[inline]
    fn minus(&self, other: &Self) -> Self {
        Self::of(self.value - other.value, self.error + other.error)
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        let error = self.error * (other.value.abs() + other.error) + self.value.abs() * other.error;
        Self::of(self.value * other.value, error)
    }

    #[inline]
    fn scaled(&self, factor: i32) -> Self {
        self.times(&Self { value: factor.into(), error: 0.0 })
    }
}

impl Number for BigInt {
    fn one() -> Self {
        1.into()
    }

    fn length(value: f64) -> Self {
        Self::from_f64(value * 2_f64.powi(BITS)).expect("coordinates are bounded")
    }

    fn area(value: f64) -> Self {
        Self::length(value * 2_f64.powi(BITS))
    }

    fn nudged(value: f64, nudge: i32) -> Self {
        Self::length(value) + nudge
    }

    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    fn minus(&self, other: &Self) -> Self {
        self - other
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn scaled(&self, factor: i32) -> Self {
        self * factor
    }
}

/// A length, from a homogeneous coordinate and its weight.
pub(super) fn quotient(coordinate: &BigInt, weight: &BigInt) -> f64 {
    let leading = |value: &BigInt| {
        let dropped = value.bits().saturating_sub(64);
        ((value >> dropped).to_f64().unwrap_or_default(), dropped as i32)
    };
    let ((above, above_shift), (below, below_shift)) = (leading(coordinate), leading(weight));
    above / below * 2_f64.powi(above_shift - below_shift - BITS)
}

#[derive(Clone)]
pub(super) struct Vector<N>(pub(super) [N; 3]);

impl<N: Number> Vector<N> {
    #[inline]
    pub(super) fn by_axis(along: impl Fn(usize) -> N) -> Self {
        Self([along(0), along(1), along(2)])
    }

    #[inline]
    pub(super) fn plus(&self, other: &Self) -> Self {
        Self::by_axis(|axis| self.0[axis].plus(&other.0[axis]))
    }

    #[inline]
    pub(super) fn minus(&self, other: &Self) -> Self {
        Self::by_axis(|axis| self.0[axis].minus(&other.0[axis]))
    }

    #[inline]
    pub(super) fn times(&self, factor: &N) -> Self {
        Self::by_axis(|axis| self.0[axis].times(factor))
    }

    #[inline]
    pub(super) fn scaled(&self, factor: i32) -> Self {
        Self::by_axis(|axis| self.0[axis].scaled(factor))
    }

    #[inline]
    pub(super) fn dot(&self, Self([x, y, z]): &Self) -> N {
        self.0[0].times(x).plus(&self.0[1].times(y)).plus(&self.0[2].times(z))
    }

    #[inline]
    pub(super) fn cross(&self, Self(b): &Self) -> Self {
        let minor = |u: usize, v: usize| self.0[u].times(&b[v]).minus(&self.0[v].times(&b[u]));
        Self([minor(1, 2), minor(2, 0), minor(0, 1)])
    }
}
