//! Which pixels are foreground, and which have the same value.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use gpuvision_regions::values::Ordered;
use gpuvision_samples::{CowSamples, SampleType, with_samples};

use crate::options::{Foreground, Value};
use crate::{Component, Error, View};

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

    /// Flags the pixels that it accepts, a test at a time, so that each vectorises.
    pub(crate) fn flag<const CHANNELS: usize>(&self, samples: &[f64], flags: &mut [bool]) {
        let pixels = samples.as_chunks::<CHANNELS>().0;
        for (flag, pixel) in flags.iter_mut().zip(pixels) {
            let any = |holds: &dyn Fn(f64) -> bool| {
                colour_of(pixel).into_iter().fold(false, |any, it| any | holds(it))
            };
            let is_visible = CHANNELS % 2 == 1 || pixel[CHANNELS - 1].abs() > 0.0;
            *flag = is_visible & any(&|channel| channel >= self.least) & !any(&f64::is_nan);
        }
        for excluded in &self.excluded {
            for (flag, pixel) in flags.iter_mut().zip(pixels) {
                let [r, g, b] = colour_of(pixel);
                *flag &=
                    (r != excluded[0]) | (CHANNELS > 2) & ((g != excluded[1]) | (b != excluded[2]));
            }
        }
    }

    /// The bytes that it accepts, if they have no gap: those are tested many at a time.
    pub(crate) fn byte_range(&self) -> Option<RangeInclusive<u8>> {
        let mut flags = [false; 256];
        self.flag::<1>(&std::array::from_fn::<_, 256, _>(|byte| byte as f64), &mut flags);
        let accepted: Vec<u8> = (0..=u8::MAX).filter(|&byte| flags[usize::from(byte)]).collect();
        let range = *accepted.first()?..=*accepted.last()?;
        (range.len() == accepted.len()).then_some(range)
    }
}

#[inline]
fn colour_of<T: Copy>(pixel: &[T]) -> [T; 3] {
    if let [r, g, b, ..] = *pixel { [r, g, b] } else { [pixel[0]; 3] }
}

/// For each component, a number that is equal where their first pixels' values are.
pub(crate) fn classes(mask: &CowSamples, components: &[Component]) -> Vec<u32> {
    let mut numbers = HashMap::new();
    let class = |component: &Component| {
        let [x, y] = component.first_pixel().map(|at| at as usize);
        let channels = colour_of(&[0, 1, 2][..mask.dim().2.min(3)]);
        let key =
            with_samples!(CowSamples: mask, mask => channels.map(|c| mask[[y, x, c]].ordered()));
        let next = numbers.len() as u32;
        *numbers.entry(key).or_insert(next)
    };
    components.iter().map(class).collect()
}
