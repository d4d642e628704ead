//! Each strip sums the components that begin in it where they belong, and hands on its share of the
//! earlier ones.

use gpuvision_regions::cpu::{Strip, par_map};
use gpuvision_samples::Rect;

use crate::component::Sums;

/// No component may have been dropped.
pub(super) fn measure(strips: &[Strip], count: u32, roi: Rect) -> Vec<Sums> {
    let mut components = bytemuck::zeroed_vec(count as usize);
    let (mut rest, mut earlier) = (&mut components[..], 0);
    let tasks = strips.iter().map(|strip| {
        let begun = strip.label_of_piece.iter().copied().fold(earlier, u32::max);
        let own =
            rest.split_off_mut(..(begun - earlier) as usize).expect("labels end at the count");
        (strip, std::mem::replace(&mut earlier, begun), own)
    });
    let shares = par_map(tasks, |(strip, earlier, own)| measure_strip(strip, roi, earlier, own));
    for (label, share) in shares.iter().flatten() {
        components[*label as usize - 1].add(share);
    }
    components
}

/// `own` are the components after so many `earlier` ones. Returns the shares of those, with their labels.
fn measure_strip(strip: &Strip, roi: Rect, earlier: u32, own: &mut [Sums]) -> Vec<(u32, Sums)> {
    let mut shares: Vec<(u32, Sums)> = Vec::new();
    let slot = |&label: &u32| {
        if label > earlier {
            return label - earlier - 1;
        }
        if shares.last().is_none_or(|share| share.0 != label) {
            shares.push((label, Sums::EMPTY));
        }
        (own.len() + shares.len() - 1) as u32
    };
    let slots: Vec<u32> = strip.label_of_piece.iter().map(slot).collect();

    own.fill(Sums::EMPTY);
    strip.for_each_part(|[x, y], rows, piece| {
        let (slot, owned) = (slots[piece] as usize, own.len());
        let sums = if slot < owned { &mut own[slot] } else { &mut shares[slot - owned].1 };
        sums.add(&Sums::of_bits([roi.x + x, roi.y + y], rows));
    });
    shares
}
