//! Finds the foreground's runs, and joins them.

use gpuvision_regions::Lattice;
use gpuvision_regions::cpu::Components;
use gpuvision_samples::{CowSamples, Sample, raster_order, with_samples};

use crate::foreground::{Rule, key_of};

pub(super) fn components(lattice: Lattice, mask: &CowSamples, rule: &Rule) -> Components {
    let channels = with_samples!(CowSamples: mask, array => array.len()) / lattice.count();
    if let (CowSamples::U8(bytes), 1, Some(range)) = (mask, channels, rule.byte_range()) {
        let (low, span) = (*range.start(), range.end() - range.start());
        let is_in_range = move |&[byte]: &[u8; 1]| byte.wrapping_sub(low) <= span;
        return find(lattice, &raster_order(bytes), rule, is_in_range);
    }
    with_samples!(CowSamples: mask, array => {
        let samples = raster_order(array);
        match channels {
            1 => find::<_, 1>(lattice, &samples, rule, |pixel| rule.accepts(pixel)),
            2 => find::<_, 2>(lattice, &samples, rule, |pixel| rule.accepts(pixel)),
            3 => find::<_, 3>(lattice, &samples, rule, |pixel| rule.accepts(pixel)),
            _ => find::<_, 4>(lattice, &samples, rule, |pixel| rule.accepts(pixel)),
        }
    })
}

fn find<T: Sample, const CHANNELS: usize>(
    lattice: Lattice,
    samples: &[T],
    rule: &Rule,
    is_foreground: impl Fn(&[T; CHANNELS]) -> bool + Sync,
) -> Components {
    Components::find(lattice, &|row, rows| {
        let pixels = &samples.as_chunks().0[lattice.row(row)];
        rows.push(pixels, &is_foreground);
        if rule.by_value {
            rows.split_last_row(|x| key_of(&pixels[x as usize]));
        }
    })
}
