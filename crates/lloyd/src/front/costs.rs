//! The time and the memory that a run is likely to take.

use gpuvision_interface::{Cost, Needs};

use crate::solid::Body;
use crate::voxels::Voxels;
use crate::{Error, Method, Options, Solid};

pub fn cost(solid: &Solid, sites: usize, options: &Options) -> Cost {
    let work = match solid.body {
        Body::Box(_) => 10e-6 * sites as f64,
        Body::Surface => 20e-6 * sites as f64 + 3e-6 * solid.surface.items.len() as f64,
        Body::Tets => 50e-6 * sites as f64 + 6e-6 * solid.tets.items.len() as f64,
    };
    let (iterations, fits) = (f64::from(options.iterations), options.volumes.is_some());
    let evaluations = if fits { 20.0 + 4.0 * iterations } else { 1.0 + iterations };
    let extras = [
        (options.method == Method::Lbfgs, 340),
        (options.faces || options.neighbors || fits, 100),
        (options.neighbors, 650),
        (fits, 1000),
    ];
    let extra: u64 = extras.iter().filter(|(is_used, _)| *is_used).map(|(_, bytes)| bytes).sum();
    let (sites, beside_gpu) = (sites as u64, if options.neighbors { 900 } else { 180 });
    let gpu_work = (work / 2000.0).max(13e-9 * sites as f64);
    Cost {
        core_seconds: evaluations * work,
        most_cores: usize::MAX,
        gpu_seconds: Cost::on_gpu(evaluations * (5e-4 + gpu_work), 100 * sites),
        needs: Needs {
            on_cpu: (400 + extra) * sites,
            // With the lists of near sites, of which `gpu/cells.rs` holds a limited number at once.
            on_gpu: (400 + extra) * sites + (256 * sites).min(70 << 20),
            beside_gpu: beside_gpu * sites,
        },
    }
}

/// With that of labels in voxels of this side, if they are asked for and can be made.
pub fn cost_with_labels(cost: Cost, solid: &Solid, voxel: Option<f64>) -> Result<Cost, Error> {
    let Some(side) = voxel else { return Ok(cost) };
    let voxels = Voxels::over(solid, side)?.len() as u64;
    let Needs { on_cpu, on_gpu, beside_gpu } = cost.needs;
    let [on_cpu, on_gpu, beside_gpu] = [on_cpu, on_gpu, beside_gpu].map(|bytes| bytes + 4 * voxels);
    Ok(Cost {
        core_seconds: cost.core_seconds + 50e-9 * voxels as f64,
        gpu_seconds: cost.gpu_seconds + 0.3e-9 * voxels as f64,
        needs: Needs { on_cpu, on_gpu, beside_gpu },
        ..cost
    })
}
