//! Many frames through one call or one command.

use anyhow::Result;
use gpuvision_synthetic::masks;
use ndarray::{Array2, Axis};
use rayon::prelude::*;

use super::hough::{discs, frame};
use crate::case::Film;
use crate::options::Bench;

const LANES: [&str; 8] =
    ["lanecc", "film.y4m", "--frames", "all", "-o", "all.csv", "--lanes", "all.json"];
const CIRCLES: [&str; 6] = ["hough", "film.y4m", "--frames", "all", "-o", "all.csv"];

pub(super) fn run(bench: &Bench) -> Result<()> {
    let roads = |width, height| frames(100, move |seed| masks::road(width, height, seed));
    let dozens = |size, radii| {
        frames(8, move |seed| discs(size, [4, 3], radii).noise(4.0, 1, seed).picture())
    };
    if let Some(case) = bench.case("film, label of 256 masks of 1280x720")? {
        case.save_volume("film.npy", &stacked(&roads(1280, 720), 256)?)?;
        case.package(&["label", "cupy", "cuda", "film.npy", "axes=tyx"], Some(4.0))?;
        case.package(&["label", "numpy", "cpu", "film.npy", "axes=tyx"], None)?;
    }
    if let Some(case) = bench.case("film, hough of 256 frames of 640x480")? {
        case.save_volume("film.npy", &stacked(&dozens([640, 480], [15.0, 60.0]), 256)?)?;
        case.package(&["hough", "cupy", "cuda", "film.npy", "axes=tyx"], Some(25.0))?;
        case.package(&["hough", "numpy", "cpu", "film.npy", "axes=tyx"], None)?;
    }
    if let Some(case) = bench.case("film, lanes in 10,000 masks of 1280x720")? {
        case.save("film.y4m", |file| Film::new(&roads(1280, 720), 10_000).write(file))?;
        case.command(&LANES, Some(1000.0))?;
    }
    if let Some(case) = bench.case("film, circles in 1,000 frames of 3840x2160")? {
        let film = Film::new(&frames(8, |seed| frame(seed).picture()), 1000);
        case.save("film.y4m", |file| film.write(file))?;
        case.command_on_gpu(&CIRCLES, 1e6 / 600.0)?;
        case.piped(&from_pipe(&CIRCLES), &film, 1.0 / 0.9)?;
    }
    if let Some(case) = bench.case("film, from a 1920x1080 frame's last byte to its rows")? {
        let film = Film::new(&dozens([1920, 1080], [30.0, 120.0]), 101);
        case.latency(&from_pipe(&CIRCLES[..4]), &film, 12, 5.0)?;
    }
    for count in [1000, 100_000] {
        let Some(case) = bench.case(&format!("film, memory at {count} masks of 320x180"))? else {
            continue;
        };
        let film = Film::new(&roads(320, 180), count);
        case.save("film.y4m", |file| film.write(file))?;
        case.peak_memory(&LANES)?;
    }
    for count in [10, 100, 1000] {
        let Some(case) =
            bench.case(&format!("auto, circles in a film of {count} frames of 640x480"))?
        else {
            continue;
        };
        case.save("film.y4m", |file| {
            Film::new(&dozens([640, 480], [15.0, 60.0]), count).write(file)
        })?;
        case.auto(&CIRCLES)?;
    }
    Ok(())
}

fn frames(count: u64, make: impl Fn(u64) -> Array2<u8> + Send + Sync) -> Vec<Array2<u8>> {
    (0..count).into_par_iter().map(make).collect()
}

/// So many frames, which go round and round these.
fn stacked(frames: &[Array2<u8>], count: usize) -> Result<gpuvision_samples::Samples> {
    let views: Vec<_> = frames.iter().cycle().take(count).map(|frame| frame.view()).collect();
    Ok(ndarray::stack(Axis(0), &views)?.into())
}

fn from_pipe<'a>(arguments: &[&'a str]) -> Vec<&'a str> {
    arguments.iter().map(|&word| if word == "film.y4m" { "-" } else { word }).collect()
}
