//! Labelled runs: the compact form of a label image, from which the other forms are made.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use ndarray::{Array2, Axis};
use rayon::prelude::*;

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

/// Makes one of each two runs that continue each other, as the GPU's do at each word's border.
pub(crate) fn merge(runs: &mut Vec<Run>) {
    runs.dedup_by(|next, run| {
        let continues = (next.y, next.start, next.label) == (run.y, run.end, run.label);
        if continues {
            run.end = next.end;
        }
        continues
    });
}

/// Drops the runs of the components that are not kept, and numbers the others from 1 again.
pub(crate) fn renumber(runs: &mut Vec<Run>, are_kept: impl Iterator<Item = bool>) {
    let next_label = |count: &mut u32, is_kept: bool| {
        *count += u32::from(is_kept);
        Some(if is_kept { *count } else { 0 })
    };
    let labels: Vec<u32> = are_kept.scan(0, next_label).collect();
    runs.retain_mut(|run| {
        run.label = labels[run.label as usize - 1];
        run.label != 0
    });
}

pub(crate) fn paint(runs: &[Run], width: usize, height: usize) -> Array2<u32> {
    const BAND_PIXELS: usize = 1 << 16;

    let (mut labels, band_rows) = (Array2::zeros((height, width)), BAND_PIXELS.div_ceil(width));
    let bands: Vec<_> = labels.axis_chunks_iter_mut(Axis(0), band_rows).collect();
    bands.into_par_iter().enumerate().for_each(|(band, labels)| {
        let (top, labels) = (band * band_rows, labels.into_slice().expect("rows are contiguous"));
        let [first, end] =
            [top, top + band_rows].map(|y| runs.partition_point(|run| (run.y as usize) < y));
        for run in &runs[first..end] {
            let row = &mut labels[(run.y as usize - top) * width..];
            row[run.start as usize..run.end as usize].fill(run.label);
        }
    });
    labels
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
