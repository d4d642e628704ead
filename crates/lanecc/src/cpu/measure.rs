//! Sums runs into pieces, in parallel, and pieces into components.

use gpuvision_regions::cpu::Strip;
use gpuvision_samples::Rect;
use rayon::prelude::*;

use crate::component::Sums;

pub(super) fn measure(strips: &[Strip], roi: Rect) -> Vec<Sums> {
    let pieces: Vec<Vec<Sums>> =
        strips.par_iter().map(|strip| measure_pieces(strip, roi)).collect();
    let mut components = Vec::new();
    for (strip, pieces) in strips.iter().zip(pieces) {
        for (&label, piece) in strip.label_of_piece.iter().zip(pieces) {
            add(&mut components, label - 1, piece);
        }
    }
    components
}

fn measure_pieces(strip: &Strip, roi: Rect) -> Vec<Sums> {
    let mut pieces = Vec::with_capacity(strip.label_of_piece.len());
    for row in 0..strip.rows.len() {
        let y = roi.y + (strip.top + row) as u32;
        for (&[start, end], &piece) in strip.rows.runs()[strip.rows.row(row)]
            .iter()
            .zip(&strip.piece_of_run[strip.rows.row(row)])
        {
            add(&mut pieces, piece, Sums::of_run(roi.x + start, y, end - start));
        }
    }
    pieces
}

/// Parts come in raster order, so a number that is new is always the next one.
#[inline]
fn add(totals: &mut Vec<Sums>, number: u32, part: Sums) {
    match totals.get_mut(number as usize) {
        Some(total) => total.add(&part),
        None => totals.push(part),
    }
}
