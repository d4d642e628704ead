//! Finds the circles whose centres are near a point.

use crate::Circle;
use crate::pyramid::Size;

/// A grid over the picture with a linked list in each cell. The outer cells reach beyond the frame.
pub(super) struct Neighbours<T> {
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
    /// A grid with about a cell for each of `count` circles.
    pub(super) fn new(size: Size, count: usize) -> Self {
        let side = (size.pixels() as f64 / (count + 1) as f64).sqrt();
        let [columns, rows] =
            [size.width, size.height].map(|length| (f64::from(length) / side) as usize + 1);
        Self { side, columns, rows, heads: vec![None; columns * rows], entries: Vec::new() }
    }

    pub(super) fn insert(&mut self, circle: &Circle, value: T) {
        let [column, row] = self.cell(circle.x, circle.y);
        let next = self.heads[row * self.columns + column].replace(self.entries.len() as u32);
        self.entries.push(Entry { centre: [circle.x, circle.y], next, value });
    }

    /// The values of the circles whose centres are nearer than `distance` to this one's.
    pub(super) fn within(&self, circle: &Circle, distance: f64) -> impl Iterator<Item = T> {
        let [left, top] = self.cell(circle.x - distance, circle.y - distance);
        let [right, bottom] = self.cell(circle.x + distance, circle.y + distance);
        let entry = |link: Option<u32>| link.map(|index| &self.entries[index as usize]);
        (top..=bottom)
            .flat_map(move |row| &self.heads[row * self.columns..][left..=right])
            .flat_map(move |&head| std::iter::successors(entry(head), move |last| entry(last.next)))
            .filter(move |entry| circle.distance_to(entry.centre[0], entry.centre[1]) < distance)
            .map(|entry| entry.value)
    }

    fn cell(&self, x: f64, y: f64) -> [usize; 2] {
        [(x, self.columns), (y, self.rows)]
            .map(|(place, cells)| ((place / self.side) as usize).min(cells - 1))
    }
}
