//! A volume's values, and integers that keep their order.

use bytemuck::{Pod, Zeroable};
use gpuvision_samples::{Sample, SampleType};

const SIGN_BIT: u64 = 1 << 63;

/// `Scale` in `kernels/regions/values.cuh`: from a stored sample to its value.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Scale {
    /// What a sample is multiplied by.
    pub slope: f64,
    /// What is then added.
    pub intercept: f64,
}

impl Scale {
    /// The samples are the values.
    pub const NONE: Self = Self { slope: 1.0, intercept: 0.0 };

    /// The value of a sample.
    #[inline]
    pub fn of(self, stored: impl Sample) -> f64 {
        stored.to_f64() * self.slope + self.intercept
    }
}

/// What kind of number the samples are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// Integers from 0.
    Unsigned,
    /// Integers of either sign.
    Signed,
    /// `f32`, or a computed `f64` that is rounded to one when it is flooded.
    Single,
    /// `f64`.
    Double,
}

impl Number {
    /// That of a stored type.
    pub fn of(sample_type: SampleType) -> Self {
        match sample_type {
            SampleType::I8 | SampleType::I16 | SampleType::I32 | SampleType::I64 => Self::Signed,
            SampleType::F32 => Self::Single,
            SampleType::F64 => Self::Double,
            _ => Self::Unsigned,
        }
    }

    /// Whether it is signed or unsigned.
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Unsigned | Self::Signed)
    }

    /// The inverse of [`Ordered::ordered`].
    pub fn sample_of(self, ordered: u64) -> f64 {
        match self {
            Self::Unsigned => ordered as f64,
            Self::Signed => (ordered ^ SIGN_BIT) as i64 as f64,
            Self::Single | Self::Double => double_of_ordered(ordered),
        }
    }
}

/// A sample as an unsigned integer in the same order.
pub trait Ordered: Sample {
    /// That integer.
    fn ordered(self) -> u64;
}

macro_rules! ordered_by {
    ($($($type:ty),* => $ordered:expr;)*) => {$($(
        impl Ordered for $type {
            #[inline]
            fn ordered(self) -> u64 {
                $ordered(self.into())
            }
        }
    )*)*};
}

ordered_by! {
    u8, u16, u32, u64 => std::convert::identity;
    i8, i16, i32, i64 => |value: i64| value as u64 ^ SIGN_BIT;
    f32, f64 => ordered_double;
}

/// Adding zero turns -0 into +0.
#[inline]
pub fn ordered_double(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    if bits & SIGN_BIT == 0 { bits | SIGN_BIT } else { !bits }
}

/// The inverse of [`ordered_double`].
pub fn double_of_ordered(bits: u64) -> f64 {
    f64::from_bits(if bits & SIGN_BIT == 0 { !bits } else { bits ^ SIGN_BIT })
}

/// As [`ordered_double`].
#[inline]
pub fn ordered_float(value: f32) -> u32 {
    let bits = (value + 0.0).to_bits();
    if bits >> 31 == 0 { bits | 1 << 31 } else { !bits }
}

/// The inverse of [`ordered_float`].
pub fn float_of_ordered(bits: u32) -> f32 {
    f32::from_bits(if bits >> 31 == 0 { !bits } else { bits ^ 1 << 31 })
}
