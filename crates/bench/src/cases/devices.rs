//! `--device auto` beside both devices, on either side of the size where the better one changes.

use anyhow::Result;
use gpuvision_formats::image::write_png;
use gpuvision_formats::mesh;
use gpuvision_synthetic::{masks, solids, volumes};
use ndarray::Axis;

use crate::options::Bench;

pub(super) fn run(bench: &Bench) -> Result<()> {
    for sites in ["10", "1000"] {
        let Some(case) = bench.case(&format!("auto, relaxing {sites} sites"))? else { continue };
        let (vertices, tets) = solids::cube(4);
        case.save("mesh.tet", |file| mesh::write_tet(file, &mesh::Mesh { vertices, tets }))?;
        case.auto(&["lloyd", "mesh.tet", "--count", sites])?;
    }
    for side in [256, 384, 512] {
        let Some(case) = bench.case(&format!("auto, flooding {side}³"))? else { continue };
        case.save_volume("field.nii", &volumes::field((side, side, side), 1).into())?;
        case.auto(&["watershed", "field.nii"])?;
    }
    if let Some(case) = bench.case("auto, labelling 16384²")? {
        let mask = masks::blocks(16_384, 16_384, 16, 0.5, 1).insert_axis(Axis(2));
        case.save("mask.png", |file| write_png(file, mask.view()))?;
        case.auto(&["lanecc", "mask.png"])?;
    }
    for side in [4000, 10_000] {
        let Some(case) = bench.case(&format!("auto, circles in {side}²"))? else { continue };
        let scene = super::hough::discs([side; 2], [side / 100; 2], [10.0, 40.0]).noise(4.0, 1, 1);
        case.save("picture.png", |file| {
            write_png(file, scene.picture().insert_axis(Axis(2)).view())
        })?;
        case.auto(&["hough", "picture.png"])?;
    }
    for frames in [4, 40] {
        let Some(case) = bench.case(&format!("auto, circles in {frames} frames"))? else {
            continue;
        };
        super::batches::list_frames(&case, frames)?;
        case.auto(&["hough", "--files-from", "list"])?;
    }
    for (shapes, size, effort) in
        [("20", "64", "fast"), ("200", "256", "fast"), ("50", "256", "default")]
    {
        let name = format!("auto, drawing {shapes} shapes at size {size} with {effort} effort");
        let Some(case) = bench.case(&name)? else { continue };
        let picture = super::evolve::sample(1)?;
        case.save("picture.png", |file| write_png(file, picture.view()))?;
        case.auto(&["evolve", "picture.png", "-n", shapes, "--size", size, "--effort", effort])?;
    }
    Ok(())
}
