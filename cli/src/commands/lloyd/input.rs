//! The solid and the sites, in one frame.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use gpuvision_formats::{mesh, numbers, points};
use gpuvision_lloyd::{Error, Method, Options, Solid};

use super::Args;
use crate::failure::About;
use crate::memory::Needs;

type Point = [f64; 3];

pub(super) struct Input {
    pub(super) solid: Solid,
    pub(super) tets: usize,
    pub(super) sites: Vec<Point>,
    pub(super) options: Options,
}

pub(super) fn memory(sites: usize, method: Method) -> Needs {
    let (sites, at_work) = (sites as u64, if method == Method::Lbfgs { 740 } else { 400 });
    Needs { on_cpu: at_work * sites, on_gpu: at_work * sites, beside_gpu: 180 * sites }
}

pub(super) fn read(args: &Args) -> Result<Input> {
    let (mut mesh, density) = read_mesh(&args.mesh, args.density.as_deref())?;
    if args.rescale_mesh {
        rescale(&mut mesh.vertices);
    }
    let solid = match density {
        Some(density) => Solid::with_density(&mesh.vertices, &mesh.tets, &density),
        None => Solid::new(&mesh.vertices, &mesh.tets),
    };
    let solid = solid.map_err(|error| blame(error, args))?;

    let sites = match &args.sites {
        Some(path) => read_sites(path, &solid, args).about(path)?,
        None => {
            let count = args.count.unwrap_or_default() as usize;
            memory(count, args.method).check_least().about(&args.mesh)?;
            solid.sample(count, args.seed)
        }
    };
    let weights = args.weights.as_deref().map(|path| numbers::read(path).about(path));
    let options = args.options(weights.transpose()?);
    options.check_sites(&sites).map_err(|error| blame(error, args))?;
    Ok(Input { solid, tets: mesh.tets.len(), sites, options })
}

/// Puts the name of the file at fault before an error.
fn blame(error: Error, args: &Args) -> anyhow::Error {
    let path = match error {
        Error::Sites(_) => &args.sites,
        Error::Weights(_) => &args.weights,
        Error::Density(_) => &args.density,
        _ => &None,
    };
    anyhow::Error::from(error).context(path.as_ref().unwrap_or(&args.mesh).display().to_string())
}

/// The mesh, and the density from the file or else the point field of that name.
fn read_mesh(path: &Path, density: Option<&Path>) -> Result<(mesh::Mesh, Option<Vec<f64>>)> {
    if let Some(name) = density.filter(|name| !name.exists() && !gpuvision_batch::is_dash(name)) {
        let read = mesh::read_with_field(path, &name.to_string_lossy()).about(path);
        let (mesh, field) = read.with_context(|| {
            format!("--density {} is no file, so it was taken for a field", name.display())
        })?;
        return Ok((mesh, Some(field)));
    }
    let mesh = mesh::read(path).about(path)?;
    Ok((mesh, density.map(|file| numbers::read(file).about(file)).transpose()?))
}

fn read_sites(path: &Path, solid: &Solid, args: &Args) -> Result<Vec<Point>> {
    let (sites, [low, high]) = (points::read(path)?, solid.bounds());
    let in_box = sites
        .iter()
        .filter(|site| (0..3).all(|axis| (low[axis]..=high[axis]).contains(&site[axis])))
        .count();
    let shown = |[low, high]: [Point; 2]| {
        format!("{:?} to {:?}", low.map(|at| at as f32), high.map(|at| at as f32))
    };
    ensure!(
        args.allow_outside || 100 * in_box >= sites.len(),
        "only {in_box} of the {} sites, which span {}, lie in the mesh's box, {}; {} --rescale-mesh, or add --allow-outside",
        sites.len(),
        shown(bounds(&sites)),
        shown([low, high]),
        if args.rescale_mesh { "leave out" } else { "if they were made for 3D-Voronoi-GPU add" },
    );
    Ok(sites)
}

fn bounds(points: &[Point]) -> [Point; 2] {
    let along = |axis: usize| points.iter().map(move |point| point[axis]);
    [
        [0, 1, 2].map(|axis| along(axis).fold(f64::MAX, f64::min)),
        [0, 1, 2].map(|axis| along(axis).fold(f64::MIN, f64::max)),
    ]
}

/// The frame of the 3D-Voronoi-GPU research program: the cube from 0 to 1000, less a margin.
fn rescale(vertices: &mut [Point]) {
    let [low, high] = bounds(vertices);
    let side = (0..3).map(|axis| high[axis] - low[axis]).fold(f64::MIN_POSITIVE, f64::max);
    for vertex in vertices {
        *vertex = [0, 1, 2]
            .map(|axis| 1000.0 * (vertex[axis] - low[axis] + 0.001 * side) / (1.002 * side));
    }
}
