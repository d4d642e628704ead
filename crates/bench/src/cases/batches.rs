//! Many files through one command.

use std::io::Write;

use anyhow::Result;
use gpuvision_formats::image::write_png;
use gpuvision_synthetic::masks;
use image::codecs::jpeg::JpegEncoder;
use ndarray::Axis;
use rayon::prelude::*;

use crate::case::Case;
use crate::options::Bench;

const LANES: [&str; 7] = ["lanecc", "--files-from", "list", "-o", "all.csv", "--lanes", "all.json"];
const CIRCLES: [&str; 5] = ["hough", "--files-from", "list", "-o", "all.csv"];

pub(super) fn run(bench: &Bench) -> Result<()> {
    if let Some(case) = bench.case("batch, lanes in 10,000 masks")? {
        list_roads(&case, 10_000)?;
        case.once().auto(&LANES)?;
    }
    if let Some(case) = bench.case("batch, circles in 200 JPEG frames")? {
        list_frames(&case, 200)?;
        case.once().command(&CIRCLES, Some(2000.0))?;
    }
    for count in [1000, 10_000] {
        let Some(case) = bench.case(&format!("memory, lanes in {count} masks"))? else { continue };
        list_roads(&case, count)?;
        case.peak_memory(&LANES)?;
    }
    Ok(())
}

/// Writes a list of `count` names, which goes round and round some different files.
fn list(case: &Case, count: u64, files: &[Vec<u8>]) -> Result<()> {
    for (number, bytes) in files.iter().enumerate() {
        case.save(&format!("input-{number}"), |file| file.write_all(bytes))?;
    }
    let mut numbers = (0..files.len()).cycle().take(count as usize);
    case.save("list", |file| numbers.try_for_each(|number| writeln!(file, "input-{number}")))
}

fn list_roads(case: &Case, count: u64) -> Result<()> {
    let encode = |seed| {
        let mut file = Vec::new();
        write_png(&mut file, masks::road(1280, 720, seed).insert_axis(Axis(2)).view())?;
        Ok(file)
    };
    list(case, count, &(0..100).into_par_iter().map(encode).collect::<Result<Vec<_>>>()?)
}

/// In colour, at a quality of 90.
pub(super) fn list_frames(case: &Case, count: u64) -> Result<()> {
    let encode = |seed| {
        let (grey, mut file) = (super::hough::frame(seed).picture(), Vec::new());
        let colours: Vec<u8> = grey.iter().flat_map(|&it| [it, it / 4 * 3, it / 2]).collect();
        let (height, width) = (grey.nrows() as u32, grey.ncols() as u32);
        JpegEncoder::new_with_quality(&mut file, 90).encode(
            &colours,
            width,
            height,
            image::ExtendedColorType::Rgb8,
        )?;
        Ok(file)
    };
    list(case, count, &(0..count.min(8)).into_par_iter().map(encode).collect::<Result<Vec<_>>>()?)
}
