//! Labelled runs: the compact form of a label image, from which outlines and lanes are made.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

/// Pixels of one component that follow each other in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Run {
    /// The row.
    pub y: u32,
    /// The first column.
    pub start: u32,
    /// The column after the last.
    pub end: u32,
    /// The component's label, from 1.
    pub label: u32,
}

/// Removes the runs of dropped components, and makes one of each two that continue each other, as
/// the GPU's do at each word's border. They move up by the rows of the frames `above` theirs.
pub(crate) fn tidied(mut runs: Vec<Run>, above: u32) -> Vec<Run> {
    runs.retain_mut(|run| {
        run.y -= above;
        run.label != 0
    });
    runs.dedup_by(|next, run| {
        let continues = (next.y, next.start, next.label) == (run.y, run.end, run.label);
        if continues {
            run.end = next.end;
        }
        continues
    });
    runs
}

/// The leftmost and the rightmost pixel of every component in each of its rows.
#[derive(Clone, Debug)]
pub struct Outlines {
    rows: Vec<[u32; 2]>,
    /// Where each component's rows start, and where the last one's end.
    starts: Vec<usize>,
}

impl Outlines {
    pub(crate) fn new(runs: &[Run]) -> Self {
        // Labels first appear in their order, and a component has a run in each of its rows.
        let mut extents: Vec<Range<u32>> = Vec::new();
        for run in runs {
            match extents.get_mut(run.label as usize - 1) {
                Some(rows) => rows.end = run.y + 1,
                None => extents.push(run.y..run.y + 1),
            }
        }
        let mut starts = vec![0];
        extents.iter().for_each(|rows| starts.push(starts[starts.len() - 1] + rows.len()));

        let mut rows = vec![[u32::MAX, 0]; starts[extents.len()]];
        for run in runs {
            let index = run.label as usize - 1;
            let row = &mut rows[starts[index] + (run.y - extents[index].start) as usize];
            *row = [row[0].min(run.start), run.end - 1];
        }
        Self { rows, starts }
    }

    /// For each component in label order, the two columns in each row from its top down.
    pub fn iter(&self) -> impl Iterator<Item = &[[u32; 2]]> {
        self.starts.windows(2).map(|ends| &self.rows[ends[0]..ends[1]])
    }
}
