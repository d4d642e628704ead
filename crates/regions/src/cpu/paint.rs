//! A strip's labels, written with no branch for a run: most of its guesses would be wrong.

use std::array::from_fn;

use multiversion::multiversion;

use super::blocks::{Block, COLUMNS};
use super::strip::{Strip, lefts, segments};

/// For each byte, the number of its bits that are set up to each.
static RANKS: [[u8; 8]; 256] = {
    let (mut ranks, mut entry) = ([[0; 8]; 256], 0);
    while entry < 256 * 8 {
        let (byte, bit) = (entry / 8, entry % 8);
        ranks[byte][bit] = ((byte as u8) << (7 - bit)).count_ones() as u8;
        entry += 1;
    }
    ranks
};

/// The labels start at the strip's first voxel, with rows `pitch` apart, and must be 0 so far.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn paint(strip: &Strip, labels: &mut [u32], pitch: usize) {
    let mut of_segment = Vec::new();
    for ((_, band), labels) in strip.bands().zip(labels.chunks_mut(strip.band_rows * pitch)) {
        let pieces = strip.piece_of_segment[segments(band)].iter();
        of_segment.clear();
        of_segment.push(0);
        of_segment.extend(pieces.map(|&piece| strip.label_of_piece[piece as usize]));
        of_segment.extend([0; 16]);

        for (left, block) in lefts(band) {
            let of_column = spread(block, &of_segment[(block.before - band[0].before) as usize..]);
            let (left, length) = (left as usize, COLUMNS.min(strip.width - left as usize));
            for (row, &members) in
                block.rows.iter().enumerate().filter(|(_, members)| **members != 0)
            {
                let labels = &mut labels[row * pitch + left..][..length];
                match labels.first_chunk_mut() {
                    Some(labels) => mask(labels, &of_column, members),
                    None => {
                        let mut whole = [0; COLUMNS];
                        mask(&mut whole, &of_column, members);
                        labels.copy_from_slice(&whole[..length]);
                    }
                }
            }
        }
    }
}

/// Each column's label, given those of the segments from the last that starts before the block.
#[inline(always)]
fn spread(block: &Block, mut of_segment: &[u32]) -> [u32; COLUMNS] {
    let mut of_column = [of_segment[block.starts as usize & 1]; COLUMNS];
    if block.starts > 1 {
        for (eight, starts) in
            of_column.as_chunks_mut().0.iter_mut().zip(block.starts.to_le_bytes())
        {
            let (near, ranks) = (&of_segment[..16], &RANKS[usize::from(starts)]);
            *eight = from_fn::<_, 8, _>(|column| near[usize::from(ranks[column] % 16)]);
            of_segment = &of_segment[usize::from(ranks[7])..];
        }
    }
    of_column
}

#[inline(always)]
fn mask(labels: &mut [u32; COLUMNS], of_column: &[u32; COLUMNS], members: u64) {
    for (column, (label, &own)) in labels.iter_mut().zip(of_column).enumerate() {
        let half = (members >> (column / 32 * 32)) as u32;
        *label = if half & 1 << (column % 32) == 0 { 0 } else { own };
    }
}
