//! Eight neighbours, consecutive labels and all measurements; no label image.

use anyhow::Result;
use gpuvision_formats::image::write_png;
use gpuvision_lanecc::{Labeler, Options, Samples};
use gpuvision_synthetic::masks;
use ndarray::{Array2, Axis};

use crate::Bench;
use crate::case::On;

const SIDE: usize = 8192;

pub(super) fn run(bench: &Bench) -> Result<()> {
    for (block, target) in [(1, 2.0), (4, 0.7), (16, 0.7)] {
        let name = format!("8192², half set in blocks of {block}");
        time(bench, &name, Some(target), || masks::blocks(SIDE, SIDE, block, 0.5, 1))?;
    }
    time(bench, "8192² spiral", Some(3.0), || masks::spiral(SIDE))?;
    time(bench, "1280x720 road", None, || masks::road(1280, 720, 1))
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
        let found = labeler.run(&mask, &Options::default())?;
        Ok((found.timings, format!("{} components", found.components.len())))
    })?;
    case.command(&["lanecc", "mask.png"], None)?;
    case.peer("label.py", &["mask.png"])
}
