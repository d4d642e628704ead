//! Cells in closed surfaces, and cells as polyhedra and as voxels.

use anyhow::Result;
use gpuvision_lloyd::{Relaxer, Solid};
use gpuvision_synthetic::solids::{uniform, wavy_ring};

use super::atoms::periodic_cube;
use super::lloyd::evaluate;
use crate::case::On;
use crate::options::Bench;

pub(super) fn run(bench: &Bench) -> Result<()> {
    for (sites, rounds, target) in [(1_000_000, 158, 40.0), (10_000, 707, 30.0)] {
        let name = format!("surface, {sites} sites in {} triangles", 4 * rounds * rounds);
        let Some(case) = bench.case(&name)? else { continue };
        let (vertices, triangles) = wavy_ring(rounds);
        let solid = Solid::from_surface(&vertices, &triangles)?;
        evaluate(&case, &[On::Gpu(Some(target)), On::Cpu], &solid, &solid.sample(sites, 1))?;
    }
    if let Some(case) = bench.case("polyhedra of 1 M sites in a box")? {
        let arguments = "lloyd --box 1,1,1 --count 1000000 -n 0 -o /dev/null --polyhedra cells.vtu";
        let arguments: Vec<_> = arguments.split(' ').collect();
        case.command_on_gpu(&arguments, 4000.0)?;
        case.peak_memory(&arguments)?;
    }
    if let Some(case) = bench.case("voxels, 512³ of 100,000 weighted sites")? {
        let (solid, sites) = (periodic_cube()?, uniform(100_000, 1));
        let weights: Vec<f64> = uniform(sites.len(), 2).iter().map(|it| 4e-4 * it[0]).collect();
        case.kernels(&[On::Gpu(Some(40.0))], Relaxer::new, |relaxer| {
            let labels = relaxer.label(&solid, &sites, Some(&weights), 1.0 / 512.0)?;
            Ok((labels.timings, format!("{:?}", labels.values.dim())))
        })?;
    }
    Ok(())
}
