//! From a volume to its objects and their tables, by whole calls of the Python package.

use anyhow::Result;
use gpuvision_measure::{Labelled, Measurer, View};
use gpuvision_synthetic::volumes;
use gpuvision_watershed::{Device, Options, Samples, Segmenter, Volume};
use ndarray::Array3;

use crate::Bench;
use crate::case::{Case, On};

const CUBE: (usize, usize, usize) = (512, 512, 512);
const BASICS: &str = "columns='voxels centroid_x centroid_y centroid_z min_x min_y min_z max_x max_y max_z major_axis minor_axis mean_0'";

pub(super) fn run(bench: &Bench) -> Result<()> {
    if let Some(case) = bench.case("objects, components of the 512³ field above its mean")? {
        components(bench, &case, above_mean(&volumes::field(CUBE, 1)), 2.5)?;
    }
    if let Some(case) = bench.case("objects, components of 512³ of 30% noise")? {
        components(bench, &case, volumes::noise(CUBE, 10, 1).mapv(|it| u8::from(it < 3)), 5.0)?;
    }
    if let Some(case) = bench.case("objects, measure of the 256³ field's regions")? {
        save_regions(&case, Device::Cpu, volumes::field((256, 256, 256), 1), false)?;
        case.package(
            &["measure", "numpy", "cpu", "labels.npy", "image=field.npy", BASICS, "threads=2"],
            None,
        )?;
        case.peer("regions.py", &["labels.npy", "field.npy"])?;
    }
    if bench.gpu.is_none() {
        return Ok(());
    }
    for (name, has_background) in
        [("field's regions", false), ("field's regions below its mean", true)]
    {
        let Some(case) = bench.case(&format!("objects, measure of the 512³ {name}"))? else {
            continue;
        };
        let (labels, field) =
            save_regions(&case, Device::Cuda(0), volumes::field(CUBE, 1), has_background)?;
        let call = ["measure", "cupy", "cuda", "labels.npy", "image=field.npy", BASICS];
        case.package(&call, Some(6.0))?;
        case.package(&call[..5], None)?;
        case.package(&["contacts", "cupy", "cuda", "labels.npy"], None)?;
        everything_at_once(&case, &labels, &field)?;
    }
    if let Some(case) = bench.case("objects, watershed --auto of 512³ packed balls")? {
        case.save_volume("balls.npy", &volumes::packed_balls(CUBE, 12.0, 255, 1).into())?;
        case.package(&["watershed", "cupy", "cuda", "balls.npy", "auto=True"], Some(200.0))?;
    }
    Ok(())
}

fn above_mean(field: &Array3<u16>) -> Array3<u8> {
    let mean = field.iter().map(|&it| u64::from(it)).sum::<u64>() / field.len() as u64;
    field.mapv(|it| u8::from(u64::from(it) > mean))
}

fn components(bench: &Bench, case: &Case, mask: Array3<u8>, target: f64) -> Result<()> {
    case.save_volume("mask.npy", &mask.into())?;
    if bench.gpu.is_some() {
        case.package(&["label", "cupy", "cuda", "mask.npy"], Some(target))?;
    }
    case.package(&["label", "numpy", "cpu", "mask.npy", "threads=2"], None)?;
    case.peer("label_volume.py", &["mask.npy"])
}

/// Saves the field and its basins, and returns the basins and the field.
fn save_regions(
    case: &Case,
    device: Device,
    field: Array3<u16>,
    has_background: bool,
) -> Result<(Samples, Samples)> {
    let (mask, field) = (above_mean(&field), field.into());
    let mut labels = Segmenter::new(device)?.run(&Volume::new(&field), &Options::default())?.labels;
    if has_background {
        labels.zip_mut_with(&mask, |label, &is_high| *label *= u32::from(1 - is_high));
    }
    let labels = labels.into();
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
