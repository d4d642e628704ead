//! Rows as runs of set pixels.

use std::ops::Range;

/// The columns `start..end` of one row.
pub type Run = [u32; 2];

/// What two pixels share if and only if their values are equal.
pub type Key = [u64; 3];

/// The runs of some rows, in raster order.
#[derive(Default)]
pub struct RunRows {
    /// Each run's start, then its end.
    edges: Vec<u32>,
    /// The number of runs up to the end of each row.
    row_ends: Vec<u32>,
    /// Each run's value, if only equal ones join.
    values: Vec<Key>,
}

impl RunRows {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.row_ends.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.row_ends.is_empty()
    }

    /// The runs of all rows.
    #[inline]
    pub fn runs(&self) -> &[Run] {
        self.edges.as_chunks().0
    }

    /// The indices of one row's runs.
    #[inline]
    pub fn row(&self, row: usize) -> Range<usize> {
        row.checked_sub(1).map_or(0, |above| self.row_ends[above] as usize)
            ..self.row_ends[row] as usize
    }

    /// Adds a row, which is searched 64 pixels at a time.
    pub fn push<P>(&mut self, pixels: &[P], is_set: impl Fn(&P) -> bool) {
        let mut previous = 0;
        for (index, chunk) in pixels.chunks(64).enumerate() {
            let word = pack(chunk, &is_set);
            let mut edges = word ^ (word << 1 | previous >> 63);
            self.edges.extend((0..edges.count_ones()).map(|_| {
                let bit = edges.trailing_zeros();
                edges &= edges - 1;
                index as u32 * 64 + bit
            }));
            previous = word;
        }
        if previous >> 63 == 1 {
            self.edges.push(pixels.len() as u32);
        }
        self.row_ends.push((self.edges.len() / 2) as u32);
    }

    /// Whether runs join whatever their values.
    pub(super) fn are_all_alike(&self) -> bool {
        self.values.is_empty()
    }

    /// The runs that touch in two rows, found with no branch. Between the planes of a volume, most
    /// of a branch's guesses would be wrong. All runs must be alike.
    pub(super) fn contacts<'a>(
        &self,
        [above, below]: [usize; 2],
        reach: u64,
        pairs: &'a mut Vec<[u32; 2]>,
    ) -> &'a [[u32; 2]] {
        let (runs, above, below) = (self.runs(), self.row(above), self.row(below));
        pairs.resize(pairs.len().max(above.len() + below.len()), [0; 2]);
        let (mut a, mut b, mut count) = (above.start, below.start, 0);
        while a < above.end && b < below.end {
            pairs[count] = [a as u32, b as u32];
            count += usize::from(touch(runs[a], runs[b], reach));
            (a, b) = (
                a + usize::from(runs[a][1] <= runs[b][1]),
                b + usize::from(runs[b][1] <= runs[a][1]),
            );
        }
        &pairs[..count]
    }

    /// Cuts the last row's runs wherever the value changes, and lets them join only their equals.
    pub fn split_last_row(&mut self, value_at: impl Fn(u32) -> Key) {
        let last = self.len() - 1;
        for &[start, end] in self.edges.split_off(2 * self.row(last).start).as_chunks().0 {
            self.edges.push(start);
            self.values.push(value_at(start));
            for column in (start + 1..end).filter(|&it| value_at(it) != value_at(it - 1)) {
                self.edges.extend([column; 2]);
                self.values.push(value_at(column));
            }
            self.edges.push(end);
        }
        self.row_ends[last] = (self.edges.len() / 2) as u32;
    }
}

/// Calls `join` with the indices of the runs of two rows that belong together.
#[inline]
pub(super) fn for_each_join(
    (upper, upper_row): (&RunRows, usize),
    (lower, lower_row): (&RunRows, usize),
    reach: u64,
    mut join: impl FnMut(usize, usize),
) {
    let (above, below) = (upper.row(upper_row), lower.row(lower_row));
    let (first_a, first_b) = (above.start, below.start);
    let (above, below) = (&upper.runs()[above], &lower.runs()[below]);
    if upper.values.is_empty() {
        return for_each_contact(above, below, reach, |a, b| join(first_a + a, first_b + b));
    }
    for_each_contact_of_split(above, below, reach, |a, b| {
        if upper.values[first_a + a] == lower.values[first_b + b] {
            join(first_a + a, first_b + b);
        }
    });
}

/// Up to 64 pixels as bits, the first lowest. Both loops are written so that they vectorise.
fn pack<P>(pixels: &[P], is_set: impl Fn(&P) -> bool) -> u64 {
    /// Moves the low bit of each of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;

    let mut flags = [0_u8; 64];
    for (flag, pixel) in flags.iter_mut().zip(pixels) {
        *flag = is_set(pixel).into();
    }
    let bytes = flags
        .as_chunks()
        .0
        .iter()
        .map(|&eight| u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56);
    bytes.rev().fold(0, |word, byte| word << 8 | byte)
}

/// Calls `visit` with the indices of each pair of runs in two adjacent rows that overlap when one
/// is widened by `reach`. The runs of a row must have gaps between them.
fn for_each_contact(above: &[Run], below: &[Run], reach: u64, mut visit: impl FnMut(usize, usize)) {
    let (mut a, mut b) = (0, 0);
    while let (Some(&upper), Some(&lower)) = (above.get(a), below.get(b)) {
        if touch(upper, lower, reach) {
            visit(a, b);
        }
        a += usize::from(upper[1] <= lower[1]);
        b += usize::from(lower[1] <= upper[1]);
    }
}

#[inline]
fn touch([start, end]: Run, [other_start, other_end]: Run, reach: u64) -> bool {
    u64::from(start.max(other_start)) < u64::from(end.min(other_end)) + reach
}

/// As [`for_each_contact`], where a row's runs may follow each other with no gap.
fn for_each_contact_of_split(
    above: &[Run],
    below: &[Run],
    reach: u64,
    mut visit: impl FnMut(usize, usize),
) {
    let mut first = 0;
    for (b, &[start, end]) in below.iter().enumerate() {
        first += above[first..]
            .iter()
            .take_while(|run| u64::from(run[1]) + reach <= start.into())
            .count();
        let touching =
            above[first..].iter().take_while(|run| u64::from(run[0]) < u64::from(end) + reach);
        (first..first + touching.count()).for_each(|a| visit(a, b));
    }
}
