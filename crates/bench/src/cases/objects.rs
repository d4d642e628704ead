//! From a volume to its objects and their tables, by whole calls of the Python package on a GPU.

use anyhow::Result;
use gpuvision_measure::{Labelled, Measurer, View};
use gpuvision_watershed::{Device, Options, Samples, Segmenter, Volume};
use ndarray::Array3;

use super::inputs;
use crate::case::{Case, On};
use crate::options::Bench;

pub(super) const BASICS: &str = "columns='voxels centroid_x centroid_y centroid_z min_x min_y min_z max_x max_y max_z major_axis minor_axis mean_0'";

pub(super) fn run(bench: &Bench) -> Result<()> {
    if bench.gpu.is_none() {
        return Ok(());
    }
    for ((name, mask), target) in inputs::MASKS.into_iter().zip([2.5, 5.0]) {
        let Some(case) = bench.case(&format!("objects, label of 512³, {name}"))? else { continue };
        case.save_volume("mask.npy", &mask().into())?;
        case.package(&["label", "cupy", "cuda", "mask.npy"], Some(target))?;
        case.peer("label_gpu.py", &["mask.npy"])?;
    }
    if let Some(case) = bench.case("objects, measure of the 512³ field's basins")? {
        let (labels, field) = save_basins(&case, Device::Cuda(0), inputs::field())?;
        let call = ["measure", "cupy", "cuda", "labels.npy", "image=field.npy", BASICS];
        case.package(&call, Some(6.0))?;
        case.package(&call[..5], None)?;
        case.package(&["contacts", "cupy", "cuda", "labels.npy"], None)?;
        everything_at_once(&case, &labels, &field)?;
    }
    Ok(())
}

/// Saves a field and its basins, and returns the basins and the field.
pub(super) fn save_basins(
    case: &Case,
    device: Device,
    field: Array3<u16>,
) -> Result<(Samples, Samples)> {
    let field = field.into();
    let labels =
        Segmenter::new(device)?.run(&Volume::new(&field), &Options::default())?.labels.into();
    case.save_volume("labels.npy", &labels)?;
    case.save_volume("field.npy", &field).map(|()| (labels, field))
}

/// Every column and the contacts in one run, as the command makes them. It includes the image's upload.
fn everything_at_once(case: &Case, labels: &Samples, field: &Samples) -> Result<()> {
    let (labels, channels) = (View::from(labels), [gpuvision_measure::Channel::new(field.into())]);
    let (mut input, mut options) = (Labelled::new(&labels), gpuvision_measure::Options::default());
    (input.channels, options.contacts) = (&channels, true);
    case.kernels(&[On::Gpu(Some(60.0))], Measurer::new, |measurer| {
        let found = measurer.run(&input, &options)?;
        let contacts = found.contacts.map_or(0, |table| table.len());
        Ok((
            found.timings,
            format!("every column of {} regions, and {contacts} contacts", found.regions.len()),
        ))
    })
}
