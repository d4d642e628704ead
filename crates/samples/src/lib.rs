//! Pictures and volumes in the sample type that their files store.
//!
//! Readers return [`Samples`], and an algorithm's first step turns them into what it works on, so
//! that no depth is lost on the way in. [`with_samples!`] writes that step once for all ten types.
//!
//! ```
//! use gpuvision_samples::{Sample, Samples, with_samples};
//!
//! let samples = Samples::from(ndarray::array![[[1_u16, 2], [3, 4]]]);
//! let sum: f64 = with_samples!(&samples, array => array.iter().map(|v| v.to_f64()).sum());
//! assert_eq!(sum, 10.0);
//! ```

mod axes;
mod rect;

use std::borrow::Cow;
use std::fmt::{Debug, Display};

use ndarray::{Array3, ArrayBase, ArrayRef3, ArrayView3, CowRepr, Ix3};

pub use axes::{Axes, Axis};
pub use rect::{Rect, RoiError};

/// The most pixels or voxels that a picture or volume may have: indices are `u32`.
pub const MAX_POINTS: u64 = u32::MAX as u64;

/// The lengths of three axes, slowest first.
pub type Dim = (usize, usize, usize);

/// `CowArray` with its element named, which lets a longer borrow stand in for a shorter one.
type CowArray3<'a, T> = ArrayBase<CowRepr<'a, T>, Ix3, T>;

/// A number type that a file can store.
pub trait Sample: bytemuck::Pod + PartialOrd + Default + Debug + Display + Send + Sync {
    /// Its name among the types.
    const TYPE: SampleType;

    /// The nearest `f64`.
    fn to_f64(self) -> f64;

    /// The exact value, if this is an integer type.
    fn to_integer(self) -> Option<i128>;

    /// The array as the matching variant of [`Samples`].
    fn wrap(array: Array3<Self>) -> Samples;

    /// The array as the matching variant of [`CowSamples`].
    fn wrap_cow(array: CowArray3<'_, Self>) -> CowSamples<'_>;
}

macro_rules! sample_types {
    ($($variant:ident($type:ty)),*) => {
        /// A picture indexed `(y, x, channel)` or a volume indexed `(z, y, x)`, in its stored type.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Samples {
            $(#[doc = concat!("`", stringify!($type), "` samples.")] $variant(Array3<$type>),)*
        }

        /// [`Samples`] that may be borrowed.
        #[derive(Clone, Debug)]
        pub enum CowSamples<'a> {
            $(#[doc = concat!("`", stringify!($type), "` samples.")] $variant(CowArray3<'a, $type>),)*
        }

        /// The types that samples are stored in. `kernels/common/samples.cuh` knows their order.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum SampleType {
            $(#[doc = concat!("`", stringify!($type), "`.")] $variant,)*
        }

        impl SampleType {
            /// The bytes of one sample.
            pub fn size(self) -> usize {
                match self {
                    $(Self::$variant => size_of::<$type>(),)*
                }
            }
        }

        impl CowSamples<'_> {
            /// Zeros of this type and shape.
            pub fn zeros(sample_type: SampleType, dim: Dim) -> Self {
                match sample_type {
                    $(SampleType::$variant => Self::$variant(Array3::zeros(dim).into()),)*
                }
            }

            /// Their type.
            pub fn sample_type(&self) -> SampleType {
                match self {
                    $(Self::$variant(_) => SampleType::$variant,)*
                }
            }
        }

        $(impl Sample for $type {
            const TYPE: SampleType = SampleType::$variant;

            #[inline]
            fn to_f64(self) -> f64 {
                self as f64
            }

            #[inline]
            fn to_integer(self) -> Option<i128> {
                (0.5 as Self == Self::default()).then_some(self as i128)
            }

            fn wrap(array: Array3<Self>) -> Samples {
                Samples::$variant(array)
            }

            fn wrap_cow(array: CowArray3<'_, Self>) -> CowSamples<'_> {
                CowSamples::$variant(array)
            }
        })*
    };
}

sample_types!(
    U8(u8),
    I8(i8),
    U16(u16),
    I16(i16),
    U32(u32),
    I32(i32),
    U64(u64),
    I64(i64),
    F32(f32),
    F64(f64)
);

/// Evaluates an expression with the array inside some [`Samples`], whatever its type, or inside
/// [`CowSamples`] if that name comes first.
#[macro_export]
macro_rules! with_samples {
    ($kind:ident: $samples:expr, $array:pat => $body:expr) => {
        match $samples {
            $crate::$kind::U8($array) => $body,
            $crate::$kind::I8($array) => $body,
            $crate::$kind::U16($array) => $body,
            $crate::$kind::I16($array) => $body,
            $crate::$kind::U32($array) => $body,
            $crate::$kind::I32($array) => $body,
            $crate::$kind::U64($array) => $body,
            $crate::$kind::I64($array) => $body,
            $crate::$kind::F32($array) => $body,
            $crate::$kind::F64($array) => $body,
        }
    };
    ($samples:expr, $array:pat => $body:expr) => {
        $crate::with_samples!(Samples: $samples, $array => $body)
    };
}

impl SampleType {
    /// The value of white: the greatest integer, or 1 for floats.
    #[doc(hidden)]
    pub fn full_scale(self) -> f64 {
        let is_signed = matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64);
        let bits = 8 * self.size() as i32 - i32::from(is_signed);
        if self.is_float() { 1.0 } else { 2_f64.powi(bits) - 1.0 }
    }

    /// Whether it is `f32` or `f64`.
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}

impl Samples {
    /// The lengths of the three axes, slowest first.
    pub fn dim(&self) -> (usize, usize, usize) {
        with_samples!(self, array => array.dim())
    }
}

impl<T: Sample> From<Array3<T>> for Samples {
    fn from(array: Array3<T>) -> Self {
        T::wrap(array)
    }
}

impl CowSamples<'_> {
    /// The lengths of the three axes, slowest first.
    pub fn dim(&self) -> Dim {
        with_samples!(CowSamples: self, array => array.dim())
    }
}

impl<'a> From<&'a Samples> for CowSamples<'a> {
    fn from(samples: &'a Samples) -> Self {
        with_samples!(samples, array => array.view().into())
    }
}

impl<'a, T: Sample> From<ArrayView3<'a, T>> for CowSamples<'a> {
    fn from(array: ArrayView3<'a, T>) -> Self {
        T::wrap_cow(array.into())
    }
}

impl<T: Sample> From<Array3<T>> for CowSamples<'_> {
    fn from(array: Array3<T>) -> Self {
        T::wrap_cow(array.into())
    }
}

/// Whether this is the shape of 1 to [`MAX_POINTS`] pixels of 1 to 4 channels.
pub fn is_picture((height, width, channels): Dim) -> bool {
    (1..=4).contains(&channels) && (1..=MAX_POINTS).contains(&(height as u64 * width as u64))
}

/// The brightness of red, green and blue, by the weights of ITU-R BT.601.
pub fn luma_of<T: Sample>([r, g, b]: [T; 3]) -> f64 {
    0.299 * r.to_f64() + 0.587 * g.to_f64() + 0.114 * b.to_f64()
}

/// The array's values with the last axis fastest. Only an array stored otherwise is copied.
pub fn raster_order<T: Clone>(array: &ArrayRef3<T>) -> Cow<'_, [T]> {
    array.as_slice().map_or_else(|| array.iter().cloned().collect(), Cow::Borrowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transposed_array_is_read_in_raster_order() {
        let array = ndarray::array![[[1, 2], [3, 4]]].permuted_axes([0, 2, 1]);
        assert_eq!(*raster_order(&array), [1, 3, 2, 4]);
    }
}
