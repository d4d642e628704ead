//! Finds the foreground, and joins it.

use std::ops::Range;

use gpuvision_regions::Lattice;
use gpuvision_regions::cpu::{Components, Flagger, Members, Stored, stored};
use gpuvision_samples::CowSamples;

use crate::foreground::Rule;

/// The pixels that are converted at a time, so that they stay in the nearest cache.
const STRETCH: usize = 1 << 10;

pub(super) fn components(lattice: Lattice, mask: &CowSamples, rule: &Rule) -> Components {
    let stored = &*stored(mask);
    let bytes = if let CowSamples::U8(bytes) = mask { bytes.as_slice() } else { None };
    match stored.count() / lattice.count() {
        1 => match bytes.zip(rule.byte_range()) {
            Some((bytes, range)) => {
                let (low, span) = (*range.start(), range.end() - range.start());
                let flag = move |pixels: Range<usize>, flags: &mut [bool]| {
                    for (flag, byte) in flags.iter_mut().zip(&bytes[pixels]) {
                        *flag = byte.wrapping_sub(low) <= span;
                    }
                };
                join::<1>(lattice, stored, rule, &flag)
            }
            None => find::<1>(lattice, stored, rule),
        },
        2 => find::<2>(lattice, stored, rule),
        3 => find::<3>(lattice, stored, rule),
        _ => find::<4>(lattice, stored, rule),
    }
}

fn find<const CHANNELS: usize>(lattice: Lattice, stored: &dyn Stored, rule: &Rule) -> Components {
    join::<CHANNELS>(lattice, stored, rule, &|pixels, flags| {
        let mut buffer = Vec::new();
        for (first, flags) in pixels.step_by(STRETCH).zip(flags.chunks_mut(STRETCH)) {
            let samples = first * CHANNELS..(first + flags.len()) * CHANNELS;
            rule.flag::<CHANNELS>(stored.doubles(samples, &mut buffer), flags);
        }
    })
}

fn join<const CHANNELS: usize>(
    lattice: Lattice,
    stored: &dyn Stored,
    rule: &Rule,
    flag: Flagger,
) -> Components {
    let colours = || 0..if CHANNELS > 2 { 3 } else { 1 };
    let flag_changes = |pixels: Range<usize>, flags: &mut [bool]| {
        let mut buffer = Vec::new();
        for (first, flags) in pixels.step_by(STRETCH).zip(flags.chunks_mut(STRETCH)) {
            let samples = (first - 1) * CHANNELS..(first + flags.len()) * CHANNELS;
            let pixels = stored.ordered(samples, &mut buffer).as_chunks::<CHANNELS>().0;
            for (flag, (last, pixel)) in flags.iter_mut().zip(pixels.iter().zip(&pixels[1..])) {
                *flag = colours().any(|channel| last[channel] != pixel[channel]);
            }
        }
    };
    let are_equal = |a: usize, b: usize| {
        let sample = |pixel: usize, channel: usize| stored.ordered_at(pixel * CHANNELS + channel);
        colours().all(|channel| sample(a, channel) == sample(b, channel))
    };
    let by_value = rule.by_value.then_some((&flag_changes as _, &are_equal as _));
    Components::find(lattice, Members { flag, by_value })
}
