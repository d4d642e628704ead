//! The volume's values, and integers that keep their order.

use bytemuck::{Pod, Zeroable};
use gpuvision_samples::{Sample, SampleType};

const SIGN_BIT: u64 = 1 << 63;

/// `Scale` in `kernels/watershed/values.cuh`: from a stored sample to its value.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Scale {
    pub(crate) slope: f64,
    pub(crate) intercept: f64,
}

impl Scale {
    pub(crate) const NONE: Self = Self { slope: 1.0, intercept: 0.0 };

    #[inline]
    pub(crate) fn of(self, stored: impl Sample) -> f64 {
        stored.to_f64() * self.slope + self.intercept
    }
}

/// What kind of number the samples are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Unsigned,
    Signed,
    /// `f32`, or a computed `f64` that is rounded to one when it is flooded.
    Single,
    Double,
}

impl Number {
    pub(crate) fn of(sample_type: SampleType) -> Self {
        match sample_type {
            SampleType::I8 | SampleType::I16 | SampleType::I32 | SampleType::I64 => Self::Signed,
            SampleType::F32 => Self::Single,
            SampleType::F64 => Self::Double,
            _ => Self::Unsigned,
        }
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self, Self::Unsigned | Self::Signed)
    }

    /// The inverse of [`Ordered::ordered`].
    pub(crate) fn sample_of(self, ordered: u64) -> f64 {
        match self {
            Self::Unsigned => ordered as f64,
            Self::Signed => (ordered ^ SIGN_BIT) as i64 as f64,
            Self::Single | Self::Double => double_of_ordered(ordered),
        }
    }
}

/// A sample as an unsigned integer in the same order.
pub(crate) trait Ordered: Sample {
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
pub(crate) fn ordered_double(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    if bits & SIGN_BIT == 0 { bits | SIGN_BIT } else { !bits }
}

pub(crate) fn double_of_ordered(bits: u64) -> f64 {
    f64::from_bits(if bits & SIGN_BIT == 0 { !bits } else { bits ^ SIGN_BIT })
}

#[inline]
pub(crate) fn ordered_float(value: f32) -> u32 {
    let bits = (value + 0.0).to_bits();
    if bits >> 31 == 0 { bits | 1 << 31 } else { !bits }
}

pub(crate) fn float_of_ordered(bits: u32) -> f32 {
    f32::from_bits(if bits >> 31 == 0 { !bits } else { bits ^ 1 << 31 })
}
