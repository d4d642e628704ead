//! Writes the generated samples into the folder that the first argument names.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};
use gpuvision_formats::image::write_png;
use gpuvision_formats::labels::Format;
use gpuvision_formats::volume::{self, Geometry};
use gpuvision_synthetic::{masks, volumes};
use ndarray::Axis;

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).context("usage: testdata FOLDER")?);
    let create = |name: &str| File::create(folder.join(name));
    write_png(create("road.png")?, masks::road(1280, 720, 1).insert_axis(Axis(2)).view())?;
    let grains = volumes::packed_balls((24, 48, 72), 12.0, 255, 1).into();
    volume::write(
        create("grains.nii.gz")?,
        Format::NiftiGz,
        &grains,
        &Geometry::from_spacing([0.5; 3]),
    )?;
    Ok(())
}
