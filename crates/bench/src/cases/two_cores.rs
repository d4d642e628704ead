//! Whole calls on two threads, beside the tools that need no GPU.

use anyhow::Result;
use gpuvision_lanecc::{Device, Labeler};
use gpuvision_lloyd::Solid;
use gpuvision_synthetic::{solids, volumes};
use ndarray::Axis;

use super::{atoms, hough, inputs, lanecc, lloyd, objects};
use crate::case::Case;
use crate::options::Bench;

const SMALL_CUBE: (usize, usize, usize) = (256, 256, 256);
const OPENCV_COLUMNS: &str = "columns='voxels centroid_x centroid_y min_x min_y max_x max_y'";

pub(super) fn run(bench: &Bench) -> Result<()> {
    [floods, components, regions, circles, cells].iter().try_for_each(|cases| cases(bench))
}

fn case<'a>(bench: &'a Bench, name: &str) -> Result<Option<Case<'a>>> {
    bench.case(&format!("two cores, {name}"))
}

fn call(case: &Case, function: &str, arguments: &[&str]) -> Result<()> {
    case.package(&[&[function, "numpy", "cpu"], arguments, &["threads=2"]].concat(), None)
}

fn floods(bench: &Bench) -> Result<()> {
    let Some(case) = case(bench, "watershed of 256³")? else { return Ok(()) };
    case.save_volume("field.npy", &volumes::field(SMALL_CUBE, 1).into())?;
    case.save_volume("markers.npy", &volumes::scattered_markers(SMALL_CUBE, 125, 1).into())?;
    call(&case, "watershed", &["field.npy"])?;
    case.peer("flood_itk.py", &["field.npy"])?;
    call(&case, "watershed", &["field.npy", "markers=markers.npy"])?;
    case.peer("flood_itk.py", &["field.npy", "markers.npy"])
}

fn components(bench: &Bench) -> Result<()> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    for (name, mask) in lanecc::MASKS {
        let Some(case) = case(bench, &format!("lanecc of {name}"))? else { continue };
        let mask = lanecc::saved(&case, mask())?;
        let label = || Labeler::new(Device::Cpu)?.run(&mask, &lanecc::with_labels());
        case.call(Device::Cpu, None, || Ok(threads.install(label)?))?;
        case.peer("label_opencv.py", &["mask.npy"])?;
        if name == lanecc::USUAL {
            let labels = label()?.labels.expect("they were asked for");
            case.save_volume("labels.npy", &labels.insert_axis(Axis(0)).into())?;
            call(&case, "label", &["mask.npy"])?;
            call(&case, "measure", &["labels.npy", OPENCV_COLUMNS])?;
        }
    }
    for (name, mask) in inputs::MASKS {
        let Some(case) = case(bench, &format!("label of 512³, {name}"))? else { continue };
        case.save_volume("mask.npy", &mask().into())?;
        call(&case, "label", &["mask.npy"])?;
        case.peer("label_cc3d.py", &["mask.npy"])?;
    }
    Ok(())
}

fn regions(bench: &Bench) -> Result<()> {
    let Some(case) = case(bench, "measure of 256³")? else { return Ok(()) };
    objects::save_basins(&case, Device::Cpu, volumes::field(SMALL_CUBE, 1))?;
    call(&case, "measure", &["labels.npy", "image=field.npy", objects::BASICS])?;
    case.peer("regions.py", &["labels.npy", "field.npy"])
}

fn circles(bench: &Bench) -> Result<()> {
    if let Some(case) = case(bench, "hough of 3840x2160, 144 discs")? {
        case.save_volume("frame.npy", &hough::frame(1).picture().insert_axis(Axis(0)).into())?;
        call(&case, "hough", &["frame.npy", "min_radius=15", "max_radius=110"])?;
        case.peer("circles.py", &["frame.npy", "15", "110"])?;
    }
    if let Some(case) = case(bench, "hough of 3840x2160, 144 ellipses")? {
        case.save_volume("frame.npy", &hough::ellipses().picture().insert_axis(Axis(0)).into())?;
        call(&case, "hough", &["frame.npy", "shape=ellipse"])?;
        case.peer("circles.py", &["frame.npy"])?;
    }
    Ok(())
}

fn cells(bench: &Bench) -> Result<()> {
    let command =
        |case: &Case, line: &str| case.command_on_cpu(&line.split(' ').collect::<Vec<_>>());
    if let Some(case) = case(bench, "lloyd, the neighbours of 200,000 atoms on one thread")? {
        case.save("a.txt", |file| atoms::write_atoms(file, 200_000, 1))?;
        command(
            &case,
            "lloyd a.txt --columns id,x,y,z --box 1,1,1 --periodic xyz -n 0 -o /dev/null \
             --neighbors pairs.csv --threads 1",
        )?;
        case.peer("cells_voro.py", &["a.txt"])?;
    }
    if let Some(case) = case(bench, "lloyd, the polyhedra of 10,000 sites in a tet mesh")? {
        let (vertices, tets) = solids::cube(16);
        let sites = Solid::new(&vertices, &tets)?.sample(10_000, 1);
        lloyd::save(&case, (vertices, tets), &sites)?;
        command(
            &case,
            "lloyd mesh.tet sites.xyz -n 0 -o /dev/null --polyhedra cells.vtu --threads 2",
        )?;
        case.peer("cells_geogram.py", &["mesh.tet", "sites.xyz"])?;
    }
    Ok(())
}
