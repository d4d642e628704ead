//! Whole commands, each of which pays for the driver's start.

use anyhow::Result;
use gpuvision_formats::image::write_png;
use gpuvision_formats::mesh;
use gpuvision_synthetic::{masks, scenes, solids, volumes};
use ndarray::Axis;

use super::inputs;
use crate::options::Bench;

pub(super) fn run(bench: &Bench) -> Result<()> {
    first_uses(bench)?;
    if let Some(case) = bench.case("command, watershed of 512³")? {
        let field = inputs::field().into();
        case.save_volume("markers.npy", &inputs::markers().into())?;
        case.save_volume("field.npy", &field)?;
        let plain = ["watershed", "field.npy", "-o", "labels.npy"];
        case.command(&plain, Some(480.0))?;
        case.command(&[&plain[..], &["--markers", "markers.npy"]].concat(), Some(580.0))?;

        let names: Vec<_> = (0..8).map(|number| format!("field-{number}.npy")).collect();
        names.iter().try_for_each(|name| case.save_volume(name, &field))?;
        let mut batch = vec!["watershed", "-o", "{stem}.nii.gz"];
        batch.extend(names.iter().map(String::as_str));
        case.command(&batch, Some(900.0))?;
    }
    Ok(())
}

fn first_uses(bench: &Bench) -> Result<()> {
    let commands: [&[&str]; 6] = [
        &["lloyd", "bar.tet", "--count", "1500", "-n", "40"],
        &["watershed", "balls.nii"],
        &["watershed", "balls.nii", "--relief", "distance", "--sigma", "0.3", "--depth", "0.5"],
        &["lanecc", "road.png"],
        &["hough", "discs.png"],
        &["evolve", "discs.png", "--effort", "fast"],
    ];
    for arguments in commands {
        let Some(case) = bench.case(&format!("first use, {}", arguments[0]))? else { continue };
        let (vertices, tets) = solids::bent_bar(8);
        case.save("bar.tet", |file| mesh::write_tet(file, &mesh::Mesh { vertices, tets }))?;
        case.save_volume("balls.nii", &volumes::packed_balls((64, 64, 64), 8.0, 255, 1).into())?;
        for (name, grey) in
            [("road.png", masks::road(1280, 720, 1)), ("discs.png", scenes::sample())]
        {
            case.save(name, |file| write_png(file, grey.insert_axis(Axis(2)).view()))?;
        }
        case.first_use(arguments, 1200.0)?;
    }
    Ok(())
}
