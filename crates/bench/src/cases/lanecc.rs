//! Eight neighbours, consecutive labels and all measurements; no label image.

use anyhow::{Context, Result, bail};
use gpuvision_cuda::Gpu;
use gpuvision_formats::image::write_png;
use gpuvision_lanecc::{Labeler, Options, Samples, Timings};
use gpuvision_synthetic::masks;
use ndarray::{Array2, Axis};
use rayon::prelude::*;

use crate::Bench;
use crate::case::On;

const SIDE: usize = 8192;

pub(super) fn run(bench: &Bench) -> Result<()> {
    for (block, target) in [(1, 2.0), (4, 0.7), (16, 0.7)] {
        let name = format!("8192², half set in blocks of {block}");
        time(bench, &name, Some(target), || masks::blocks(SIDE, SIDE, block, 0.5, 1))?;
    }
    for (name, mask) in [
        ("spiral", masks::spiral as fn(usize) -> Array2<u8>),
        ("checkerboard", masks::checkerboard),
        ("all set", |side| Array2::from_elem((side, side), 255)),
        ("isolated dots", masks::dots),
    ] {
        time(bench, &format!("8192² {name}"), Some(3.0), || mask(SIDE))?;
    }
    [1, 4].into_iter().try_for_each(|block| time_worst_density(bench, block))?;
    time(bench, "1280x720 road", None, || masks::road(1280, 720, 1))?;
    time_with_copies(bench)
}

fn time_with_copies(bench: &Bench) -> Result<()> {
    let case = bench.case("lanecc, 1280x720 road, from pinned memory to the host")?;
    let Some(case) = case.filter(|_| bench.gpu.is_some()) else { return Ok(()) };
    let gpu = Gpu::open(0)?;
    let mask = samples(masks::road(1280, 720, 1));
    let Samples::U8(pixels) = &mask else { bail!("the mask is not of bytes") };
    // SAFETY: a run waits for its upload.
    let _pinned = unsafe { gpu.pin(pixels.as_slice().context("the mask has gaps")?) }?;
    case.kernels(&[On::Gpu(Some(0.2))], Labeler::new, |labeler| {
        let (mut timings, notes) = label(labeler, &mask)?;
        timings.compute += timings.upload + timings.download;
        Ok((timings, notes))
    })
}

fn samples(mask: Array2<u8>) -> Samples {
    mask.insert_axis(Axis(2)).into()
}

fn label(labeler: &mut Labeler, mask: &Samples) -> Result<(Timings, String)> {
    let found = labeler.run(mask, &Options::default())?;
    Ok((found.timings, format!("{} components", found.components.len())))
}

/// Tries every twentieth from 0 to 100%.
fn time_worst_density(bench: &Bench, block: usize) -> Result<()> {
    let name = format!("lanecc, 8192², the worst density in blocks of {block}");
    let Some(case) = bench.case(&name)? else { return Ok(()) };
    let mask = |step: u32| {
        (5 * step, samples(masks::blocks(SIDE, SIDE, block, f64::from(step) / 20.0, 1)))
    };
    let masks: Vec<_> = (0..=20).into_par_iter().map(mask).collect();
    case.once().kernels(&[On::Gpu(None), On::TwoCores], Labeler::new, |labeler| {
        let mut worst = (Timings::default(), String::new());
        for (percent, mask) in &masks {
            // The first run grows the memory pool.
            let (timings, notes) = label(labeler, mask).and_then(|_| label(labeler, mask))?;
            if timings.compute > worst.0.compute {
                worst = (timings, format!("{percent}% set, {notes}"));
            }
        }
        Ok(worst)
    })
}

fn time(
    bench: &Bench,
    name: &str,
    target: Option<f64>,
    mask: impl Fn() -> Array2<u8>,
) -> Result<()> {
    let Some(case) = bench.case(&format!("lanecc, {name}"))? else { return Ok(()) };
    let mask = mask().insert_axis(Axis(2));
    case.save("mask.png", |file| write_png(file, mask.view()))?;
    let mask = Samples::from(mask);
    case.kernels(&[On::Gpu(target), On::AllCores, On::TwoCores], Labeler::new, |labeler| {
        label(labeler, &mask)
    })?;
    case.command(&["lanecc", "mask.png"], None)?;
    case.peer("label.py", &["mask.png"])
}
