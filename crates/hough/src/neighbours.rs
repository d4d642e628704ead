//! Finds what lies near a point.

use crate::Circle;
use crate::pyramid::Size;

/// What lies at a point.
pub(crate) trait Placed {
    fn place(&self) -> [f64; 2];
}

impl Placed for Circle {
    fn place(&self) -> [f64; 2] {
        [self.x, self.y]
    }
}

impl Placed for [f32; 2] {
    fn place(&self) -> [f64; 2] {
        self.map(f64::from)
    }
}

/// A grid over the picture with a linked list in each cell. The outer cells reach beyond the frame.
pub(crate) struct Neighbours<T> {
    side: f64,
    columns: usize,
    rows: usize,
    heads: Vec<Option<u32>>,
    entries: Vec<Entry<T>>,
}

struct Entry<T> {
    centre: [f64; 2],
    next: Option<u32>,
    value: T,
}

impl<T: Copy> Neighbours<T> {
    /// A grid with about a cell for each of `count` values.
    pub(crate) fn new(size: Size, count: usize) -> Self {
        let side = (size.pixels() as f64 / (count + 1) as f64).sqrt();
        let [columns, rows] =
            [size.width, size.height].map(|length| (f64::from(length) / side) as usize + 1);
        Self { side, columns, rows, heads: vec![None; columns * rows], entries: Vec::new() }
    }

    pub(crate) fn insert(&mut self, at: &impl Placed, value: T) {
        let centre @ [x, y] = at.place();
        let [column, row] = self.cell(x, y);
        let next = self.heads[row * self.columns + column].replace(self.entries.len() as u32);
        self.entries.push(Entry { centre, next, value });
    }

    /// The values that lie nearer to this than `distance`.
    pub(crate) fn within(&self, of: &impl Placed, distance: f64) -> impl Iterator<Item = T> {
        let [x, y] = of.place();
        let [left, top] = self.cell(x - distance, y - distance);
        let [right, bottom] = self.cell(x + distance, y + distance);
        let entry = |link: Option<u32>| link.map(|index| &self.entries[index as usize]);
        (top..=bottom)
            .flat_map(move |row| &self.heads[row * self.columns..][left..=right])
            .flat_map(move |&head| std::iter::successors(entry(head), move |last| entry(last.next)))
            .filter(move |entry| {
                (x - entry.centre[0]).powi(2) + (y - entry.centre[1]).powi(2) < distance * distance
            })
            .map(|entry| entry.value)
    }

    fn cell(&self, x: f64, y: f64) -> [usize; 2] {
        [(x, self.columns), (y, self.rows)]
            .map(|(place, cells)| ((place / self.side) as usize).min(cells - 1))
    }
}
