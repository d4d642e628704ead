//! Writes the generated samples into the folder that the first argument names.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};
use gpuvision_formats::image::write_png;
use gpuvision_synthetic::masks;
use ndarray::Axis;

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).context("usage: testdata FOLDER")?);
    let create = |name: &str| File::create(folder.join(name));
    write_png(create("road.png")?, masks::road(1280, 720, 1).insert_axis(Axis(2)).view())?;
    Ok(())
}
