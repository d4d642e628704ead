//! Eight floats at a time. Everything here is inlined, so that it takes its caller's instruction
//! set.

use std::array::from_fn;
use std::ops::{Add, Mul, Sub};

use crate::price::FIXED_ONE;

pub(super) const LANES: usize = 8;

/// One value for each of eight neighbouring pixels.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Lanes(pub(super) [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub(super) fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    /// The nearest fixed-point numbers. Adding 1.5 * 2^23 rounds to even, and unlike `as` it
    /// vectorises.
    #[inline(always)]
    pub(super) fn to_fixed(self) -> [i32; LANES] {
        const ROUNDER: f32 = 12_582_912.0;
        from_fn(|lane| {
            ((self.0[lane] * FIXED_ONE + ROUNDER).to_bits() as i32)
                .wrapping_sub(ROUNDER.to_bits() as i32)
        })
    }
}

macro_rules! lanewise {
    ($($trait:ident::$method:ident),*) => {$(
        impl $trait for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|lane| self.0[lane].$method(other.0[lane])))
            }
        }
    )*};
}

lanewise!(Add::add, Sub::sub, Mul::mul);

#[inline(always)]
pub(super) fn dot(a: &[Lanes; 4], b: &[Lanes; 4]) -> Lanes {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
}
