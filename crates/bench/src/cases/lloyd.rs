//! One evaluation: the neighbour search, the cells and their centroids.

use anyhow::Result;
use gpuvision_formats::{mesh, points};
use gpuvision_lloyd::{Device, Options, Relaxer, Solid};
use gpuvision_synthetic::solids::{self, Mesh};

use crate::case::{Case, On};
use crate::options::Bench;

const MILLION: usize = 1_000_000;
const RANDOM_MS: f64 = 12.0;
/// For the inputs that are made to be slow.
const HARD_MS: f64 = 105.0;

type Sites = Result<Vec<[f64; 3]>>;

pub(super) fn run(bench: &Bench) -> Result<()> {
    // 24,576 tets.
    let cube = || solids::cube(16);
    let random = |count| move |solid: &Solid| Ok(solid.sample(count, 1));
    let on = |target| [On::Gpu(Some(target)), On::Cpu];
    time(bench, "10,000 random sites", &[On::Gpu(None), On::Cpu], cube, random(10_000))?;
    time(bench, "1 M random sites", &on(RANDOM_MS), cube, random(MILLION))?;
    time(bench, "1 M sites on a grid", &on(HARD_MS), cube, |_| Ok(solids::grid(100)))?;
    time(bench, "1 M sites in 100 tight clusters", &on(HARD_MS), cube, |_| {
        Ok(solids::clusters(MILLION, 100, 1e-3, 1))
    })?;
    time(
        bench,
        "1 M random sites in a bent bar",
        &on(HARD_MS),
        || solids::bent_bar(8),
        random(MILLION),
    )?;
    time(bench, "10,000 sites in 1 M tets", &on(20.0), || solids::cube(55), random(10_000))?;
    if bench.gpu.is_some() {
        time(bench, "1 M relaxed sites", &on(7.0), cube, |solid| {
            Ok(Relaxer::new(Device::Cuda(0))?
                .run(solid, &solid.sample(MILLION, 1), &moving(50))?
                .sites)
        })?;
        time(
            bench,
            "10 M random sites",
            &[On::Gpu(Some(12.0 * RANDOM_MS))],
            cube,
            random(10 * MILLION),
        )?;
    }

    if let Some(case) =
        bench.case("lloyd, 3,000 sites in a bent bar of 36,000 tets, 120 iterations")?
    {
        let (vertices, tets) = solids::bent_bar(10);
        let sites = Solid::new(&vertices, &tets)?.sample(3000, 1);
        save(&case, (vertices, tets), &sites)?;
        case.command(
            &["lloyd", "mesh.tet", "sites.xyz", "-n", "120", "--tolerance", "0"],
            Some(600.0),
        )?;
    }
    if let Some(case) = bench.case("lloyd, the neighbours of 1 M sites in a bent bar")? {
        let (vertices, tets) = solids::bent_bar(10);
        let sites = Solid::new(&vertices, &tets)?.sample(MILLION, 1);
        save(&case, (vertices, tets), &sites)?;
        let arguments = "lloyd mesh.tet sites.xyz -n 0 -o /dev/null --neighbors pairs.csv";
        case.command(&arguments.split(' ').collect::<Vec<_>>(), Some(900.0))?;
    }
    Ok(())
}

pub(super) fn moving(iterations: u32) -> Options {
    let mut options = Options::default();
    options.iterations = iterations;
    options
}

fn time(
    bench: &Bench,
    name: &str,
    places: &[On],
    mesh: impl Fn() -> Mesh,
    sites: impl Fn(&Solid) -> Sites,
) -> Result<()> {
    let Some(case) = bench.case(&format!("lloyd, {name}"))? else { return Ok(()) };
    let (vertices, tets) = mesh();
    let solid = Solid::new(&vertices, &tets)?;
    evaluate(&case, places, &solid, &sites(&solid)?)
}

pub(super) fn save(case: &Case, (vertices, tets): Mesh, sites: &[[f64; 3]]) -> Result<()> {
    case.save("sites.xyz", |file| points::write(file, points::Format::Xyz, sites))?;
    case.save("mesh.tet", |file| mesh::write_tet(file, &mesh::Mesh { vertices, tets }))
}

pub(super) fn evaluate(
    case: &Case,
    places: &[On],
    solid: &Solid,
    sites: &[[f64; 3]],
) -> Result<()> {
    case.kernels(places, Relaxer::new, |relaxer| {
        let found = relaxer.run(solid, sites, &moving(0))?;
        Ok((found.timings, format!("volume off by {:.0e}", found.volume_error)))
    })
}
