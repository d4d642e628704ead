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

pub mod fallible;
mod rect;

use std::borrow::Cow;
use std::fmt::{Debug, Display};

use ndarray::Array3;

pub use rect::{Rect, RoiError, crop};

/// The most pixels or voxels that a picture or volume may have: indices are `u32`.
pub const MAX_POINTS: u64 = u32::MAX as u64;

/// A number type that a file can store.
pub trait Sample: bytemuck::Pod + PartialOrd + Default + Debug + Display + Send + Sync {
    /// The nearest `f64`.
    fn to_f64(self) -> f64;

    /// The exact value, if this is an integer type.
    fn to_integer(self) -> Option<i128>;

    /// The array as the matching variant of [`Samples`].
    fn wrap(array: Array3<Self>) -> Samples;
}

macro_rules! sample_types {
    ($($variant:ident($type:ty)),*) => {
        /// A picture indexed `(y, x, channel)` or a volume indexed `(z, y, x)`, in its stored type.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Samples {
            $(#[doc = concat!("`", stringify!($type), "` samples.")] $variant(Array3<$type>),)*
        }

        $(impl Sample for $type {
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

/// Evaluates an expression with the array inside some [`Samples`], whatever its type.
#[macro_export]
macro_rules! with_samples {
    ($samples:expr, $array:pat => $body:expr) => {
        match $samples {
            $crate::Samples::U8($array) => $body,
            $crate::Samples::I8($array) => $body,
            $crate::Samples::U16($array) => $body,
            $crate::Samples::I16($array) => $body,
            $crate::Samples::U32($array) => $body,
            $crate::Samples::I32($array) => $body,
            $crate::Samples::U64($array) => $body,
            $crate::Samples::I64($array) => $body,
            $crate::Samples::F32($array) => $body,
            $crate::Samples::F64($array) => $body,
        }
    };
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

/// Whether these have 1 to 4 channels and 1 to [`MAX_POINTS`] pixels.
pub fn is_picture(samples: &Samples) -> bool {
    let (height, width, channels) = samples.dim();
    (1..=4).contains(&channels) && (1..=MAX_POINTS).contains(&(height as u64 * width as u64))
}

/// The brightness of red, green and blue, by the weights of ITU-R BT.601.
pub fn luma_of<T: Sample>([r, g, b]: [T; 3]) -> f64 {
    0.299 * r.to_f64() + 0.587 * g.to_f64() + 0.114 * b.to_f64()
}

/// The array's values with the last axis fastest. Only an array stored otherwise is copied.
pub fn raster_order<T: Clone>(array: &Array3<T>) -> Cow<'_, [T]> {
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
