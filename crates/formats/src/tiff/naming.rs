//! What the axes of a TIFF file are: the user's word, else its description's, else a guess.

use gpuvision_samples::Axes;

use super::metadata::Metadata;
use super::page::Page;
use crate::error::{Result, invalid};
use crate::model::{Axis, Request};

/// Names the axes of the planes. If the user's put time or z inside a page, the file has to be
/// read as one array, and they are returned: slowest first, with a pixel's samples last.
pub(super) fn name_axes(
    metadata: &mut Metadata,
    pages: &[Page],
    request: Request,
) -> Result<Option<Vec<(Axis, usize)>>> {
    if metadata.axes.is_empty() {
        (metadata.axes, metadata.has_unnamed_pages) = (vec![(Axis::Z, pages.len())], true);
    }
    let layout = pages[0].layout;
    let mut in_page = vec![layout.height, layout.width];
    in_page.extend((layout.channels > 1).then_some(layout.channels));

    // Writers and readers differ on whether an axis of length 1 counts.
    let lengths = || metadata.axes.iter().rev().map(|&(_, len)| len);
    let all = metadata.shape.clone().unwrap_or_else(|| lengths().collect());
    let long: Vec<_> = lengths().filter(|&len| len != 1).collect();
    let lone = if long.is_empty() { vec![1] } else { long.clone() };
    let shapes = [long, all, lone].map(|outer| [outer, in_page.clone()].concat());
    let Some(given) = request.axes(&shapes.each_ref().map(Vec::len))? else {
        return keep_axes(metadata, &shapes[0], request).map(|()| None);
    };

    let shape = shapes.iter().find(|shape| shape.len() == given.len()).expect("one has that rank");
    let axes: Vec<_> =
        as_decoded(given, &pages[0]).into_iter().zip(shape.iter().copied()).collect();
    let (outer, inner) = axes.split_at(axes.len() - in_page.len());
    if !inner.iter().zip([Axis::Y, Axis::X, Axis::Channel]).all(|(found, usual)| found.0 == usual) {
        return Ok(Some(axes));
    }
    (metadata.axes, metadata.has_unnamed_pages) = (outer.iter().rev().copied().collect(), false);
    Ok(None)
}

fn keep_axes(metadata: &mut Metadata, shape: &[usize], request: Request) -> Result<()> {
    let axes = &mut metadata.axes;
    if (1..axes.len()).any(|at| axes[..at].iter().any(|(axis, _)| *axis == axes[at].0)) {
        return Err(invalid!("it has the shape {shape:?}: name its axes with --axes"));
    }
    if metadata.has_unnamed_pages {
        metadata.axes = vec![(request.unnamed_axis(), metadata.plane_count())];
    }
    Ok(())
}

/// Samples in planes of their own come before y and x in an array, and after them once decoded.
fn as_decoded(axes: Axes, page: &Page) -> Vec<Axis> {
    let mut axes = axes.to_vec();
    if let Some(last) = axes.last_chunk_mut::<3>().filter(|_| page.planar) {
        last.rotate_left(1);
    }
    axes
}
