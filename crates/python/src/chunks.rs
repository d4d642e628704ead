//! The native steps of `gpuvision.dask`. Each takes the keywords of the function that it serves.
//!
//! A step that is about the whole gets a tiny array of the whole's type in its place. A chunk gives
//! no warnings, since they would be about the chunk.

use gpuvision_measure::Options;
use gpuvision_measure::parts::{Packed, Plan, Seam, Sums};
use gpuvision_regions::cpu::UnionFind;
use gpuvision_regions::{Connectivity, Frame, Lattice};
use gpuvision_watershed::{Segmenter, parts};
use numpy::{
    IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyReadonlyArray3,
    PyReadwriteArrayDyn,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyDict};

use crate::failure::{raised, warn};
use crate::keywords::Keywords;
use crate::layout::Form;
use crate::running::{Running, open};
use crate::watershed::Flood;
use crate::{lanecc, measure, tables};

type List<'py, T> = Bound<'py, PyArray1<T>>;

/// The set of each of so many members that these pairs join, counted in the order of their first.
#[pyfunction]
pub(crate) fn join<'py>(members: usize, pairs: PyReadonlyArray2<'py, u32>) -> List<'py, u32> {
    let mut sets = UnionFind::new(members);
    pairs.as_array().rows().into_iter().for_each(|pair| sets.unite(pair[0], pair[1]));
    sets.into_numbers().0.into_pyarray(pairs.py())
}

/// Gives each label its entry of the table, or 0 past its end. NumPy would first copy the labels to
/// 64 bits, which takes longer than finding them did.
#[pyfunction]
pub(crate) fn rename(
    mut labels: PyReadwriteArrayDyn<u32>,
    table: PyReadonlyArray1<u32>,
) -> PyResult<()> {
    let (py, table, mut labels) = (table.py(), table.as_slice()?, labels.as_array_mut());
    py.detach(|| labels.mapv_inplace(|label| table.get(label as usize).copied().unwrap_or(0)));
    Ok(())
}

/// The axes of the first argument, which has this name and shape.
#[pyfunction]
pub(crate) fn letters(keywords: Keywords, name: &str, shape: Vec<usize>) -> PyResult<String> {
    Ok(keywords.first_layout(name, Form::Volume, &shape)?.letters())
}

/// The x, y, width and height of `roi`, in an array whose `axes` have this shape.
#[pyfunction]
pub(crate) fn rectangle(keywords: Keywords, shape: Vec<usize>) -> PyResult<Option<[u32; 4]>> {
    let roi = keywords.roi(&keywords.first_layout("mask", Form::Picture, &shape)?)?;
    Ok(roi.map(|it| [it.x, it.y, it.width, it.height]))
}

/// With the share of it that is foreground.
#[pyfunction]
pub(crate) fn label_chunk<'py>(keywords: Keywords<'py>) -> PyResult<(Bound<'py, PyAny>, f64)> {
    let mask = keywords.first_array("mask", Form::Mask)?;
    lanecc::labels_and_shares(&keywords, &mask).map(|(labels, shares)| (labels, shares[0]))
}

#[pyfunction]
pub(crate) fn warn_of_mask(keywords: Keywords, share: f64) -> PyResult<()> {
    lanecc::warn_of(&keywords, &keywords.first_array("mask", Form::Mask)?, &[share])
}

/// Whether it takes Otsu's threshold, and how far its filters reach along z, y and x.
#[pyfunction]
pub(crate) fn plan_flood(keywords: Keywords) -> PyResult<(bool, [u64; 3])> {
    let Flood { request, spacing: [x, y, z], .. } = Flood::new(&keywords)?;
    parts::check(&request).and(Frame::check_spacing(&[x, y, z])).map_err(raised)?;
    Ok((parts::takes_otsu(&request), [z, y, x].map(|step| parts::reach(&request.options, step))))
}

#[pyfunction]
pub(crate) fn extent_of_chunk(keywords: Keywords) -> PyResult<Option<[u64; 2]>> {
    Ok(spread(&keywords, None)?.extent)
}

/// The value of each bin of the whole's extent, and its count.
#[pyfunction]
pub(crate) fn histogram_of_chunk<'py>(
    keywords: Keywords<'py>,
    extent: [u64; 2],
) -> PyResult<(List<'py, f64>, List<'py, u32>)> {
    let (py, found) = (keywords.py(), spread(&keywords, Some(extent))?);
    Ok((found.centres.into_pyarray(py), found.counts.into_pyarray(py)))
}

fn spread(keywords: &Keywords, whole: Option<[u64; 2]>) -> PyResult<parts::Spread> {
    let flood = Flood::new(keywords)?;
    let (frames, stream, running) = (flood.frames(), flood.first.stream(), &flood.running);
    let (options, cost) = (&flood.request.options, flood.cost());
    running.detached(keywords.py(), || {
        running.dispatch(cost, |device| {
            let segmenter = open(device, stream, Segmenter::new, Segmenter::on_stream)?;
            Ok(parts::spread(&segmenter, &frames[0].volume(), options, whole)?)
        })
    })
}

#[pyfunction]
pub(crate) fn otsu_bin(counts: Vec<u64>) -> usize {
    parts::otsu_bin(&counts)
}

#[pyfunction]
pub(crate) fn flood_chunk<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyAny>> {
    Ok(Flood::new(&keywords)?.run()?.0)
}

/// Of the regions that were found, so many were kept off the border.
#[pyfunction]
pub(crate) fn warn_of_flood(keywords: Keywords, found: u64, kept: u64) -> PyResult<()> {
    let request = Flood::new(&keywords)?.request;
    // Regions that were too small have left no trace.
    let sources = found.max((request.options.min_voxels > 1).into());
    let [sources, kept] = [sources, kept].map(|count| count.try_into().unwrap_or(u32::MAX));
    warn(keywords.py(), request.warning_of(sources, kept))
}

/// The keyword `of_contacts` chooses the table.
fn plan(keywords: &Keywords) -> PyResult<(Plan, Options)> {
    let options = measure::options(keywords, keywords.get("of_contacts")?)?;
    let channels = measure::images(keywords, &options)?.len();
    Ok((Plan::new(&options, channels).map_err(raised)?, options))
}

fn packed<'py>(py: Python<'py>, sums: &Sums) -> Packed<Bound<'py, PyBytes>> {
    sums.packed().map(|bytes| PyBytes::new(py, bytes))
}

/// Whether the table needs the seams.
#[pyfunction]
pub(crate) fn plan_table(keywords: Keywords) -> PyResult<bool> {
    let spacing = keywords.spacing(&keywords.array("labels", Form::Volume)?.layout)?;
    Frame::check_spacing(&spacing).map_err(raised)?;
    Ok(plan(&keywords)?.0.needs_seams())
}

/// Here and below, positions and steps go along x, y and z.
#[pyfunction]
pub(crate) fn sum_chunk<'py>(
    keywords: Keywords<'py>,
    origin: [u32; 3],
) -> PyResult<Packed<Bound<'py, PyBytes>>> {
    let ((plan, options), labels) = (plan(&keywords)?, keywords.array("labels", Form::Volume)?);
    let sums = measure::each_frame(&keywords, &labels, &options, |measurer, input| {
        plan.chunk(&measurer, input, origin)
    })?;
    Ok(packed(keywords.py(), &sums[0]))
}

type GivenSeam<'py> = ([isize; 3], [u32; 3], [PyReadonlyArray3<'py, u32>; 2]);

#[pyfunction]
pub(crate) fn sum_seams<'py>(
    keywords: Keywords<'py>,
    given: Vec<GivenSeam<'py>>,
) -> PyResult<Packed<Bound<'py, PyBytes>>> {
    let (py, (plan, _)) = (keywords.py(), plan(&keywords)?);
    let seams = given.iter().map(|(step, origin, sides)| Seam {
        step: *step,
        origin: *origin,
        sides: sides.each_ref().map(|side| side.as_array()),
    });
    let seams: Vec<_> = seams.collect();
    Ok(packed(py, &Running::new(&keywords, [])?.detached(py, || Ok(plan.seams(&seams)))?))
}

#[pyfunction]
pub(crate) fn table_of_sums<'py>(
    keywords: Keywords<'py>,
    size: [u32; 3],
    sums: Vec<Packed<PyBackedBytes>>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, (plan, _), [x, y, z]) = (keywords.py(), plan(&keywords)?, size.map(|it| it as usize));
    let spacing = keywords.spacing(&keywords.array("labels", Form::Volume)?.layout)?;
    let frame = Frame { lattice: Lattice::new((z, y, x), Connectivity::Corners), spacing };
    let parts = sums.iter().map(|part| part.each_ref().map(|bytes| &bytes[..]));
    let table = || Ok(plan.table(frame, Sums::total(parts)));
    tables::into_dict(py, Running::new(&keywords, [])?.detached(py, table)?)
}
