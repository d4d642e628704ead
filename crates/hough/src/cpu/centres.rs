//! Votes and their peaks, a strip of the accumulator at a time so that it stays in the cache.

use std::ops::Range;

use rayon::prelude::*;

use super::edges::EdgeMap;
use crate::constants::{REACH, SURROUNDINGS};
use crate::outline::Centre;
use crate::pyramid::Band;

const STRIP_ROWS: i32 = 128;

/// A peak depends on the votes this far from it.
const HALO: i32 = SURROUNDINGS + 1;

/// Some rows of an accumulator. Even smoothed, a cell stays under 2^16: fewer than 4,000 edges
/// reach it, and none adds more than 12.
struct Votes {
    cells: Vec<u16>,
    width: usize,
}

pub(super) fn centres(edges: &EdgeMap, band: &Band, index: u32) -> Vec<Centre> {
    let rows = HALO - REACH..edges.size.height as i32 + REACH - HALO;
    let strips = rows.clone().into_par_iter().step_by(STRIP_ROWS as usize);
    let of_strip = |top: i32| {
        let bottom = (top + STRIP_ROWS).min(rows.end);
        let peaks = vote(edges, band, top - HALO..bottom + HALO).peaks(band.min_votes as u16);
        let centre =
            move |[x, y]: [i32; 2]| Centre { x: x - REACH, y: y + top - HALO, band: index };
        peaks.into_iter().map(centre)
    };
    strips.flat_map_iter(of_strip).collect()
}

/// The votes that fall in these rows of the level.
fn vote(edges: &EdgeMap, band: &Band, rows: Range<i32>) -> Votes {
    let width = edges.size.padded().width as usize;
    let mut cells = vec![0; width * rows.len()];
    let (near, far) = (band.min_radius as i32, band.max_radius as i32);
    edges.visit(0..i32::MAX, rows.start - far..rows.end + far, |x, y, edge| {
        // In 1/256 pixel.
        let [dx, dy] = edge.shift();
        let place = [((x + REACH) << 8) + dx, ((y - rows.start) << 8) + dy];
        for way in [-2, 2] {
            let step = edge.normal.map(|part| way * i32::from(part));
            // Shifting now rounds, and a tie goes the way of the step, as it would in a mirror.
            let start = [0, 1].map(|axis| place[axis] + 127 + i32::from(step[axis] > 0));
            let [first, last] = [near, far].map(|radius| (start[1] + radius * step[1]) >> 8);
            if first.max(last) < 0 || first.min(last) >= rows.len() as i32 {
                continue;
            }
            for radius in near..far + 1 {
                let [x, y] = [0, 1].map(|axis| (start[axis] + radius * step[axis]) >> 8);
                if let Some(cell) = cells.get_mut(y as u32 as usize * width + x as usize) {
                    *cell += 1;
                }
            }
        }
    });
    Votes { cells, width }
}

impl Votes {
    /// Row `y` under a 3x3 binomial filter.
    fn smooth(&self, y: usize, columns: &mut [u16], smoothed: &mut [u16]) {
        let [above, row, below] = [y - 1, y, y + 1].map(|y| &self.cells[y * self.width..]);
        for (((column, above), cell), below) in columns.iter_mut().zip(above).zip(row).zip(below) {
            *column = above + 2 * cell + below;
        }
        for (sum, columns) in smoothed[1..].iter_mut().zip(columns.windows(3)) {
            *sum = columns[0] + 2 * columns[1] + columns[2];
        }
    }

    /// The sum of the smoothed votes of eight cells around this one.
    fn around(&self, x: usize, y: usize) -> u32 {
        let row = |middle: usize| {
            let cells = &self.cells[middle - 1..=middle + 1];
            u32::from(cells[0] + 2 * cells[1] + cells[2])
        };
        let smoothed = |at: usize| row(at - self.width) + 2 * row(at) + row(at + self.width);
        let own = y * self.width + x;
        let steps =
            [1, self.width - 1, self.width, self.width + 1].map(|it| it * SURROUNDINGS as usize);
        steps.iter().map(|step| smoothed(own - step) + smoothed(own + step)).sum()
    }

    /// The local maxima of the smoothed votes that have this many more than their surroundings, as
    /// those of texture have not. Two equal neighbours both count, but no plateau.
    fn peaks(&self, min_votes: u16) -> Vec<[i32; 2]> {
        const RUN: usize = 32;

        let (halo, mut peaks) = (HALO as usize, Vec::new());
        let (mut columns, mut rows) = (vec![0; self.width], [(); 3].map(|()| vec![0; self.width]));
        self.smooth(halo - 1, &mut columns, &mut rows[1]);
        self.smooth(halo, &mut columns, &mut rows[2]);
        for y in halo..self.cells.len() / self.width - halo {
            rows.rotate_left(1);
            self.smooth(y + 1, &mut columns, &mut rows[2]);
            let [above, row, below] = &rows;
            let is_peak = |&x: &usize| {
                let tops = |a: u16, b: u16| row[x] >= a.max(b) && row[x] > a.min(b);
                row[x] >= min_votes
                    && tops(row[x - 1], row[x + 1])
                    && (x - 1..=x + 1).all(|other| tops(above[other], below[2 * x - other]))
            };
            for (run, votes) in row[halo..self.width - halo].chunks(RUN).enumerate() {
                if votes.iter().fold(false, |any, &votes| any | (votes >= min_votes)) {
                    let xs = (halo + run * RUN..).take(votes.len());
                    let stands_out =
                        |&x: &usize| 8 * u32::from(row[x] - min_votes) >= self.around(x, y);
                    peaks.extend(
                        xs.filter(is_peak).filter(stands_out).map(|x| [x as i32, y as i32]),
                    );
                }
            }
        }
        peaks
    }
}
