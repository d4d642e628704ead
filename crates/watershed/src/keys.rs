//! The relief as unsigned keys in the order of its values, so that the flood exists for two types
//! only. The largest key of a width stands for the background.

use bytemuck::{Pod, Zeroable};

use gpuvision_regions::values::{
    Ordered, double_of_ordered, float_of_ordered, ordered_double, ordered_float,
};

const INTEGER: u32 = 0;
const SINGLE: u32 = 1;
const DOUBLE: u32 = 2;

/// `Encoding` in `kernels/watershed/relief.cuh`: from a sample to its key.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Encoding {
    kind: u32,
    inverted: u32,
    /// The ordered integer whose key is 0.
    base: u64,
    /// No key is higher.
    highest: u64,
}

impl Encoding {
    /// Integers count from their least, so that most volumes need 32 bits whatever their type.
    pub(crate) fn integer([least, greatest]: [u64; 2], inverted: bool) -> Self {
        let base = if inverted { greatest } else { least };
        Self {
            kind: INTEGER,
            inverted: inverted.into(),
            base,
            highest: (greatest - least).min(u64::MAX - 1),
        }
    }

    pub(crate) fn single(inverted: bool) -> Self {
        Self {
            kind: SINGLE,
            inverted: inverted.into(),
            base: 0,
            highest: ordered_float(f32::INFINITY).into(),
        }
    }

    pub(crate) fn double(inverted: bool) -> Self {
        Self {
            kind: DOUBLE,
            inverted: inverted.into(),
            base: 0,
            highest: ordered_double(f64::INFINITY),
        }
    }

    /// Whether the keys need 64 bits.
    pub(crate) fn is_wide(&self) -> bool {
        self.highest >= u32::MAX.into()
    }

    /// The bits that tell the foreground's keys apart.
    pub(crate) fn bits(&self) -> u32 {
        u64::BITS - self.highest.leading_zeros()
    }

    /// The key of a sample in the foreground.
    #[inline]
    pub(crate) fn key(&self, stored: impl Ordered) -> u64 {
        let value = || if self.inverted == 0 { stored.to_f64() } else { -stored.to_f64() };
        match self.kind {
            INTEGER => stored.ordered().abs_diff(self.base).min(self.highest),
            SINGLE => ordered_float(value() as f32).into(),
            _ => ordered_double(value()),
        }
    }

    /// The key `depth` above another. Floats add in their own type, and integers add its floor.
    pub(crate) fn raised(&self, key: u64, depth: f64) -> u64 {
        match self.kind {
            INTEGER => key + (depth as u64).min(self.highest - key),
            SINGLE => {
                ordered_float(float_of_ordered(key as u32) + (depth as f32).min(f32::MAX)).into()
            }
            _ => ordered_double(double_of_ordered(key) + depth),
        }
    }

    /// A number in the order of how far `pass` lies above `floor`: 0 if not at all, never
    /// `u64::MAX`.
    pub(crate) fn depth_between(&self, floor: u64, pass: u64) -> u64 {
        if floor == pass || self.kind == INTEGER {
            return pass - floor;
        }
        let value = |key| {
            if self.kind == SINGLE {
                float_of_ordered(key as u32).into()
            } else {
                double_of_ordered(key)
            }
        };
        (value(pass) - value(floor)).to_bits()
    }
}
