//! Writes the generated samples into the folder that the first argument names.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};
use gpuvision_formats::image::write_png;
use gpuvision_formats::labels::Format;
use gpuvision_formats::volume::{self, Geometry};
use gpuvision_formats::{mesh, points};
use gpuvision_synthetic::{masks, scenes, solids, volumes};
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
    write_png(create("discs.png")?, scenes::sample().insert_axis(Axis(2)).view())?;

    let (vertices, tets) = solids::bent_bar(4);
    let centre = |tet: &[u32; 4]| {
        [0, 1, 2].map(|axis| tet.iter().map(|&corner| vertices[corner as usize][axis] / 4.0).sum())
    };
    let sites: Vec<[f64; 3]> = tets.iter().step_by(11).map(centre).collect();
    points::write(create("ring.xyz")?, points::Format::Xyz, &sites)?;
    mesh::write_tet(create("ring.tet")?, &mesh::Mesh { vertices, tets })?;
    Ok(())
}
