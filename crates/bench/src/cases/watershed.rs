//! 16 bits and 26 neighbours throughout: whole calls on the usual volumes, and the flood alone on
//! those that are made to be slow.

use anyhow::Result;
use gpuvision_synthetic::volumes;
use gpuvision_watershed::{Options, Relief, Samples, Segmenter, Volume};
use ndarray::{Array3, s};

use super::inputs::{self, CUBE, SIDE};
use crate::case::{Case, On};
use crate::options::Bench;

pub(super) fn run(bench: &Bench) -> Result<()> {
    usual(bench)?;
    hard(bench)
}

fn usual(bench: &Bench) -> Result<()> {
    let call = |case: &Case, [library, device]: [&str; 2], arguments: &[&str], target| {
        case.package(&[&["watershed", library, device], arguments].concat(), target)
    };
    let (on_gpu, by_gpu, on_cpu) = (["cupy", "cuda"], ["numpy", "cuda"], ["numpy", "cpu"]);
    if let Some(case) = bench.case("watershed, 512³ field")? {
        case.save_volume("field.npy", &inputs::field().into())?;
        case.save_volume("markers.npy", &inputs::markers().into())?;
        let deep = ["field.npy", "depth=2000"];
        for (arguments, targets) in [
            (&deep[..1], [Some(5.5), Some(50.0), None]),
            (&deep, [Some(25.0), None, None]),
            (&["field.npy", "markers=markers.npy"], [Some(45.0), Some(150.0), Some(2000.0)]),
        ] {
            for (place, target) in [on_gpu, by_gpu, on_cpu].into_iter().zip(targets) {
                call(&case, place, arguments, target)?;
            }
        }
        case.peer("flood_cuws.py", &["field.npy"])?;
    }
    if let Some(case) = bench.case("watershed, 512³ packed balls")? {
        case.save_volume("balls.npy", &inputs::packed_balls().into())?;
        let by_distance = ["balls.npy", "relief=distance", "depth=2"];
        call(&case, on_gpu, &by_distance, Some(45.0))?;
        call(&case, on_cpu, &by_distance, None)?;
        call(&case, on_gpu, &["balls.npy", "auto=True"], Some(200.0))?;
    }
    Ok(())
}

fn hard(bench: &Bench) -> Result<()> {
    let (plain, eight) = (Options::default(), || Some(volumes::scattered_markers(CUBE, 8, 1)));
    let case = |name: &str| bench.case(&format!("watershed, {name}"));
    if let Some(case) = case("512³ constant, 8 markers")? {
        time(&case, Array3::zeros(CUBE), eight(), &plain)?;
    }
    if let Some(case) = case("512³ corridor 8 voxels wide, 2 markers")? {
        let (walls, ends) = volumes::corridor(SIDE, 8);
        time(&case, walls, Some(ends), &plain)?;
    }
    if let Some(case) = case("512³ staircase of 64 steps, 8 markers")? {
        time(&case, volumes::staircase(CUBE, 8), eight(), &plain)?;
    }
    if let Some(case) = case("1000² furrows")? {
        time(&case, volumes::furrows((1, 1000, 1000)), None, &plain)?;
    }
    if let Some(case) = case("512³ box, by its distance")? {
        let (mut options, mut solid) = (plain, Array3::zeros(CUBE));
        options.relief = Relief::Distance;
        solid.slice_mut(s![1..SIDE - 1, 1..SIDE - 1, 1..SIDE - 1]).fill(1);
        time(&case, solid, None, &options)?;
    }
    Ok(())
}

fn time(
    case: &Case,
    samples: Array3<u16>,
    markers: Option<Array3<u16>>,
    options: &Options,
) -> Result<()> {
    let (samples, markers) = (Samples::from(samples), markers.map(Samples::from));
    let mut volume = Volume::new(&samples);
    volume.markers = markers.as_ref();
    case.kernels(&[On::Gpu(Some(1000.0)), On::Cpu], Segmenter::new, |segmenter| {
        let found = segmenter.run(&volume, options)?;
        Ok((found.timings, format!("{} regions", found.regions)))
    })
}
