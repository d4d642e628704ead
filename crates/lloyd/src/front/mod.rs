//! What the command and the Python package share: the words of the options, their checks, the
//! estimates, the warnings and the tables.

mod boxes;
mod sizes;
mod tables;

use gpuvision_interface::{Cost, Mistake, Needs, Words, counted, is_length, require};
use gpuvision_samples::{Sample, with_samples};

pub use self::boxes::BoxParts;
pub use self::sizes::{Shares, weights_of_radii};
pub use self::tables::{Cells, Pairs, TRACE_COLUMNS, Trace};
use crate::solid::Body;
use crate::voxels::Voxels;
use crate::{DeviceError, Error, MAX_COUNT, Method, Options, Relaxation, Solid, View};

type Point = [f64; 3];

/// Rounding stays under this, unless sites lie very far from the mesh.
const USUAL_VOLUME_ERROR: f64 = 1e-10;

pub const METHODS: Words<Method> = &[("lloyd", Method::Lloyd), ("lbfgs", Method::Lbfgs)];

/// `count` is the number of random sites, if those are asked for.
pub fn check(options: &Options, count: Option<usize>, voxel: Option<f64>) -> Result<(), Mistake> {
    require(voxel.is_none_or(|side| is_length(side) && side > 0.0), "`voxel` must be over 0")?;
    let is_possible = |count| (1..=MAX_COUNT).contains(&count);
    require(count.is_none_or(is_possible), "there must be 1 to 2^31 - 1 sites")?;
    require(is_length(options.tolerance), "`tolerance` must be 0 or more")?;
    options.check().map_err(|error| Mistake(error.to_string()))
}

/// A view's samples on the host, in raster order.
pub fn numbers(view: &View) -> Result<Vec<f64>, DeviceError> {
    Ok(
        with_samples!(CowSamples: view.to_host()?, array => array.iter().map(|it| it.to_f64()).collect()),
    )
}

/// Maps a mesh's vertices into the frame of the 3D-Voronoi-GPU research program: the cube from 0 to
/// 1000, less a margin.
pub fn rescale(vertices: &mut [Point]) {
    let [low, high] = bounds(vertices);
    let side = (0..3).map(|axis| high[axis] - low[axis]).fold(f64::MIN_POSITIVE, f64::max);
    for vertex in vertices {
        *vertex = [0, 1, 2]
            .map(|axis| 1000.0 * (vertex[axis] - low[axis] + 0.001 * side) / (1.002 * side));
    }
}

pub fn solid_of_tets(
    vertices: &[Point],
    tets: &[[u32; 4]],
    density: Option<&[f64]>,
) -> Result<Solid, Error> {
    match density {
        Some(density) => Solid::with_density(vertices, tets, density),
        None => Solid::new(vertices, tets),
    }
}

/// Refuses sites that were most likely made in another frame than the solid's.
pub fn check_frame(sites: &[Point], solid: &Solid, is_rescaled: bool) -> Result<(), Error> {
    let [low, high] = solid.bounds();
    let is_in_box = |site: &&Point| match solid.lattice() {
        Some(_) => solid.holds_site((**site).into(), &mut 0),
        None => (0..3).all(|axis| (low[axis]..=high[axis]).contains(&site[axis])),
    };
    let in_box = sites.iter().filter(is_in_box).count();
    if 100 * in_box >= sites.len() {
        return Ok(());
    }
    let shown = |[low, high]: [Point; 2]| {
        format!("{:?} to {:?}", low.map(|at| at as f32), high.map(|at| at as f32))
    };
    let (place, advice) = match (solid.lattice(), is_rescaled) {
        (Some(_), _) => ("box", "see `box` and `periodic`"),
        (None, true) => ("mesh's box", "leave out `rescale_mesh`"),
        (None, false) => ("mesh's box", "if they were made for 3D-Voronoi-GPU add `rescale_mesh`"),
    };
    Err(Error::Sites(format!(
        "only {in_box} of the {} sites, which span {}, lie in the {place}, {}; {advice}, or add `allow_outside`",
        sites.len(),
        shown(bounds(sites)),
        shown([low, high]),
    )))
}

fn bounds(points: &[Point]) -> [Point; 2] {
    let along = |axis: usize| points.iter().map(move |point| point[axis]);
    [
        [0, 1, 2].map(|axis| along(axis).fold(f64::MAX, f64::min)),
        [0, 1, 2].map(|axis| along(axis).fold(f64::MIN, f64::max)),
    ]
}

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

/// Those of the final cells: the ones that were fitted, or else given.
pub fn final_weights<'a>(relaxed: &'a Relaxation, options: &'a Options) -> Option<&'a [f64]> {
    relaxed.weights.as_deref().or(options.weights.as_deref())
}

pub fn warnings(relaxed: &Relaxation, solid: &Solid) -> Vec<String> {
    let solid = solid.body.noun();
    let &Relaxation { iterations, empty_cells, outside_sites, volume_error, .. } = relaxed;
    let massless =
        relaxed.cells.iter().filter(|cell| cell.volume > 0.0 && cell.centroid.is_none()).count();
    let warnings = [
        (massless > 0).then(|| {
            format!("{} where the density is 0, whose sites cannot move", counted(massless, "cell"))
        }),
        (empty_cells > 0)
            .then(|| format!("{}, whose sites cannot move", counted(empty_cells, "empty cell"))),
        (outside_sites > 0 && iterations > 0).then(|| {
            format!(
                "{} ended outside the {solid}; see `keep_inside`",
                counted(outside_sites, "site")
            )
        }),
        (volume_error > USUAL_VOLUME_ERROR).then(|| {
            format!("the cells' volume differs from the {solid}'s by {volume_error:.1e} of it")
        }),
    ];
    warnings.into_iter().flatten().collect()
}
