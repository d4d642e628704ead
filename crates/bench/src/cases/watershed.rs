//! 16 bits and 26 neighbours throughout.

use anyhow::Result;
use gpuvision_synthetic::volumes;
use gpuvision_watershed::{Minima, Options, Relief, Samples, Segmenter, Volume};
use ndarray::{Array3, s};

use crate::Bench;
use crate::case::{Case, On};

const SIDE: usize = 512;
const CUBE: (usize, usize, usize) = (SIDE, SIDE, SIDE);

pub(super) fn run(bench: &Bench) -> Result<()> {
    for side in [256, SIDE, 1024, 1280] {
        field(bench, side)?;
    }
    let on = |target| [On::Gpu(Some(target)), On::AllCores];
    if let Some(case) =
        bench.case("watershed, 512³ packed balls: threshold, distance, depth, flood")?
    {
        let mut options = flooding_from(Minima::DeeperThan(2.0));
        options.relief = Relief::Distance;
        time(&case, &on(150.0), &volumes::packed_balls(CUBE, 12.0, 255, 1).into(), None, &options)?;
    }
    if let Some(case) = bench.case("watershed, 512³ constant, 8 markers")? {
        let markers = volumes::scattered_markers(CUBE, 8, 1).into();
        time(
            &case,
            &on(1000.0),
            &Array3::<u16>::zeros(CUBE).into(),
            Some(&markers),
            &Options::default(),
        )?;
    }
    if let Some(case) = bench.case("watershed, 512³ corridor 8 voxels wide, 2 markers")? {
        let (walls, ends) = volumes::corridor(SIDE, 8);
        time(&case, &on(1000.0), &walls.into(), Some(&ends.into()), &Options::default())?;
    }
    if let Some(case) = bench.case("watershed, 512³ staircase of 64 steps, 8 markers")? {
        let markers = volumes::scattered_markers(CUBE, 8, 1).into();
        time(
            &case,
            &[On::Gpu(None)],
            &volumes::staircase(CUBE, 8).into(),
            Some(&markers),
            &Options::default(),
        )?;
    }
    for side in [1000, 4000] {
        if let Some(case) = bench.case(&format!("watershed, {side}² furrows"))? {
            let furrows = volumes::furrows((1, side, side)).into();
            time(&case, &[On::Gpu(None), On::AllCores], &furrows, None, &Options::default())?;
        }
    }
    if let Some(case) = bench.case("watershed, 512³ box: threshold, distance, flood")? {
        let (mut options, mut solid) = (Options::default(), Array3::<u16>::zeros(CUBE));
        options.relief = Relief::Distance;
        solid.slice_mut(s![1..SIDE - 1, 1..SIDE - 1, 1..SIDE - 1]).fill(1);
        time(&case, &[On::Gpu(None), On::AllCores], &solid.into(), None, &options)?;
    }
    Ok(())
}

/// Smoothed noise, with 1,000 markers for each 512³ voxels. Above that size only a GPU is timed.
fn field(bench: &Bench, side: usize) -> Result<()> {
    let (shape, marker_count) = ((side, side, side), 1000 * side.pow(3) / SIDE.pow(3));
    let case = |work: &str| bench.case(&format!("watershed, {side}³ field, {work}"));
    let cases =
        [case("every minimum")?, case("depth 2000")?, case(&format!("{marker_count} markers"))?];
    if cases.iter().all(Option::is_none) || (side > SIDE && bench.gpu.is_none()) {
        return Ok(());
    }
    let field = volumes::field(shape, 1).into();
    let on = |target| match side {
        SIDE => vec![On::Gpu(Some(target)), On::AllCores],
        ..SIDE => vec![On::Gpu(None), On::TwoCores],
        _ => vec![On::Gpu(None)],
    };
    let [every, deep, marked] = cases;

    if let Some(case) = every {
        time(&case, &on(12.0), &field, None, &Options::default())?;
        if side <= SIDE {
            case.save_volume("field.nii", &field)?;
            case.peer(if side == SIDE { "flood_cuws.py" } else { "flood_itk.py" }, &["field.nii"])?;
        }
    }
    if let Some(case) = deep {
        time(&case, &on(60.0), &field, None, &flooding_from(Minima::DeeperThan(2000.0)))?;
    }
    if let Some(case) = marked {
        let markers = volumes::scattered_markers(shape, marker_count as u16, 1).into();
        time(&case, &on(150.0), &field, Some(&markers), &Options::default())?;
        if side < SIDE {
            case.save_volume("field.nii", &field)?;
            case.save_volume("markers.nii", &markers)?;
            case.peer("flood_itk.py", &["field.nii", "markers.nii"])?;
        }
    }
    Ok(())
}

fn flooding_from(minima: Minima) -> Options {
    let mut options = Options::default();
    options.minima = minima;
    options
}

fn time(
    case: &Case,
    places: &[On],
    samples: &Samples,
    markers: Option<&Samples>,
    options: &Options,
) -> Result<()> {
    let mut volume = Volume::new(samples);
    volume.markers = markers;
    case.kernels(places, Segmenter::new, |segmenter| {
        let found = segmenter.run(&volume, options)?;
        Ok((found.timings, format!("{} regions", found.regions)))
    })
}
