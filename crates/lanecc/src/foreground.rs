//! Which pixels are foreground, and which have the same value.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use gpuvision_regions::cpu::Key;
use gpuvision_samples::{CowSamples, Sample, SampleType, with_samples};

use crate::{Component, Error, View};

/// A pixel's value as it is stored, without its alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A grey level, a class or a palette index. In a colour mask, that grey.
    Grey(f64),
    /// Red, green and blue.
    Colour([f64; 3]),
}

/// Which values are foreground. NaN and fully transparent pixels never are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Foreground {
    /// All but this background.
    AllBut(Value),
    /// Those at or above this threshold; a colour, by its brightest channel.
    AtLeast(f64),
}

impl Default for Foreground {
    fn default() -> Self {
        Self::AllBut(Value::Grey(0.0))
    }
}

/// The options on the foreground, for one mask. `Rule` in `kernels/lanecc/select.cu`.
pub(crate) struct Rule {
    pub(crate) excluded: Vec<[f64; 3]>,
    pub(crate) least: f64,
    pub(crate) by_value: bool,
}

impl Rule {
    pub(crate) fn new(
        mask: &View,
        channels: usize,
        options: &crate::Options,
    ) -> Result<Self, Error> {
        // A map of floats that holds 0.7 is at 0.7, although that is a little more as a double.
        let stored = |value: f64| {
            if mask.sample_type() == SampleType::F32 { f64::from(value as f32) } else { value }
        };
        let colour = |value: &Value| match *value {
            Value::Grey(grey) => Ok([stored(grey); 3]),
            Value::Colour(colour) if channels >= 3 => Ok(colour.map(stored)),
            Value::Colour(_) => Err(Error::NoColours),
        };
        let (background, least) = match options.foreground {
            Foreground::AllBut(background) => (Some(background), f64::NEG_INFINITY),
            Foreground::AtLeast(least) => (None, stored(least)),
        };
        let excluded = background.iter().chain(&options.ignored).map(colour);
        Ok(Self {
            excluded: excluded.collect::<Result<_, _>>()?,
            least,
            by_value: options.by_value,
        })
    }

    #[inline]
    pub(crate) fn accepts<T: Sample, const CHANNELS: usize>(&self, pixel: &[T; CHANNELS]) -> bool {
        let colour = colour_of(pixel).map(T::to_f64);
        let is_visible = CHANNELS % 2 == 1 || pixel[CHANNELS - 1].to_f64().abs() > 0.0;
        is_visible
            && colour.iter().any(|&channel| channel >= self.least)
            && !colour.iter().any(|channel| channel.is_nan())
            && !self.excluded.contains(&colour)
    }

    /// The bytes that it accepts, if they have no gap: those are tested many at a time.
    pub(crate) fn byte_range(&self) -> Option<RangeInclusive<u8>> {
        let accepted: Vec<u8> = (0..=u8::MAX).filter(|&byte| self.accepts(&[byte])).collect();
        let range = *accepted.first()?..=*accepted.last()?;
        (range.len() == accepted.len()).then_some(range)
    }
}

#[inline]
fn colour_of<T: Copy>(pixel: &[T]) -> [T; 3] {
    if let [r, g, b, ..] = *pixel { [r, g, b] } else { [pixel[0]; 3] }
}

#[inline]
pub(crate) fn key_of<T: Sample>(pixel: &[T]) -> Key {
    // Adding 0 turns -0 into 0.
    let bits =
        |sample: T| sample.to_integer().map_or((sample.to_f64() + 0.0).to_bits(), |it| it as u64);
    colour_of(pixel).map(bits)
}

/// For each component, a number that is equal where their first pixels' values are.
pub(crate) fn classes(mask: &CowSamples, components: &[Component]) -> Vec<u32> {
    let mut numbers = HashMap::new();
    let class = |component: &Component| {
        let [x, y] = component.first_pixel().map(|at| at as usize);
        let key = with_samples!(CowSamples: mask, array => key_of(&array.slice(ndarray::s![y, x, ..]).to_vec()));
        let next = numbers.len() as u32;
        *numbers.entry(key).or_insert(next)
    };
    components.iter().map(class).collect()
}
