//! The sample photograph, enlarged where a case works at a larger size.

use std::ops::ControlFlow;

use anyhow::{Result, bail};
use gpuvision_evolve::{Effort, Evolver, Options, Samples, ShapeKind};
use gpuvision_formats::image::{self, write_png};
use ndarray::Array3;

use crate::Bench;
use crate::case::{Case, On};

const SAMPLE: &[u8] = include_bytes!("../../../../testdata/chelsea.png");

pub(super) fn run(bench: &Bench) -> Result<()> {
    let efforts = [
        ("fast", Effort::Fast, 50.0),
        ("default", Effort::Default, 250.0),
        ("max", Effort::Max, 3000.0),
    ];
    for (name, effort, target) in efforts {
        let Some(case) = bench.case(&format!("evolve, 200 triangles, {name} effort"))? else {
            continue;
        };
        let mut options = Options::with_effort(effort);
        options.kind = ShapeKind::Triangle;
        if effort == Effort::Max {
            time(&case, &[On::Gpu(Some(target))], 1, &options)?;
        } else {
            time(&case, &[On::Gpu(Some(target)), On::AllCores, On::TwoCores], 1, &options)?;
            case.command(
                &["evolve", "picture.png", "--shape", "triangle", "--effort", name],
                None,
            )?;
        }
    }
    if let Some(case) = bench.case("evolve, 200 polygons")? {
        time(&case, &[On::Gpu(Some(500.0)), On::AllCores, On::TwoCores], 1, &Options::default())?;
        case.command(&["evolve", "picture.png"], None)?;
    }
    if let Some(case) = bench.case("evolve, 2000 polygons at size 1024")? {
        let mut options = Options::default();
        (options.shapes, options.size) = (2000, 1024);
        time(&case, &[On::Gpu(Some(10_000.0))], 4, &options)?;
    }
    if let Some(case) = bench.case("evolve, one placeholder of 20 polygons at size 64")? {
        let mut options = Options::with_effort(Effort::Fast);
        (options.shapes, options.size) = (20, 64);
        time(&case, &[On::Gpu(Some(5.0)), On::TwoCores], 1, &options)?;
    }
    Ok(())
}

fn time(case: &Case, places: &[On], zoom: usize, options: &Options) -> Result<()> {
    let picture = sample(zoom)?;
    case.save("picture.png", |file| write_png(file, picture.view()))?;
    let picture = Samples::from(picture);
    case.kernels(places, Evolver::new, |evolver| {
        let found = evolver.run(&picture, 255.0, options, |_| ControlFlow::Continue(()))?;
        Ok((
            found.timings,
            format!("RMSE {:.2}, {:.1} M candidates", found.rmse, found.candidates as f64 / 1e6),
        ))
    })
}

/// The sample, with each pixel repeated `zoom` times each way.
fn sample(zoom: usize) -> Result<Array3<u8>> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, SAMPLE)?;
    let Samples::U8(pixels) = image::read(file.path())?.samples else {
        bail!("the sample has 8 bits")
    };
    let (height, width, channels) = pixels.dim();
    let enlarged = (zoom * height, zoom * width, channels);
    Ok(Array3::from_shape_fn(enlarged, |(y, x, channel)| pixels[(y / zoom, x / zoom, channel)]))
}
