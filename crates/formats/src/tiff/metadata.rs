//! What a TIFF file's description says of its pages.

use crate::error::Result;
use crate::model::{Axis, Geometry, Scale, unit};

/// The arrangement and calibration of a file's planes.
#[derive(Default)]
pub(super) struct Metadata {
    /// What the planes run over, fastest first. With none, each page is a slice.
    pub(super) axes: Vec<(Axis, usize)>,
    /// The lengths before a page's own, slowest first, where they are more than `axes`.
    pub(super) shape: Option<Vec<usize>>,
    /// Whether the slices are pages of which nothing is said.
    pub(super) has_unnamed_pages: bool,
    /// Where the planes are, by their first. With none, they are this file's pages in order.
    pub(super) runs: Vec<Run>,
    pub(super) spacing: [Option<f64>; 3],
    pub(super) unit: Option<String>,
    pub(super) scale: Option<Scale>,
    /// The samples are measurements, and a palette only a way to show them.
    pub(super) scientific: bool,
    /// The samples of a pixel are separate measurements, even if the page calls them RGB.
    pub(super) samples_are_channels: bool,
}

/// Planes that are pages in a row.
pub(super) struct Run {
    pub(super) first_plane: usize,
    pub(super) len: usize,
    pub(super) first_page: usize,
    /// The name of the file, if it is another.
    pub(super) file: Option<String>,
}

impl Metadata {
    pub(super) fn len(&self, wanted: Axis) -> usize {
        self.axes.iter().find(|&&(axis, _)| axis == wanted).map_or(1, |&(_, len)| len)
    }

    pub(super) fn plane_count(&self) -> usize {
        self.axes.iter().fold(1, |count, &(_, len)| count.saturating_mul(len))
    }

    /// The index of the plane at a position on each axis.
    pub(super) fn plane(&self, z: usize, frame: usize, channel: usize) -> usize {
        self.axes.iter().rfold(0, |index: usize, &(axis, len)| {
            index.saturating_mul(len).saturating_add(match axis {
                Axis::Frame => frame,
                Axis::Channel => channel,
                _ => z,
            })
        })
    }

    /// The file that holds a plane, if it is another, and the page.
    pub(super) fn locate(&self, plane: usize) -> Option<(Option<&str>, usize)> {
        if self.runs.is_empty() {
            return Some((None, plane));
        }
        let run = self.runs[..self.runs.partition_point(|run| run.first_plane <= plane)].last()?;
        let within = plane - run.first_plane;
        (within < run.len).then(|| (run.file.as_deref(), run.first_page.saturating_add(within)))
    }

    pub(super) fn other_files(&self) -> impl Iterator<Item = &str> {
        self.runs.iter().filter_map(|run| run.file.as_deref())
    }

    /// The position on an axis, if all planes in this file of so many pages have the same.
    pub(super) fn only_position(&self, wanted: Axis, pages: usize) -> Option<usize> {
        let faster = self.axes.iter().take_while(|&&(axis, _)| axis != wanted);
        let stride = faster.fold(1, |stride: usize, &(_, len)| stride.saturating_mul(len));
        let mut positions = (self.runs.iter().filter(|run| run.file.is_none()))
            .flat_map(|run| (run.first_plane..usize::MAX).take(run.len))
            .take(pages)
            .map(|plane| plane.checked_div(stride)?.checked_rem(self.len(wanted)));
        let first = positions.next()?;
        first.filter(|_| positions.all(|position| position == first))
    }

    /// Sets the spacing of an axis that may have another unit than x has.
    pub(super) fn set_spacing(&mut self, axis: usize, size: f64, unit: Option<&str>) -> Result<()> {
        self.spacing[axis] = Some(size * unit::conversion(unit, self.unit.as_deref())?);
        Ok(())
    }

    pub(super) fn geometry(&self, flat: bool) -> Geometry {
        Geometry::new(self.spacing.map(|size| size.unwrap_or(f64::NAN)), self.unit.as_deref(), flat)
    }
}
