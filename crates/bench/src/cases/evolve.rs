//! The sample photograph, enlarged where a case works at a larger size.

use std::io::Write;
use std::ops::ControlFlow;

use anyhow::{Result, bail};
use gpuvision_evolve::{Effort, Evolver, Film, Options, Progress, Samples, ShapeKind, Task};
use gpuvision_formats::image::write_png;
use ndarray::{Array3, s};

use crate::case::{Case, On};
use crate::options::Bench;

const SAMPLE: &[u8] = include_bytes!("../../../../testdata/chelsea.png");

pub(super) fn run(bench: &Bench) -> Result<()> {
    let efforts = [
        ("fast", Effort::Fast, 16.0),
        ("default", Effort::Default, 110.0),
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
            time(&case, &[On::Gpu(Some(target)), On::Cpu], 1, &options)?;
            case.command(
                &["evolve", "picture.png", "--shape", "triangle", "--effort", name],
                None,
            )?;
        }
    }
    if let Some(case) = bench.case("evolve, 200 polygons")? {
        time(&case, &[On::Gpu(None), On::Cpu], 1, &Options::default())?;
        case.command(&["evolve", "picture.png"], None)?;
    }
    if let Some(case) = bench.case("evolve, 2000 polygons at size 1024")? {
        let mut options = Options::default();
        (options.shapes, options.size) = (2000, 1024);
        time(&case, &[On::Gpu(Some(1500.0))], 4, &options)?;
    }
    for (shapes, name, kind) in [
        (200, "rectangles", ShapeKind::Rectangle),
        (200, "ellipses", ShapeKind::Ellipse),
        (200, "mixed shapes", ShapeKind::Mixed),
        (50, "circles", ShapeKind::Circle),
        (200, "circles", ShapeKind::Circle),
        (1000, "lines", ShapeKind::Line),
        (100, "curves", ShapeKind::Curve),
        (1000, "curves", ShapeKind::Curve),
    ] {
        let Some(case) = bench.case(&format!("evolve, {shapes} {name}"))? else { continue };
        let mut options = Options::default();
        (options.shapes, options.kind) = (shapes, kind);
        time(&case, &[On::Gpu(None)], 1, &options)?;
    }
    time_film(bench)?;
    time_placeholders(bench)?;
    compare_at_equal_work(bench)
}

fn go_on(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// A camera pans and zooms over the sample, a few pixels a frame.
fn time_film(bench: &Bench) -> Result<()> {
    const FRAMES: usize = 300;
    const ZOOM: usize = 8;
    let Some(case) = bench.case("evolve, a film of 300 frames in 200 polygons")? else {
        return Ok(());
    };
    let whole = sample(ZOOM)?;
    let frame = |number: usize| {
        let turn = number as f64 * std::f64::consts::TAU / 120.0;
        let (left, top, step) =
            (256.0 + 120.0 * turn.sin(), 170.0 + 80.0 * turn.cos(), 5.5 + 0.5 * turn.cos());
        let at = |start: f64, pixel: usize| (start + step * pixel as f64) as usize;
        Array3::from_shape_fn((170, 256, 3), |(y, x, channel)| {
            whole[(at(top, y), at(left, x), channel)]
        })
    };
    let frames: Vec<_> = (0..FRAMES).map(frame).collect();
    case.save("film.png", |file| {
        frames.iter().try_for_each(|it| write_png(&mut *file, it.view()))
    })?;
    let task = |frame: Array3<u8>| Task::new(&frame.into(), 255.0, &Options::default());
    let tasks = frames.into_iter().map(task).collect::<Result<Vec<_>, _>>()?;
    let case = case.once();
    case.kernels(&[On::Gpu(None)], Evolver::new, |evolver| {
        let film = evolver.run_film(&mut Film::default(), &Vec::from_iter(&tasks), go_on)?;
        let mut shares = Vec::new();
        for (found, task) in film.iter().zip(&tasks).skip(19).step_by(20) {
            shares.push(found.rmse / evolver.run(task)?.rmse);
        }
        let (mean, most) = (
            shares.iter().sum::<f64>() / shares.len() as f64,
            shares.into_iter().fold(0.0, f64::max),
        );
        Ok((
            film[FRAMES / 2].timings,
            format!("one frame; {mean:.3} of a still's error, at most {most:.3}"),
        ))
    })?;
    let arguments = ["evolve", "film.png", "--frames", "all", "-o", "film.ppm"];
    case.command_on_gpu(&arguments, FRAMES as f64 * 1e3 / 60.0)
}

/// Each is another crop of the sample.
fn time_placeholders(bench: &Bench) -> Result<()> {
    let Some(case) = bench.case("evolve, 200 placeholders of 20 polygons at size 64")? else {
        return Ok(());
    };
    let (mut options, whole) = (Options::default(), sample(1)?);
    (options.shapes, options.size) = (20, 64);
    let (mut tasks, mut names) = (Vec::new(), Vec::new());
    for number in 0..200 {
        let crop = whole.slice(s![number % 10 * 4.., number / 10 * 4.., ..]).to_owned();
        names.push(format!("{number}.png"));
        case.save(&names[number], |file| write_png(file, crop.view()))?;
        tasks.push(Task::new(&crop.into(), 255.0, &options)?);
    }
    case.kernels(&[On::Gpu(Some(1000.0))], Evolver::new, |evolver| {
        let found = evolver.run_all(&tasks.iter().collect::<Vec<_>>(), go_on)?;
        Ok((found[0].timings, format!("RMSE {:.2} on the first", found[0].rmse)))
    })?;
    case.save("list", |file| file.write_all(names.join("\n").as_bytes()))?;
    case.command(&["evolve", "--files-from", "list", "-n", "20", "--size", "64"], None)
}

/// What the population and crossover earn, for about as many candidates as the default breeds.
fn compare_at_equal_work(bench: &Bench) -> Result<()> {
    const SEEDS: u32 = 4;
    for (population, crossover) in [(1, false), (8, true), (32, true), (32, false), (128, true)] {
        let crosses = if crossover { "with" } else { "without" };
        let name = format!("evolve, equal work: a population of {population} {crosses} crossover");
        let Some(case) = bench.case(&name)? else { continue };
        let (mut options, picture) = (Options::default(), sample(1)?.into());
        options.generations = options.generations * options.population / population;
        (options.kind, options.population, options.crossover) =
            (ShapeKind::Triangle, population, crossover);
        let seeded = |seed: u32| {
            options.seed = seed.into();
            Task::new(&picture, 255.0, &options)
        };
        let tasks = (0..SEEDS).map(seeded).collect::<Result<Vec<_>, _>>()?;
        case.once().kernels(&[On::Gpu(None)], Evolver::new, |evolver| {
            let found = evolver.run_all(&tasks.iter().collect::<Vec<_>>(), go_on)?;
            let errors: Vec<_> = found.iter().map(|it| format!("{:.2}", it.rmse)).collect();
            let millions = found[0].candidates as f64 / 1e6;
            Ok((
                found[0].timings,
                format!("RMSE {}; {millions:.1} M candidates", errors.join(", ")),
            ))
        })?;
    }
    Ok(())
}

fn time(case: &Case, places: &[On], zoom: usize, options: &Options) -> Result<()> {
    let picture = sample(zoom)?;
    case.save("picture.png", |file| write_png(file, picture.view()))?;
    let task = Task::new(&picture.into(), 255.0, options)?;
    case.kernels(places, Evolver::new, |evolver| {
        let found = evolver.run(&task)?;
        Ok((
            found.timings,
            format!("RMSE {:.2}, {:.1} M candidates", found.rmse, found.candidates as f64 / 1e6),
        ))
    })
}

/// The sample, with each pixel repeated `zoom` times each way.
pub(super) fn sample(zoom: usize) -> Result<Array3<u8>> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, SAMPLE)?;
    let Samples::U8(pixels) = gpuvision_formats::read_picture(file.path())?.samples else {
        bail!("the sample has 8 bits")
    };
    let (height, width, channels) = pixels.dim();
    let enlarged = (zoom * height, zoom * width, channels);
    Ok(Array3::from_shape_fn(enlarged, |(y, x, channel)| pixels[(y / zoom, x / zoom, channel)]))
}
