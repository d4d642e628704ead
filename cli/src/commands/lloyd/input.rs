//! The solid and the sites, in one frame.

use std::path::Path;

use anyhow::{Context, Result};
use gpuvision_dispatch::check_room;
use gpuvision_formats::{mesh, numbers, points};
use gpuvision_lloyd::{Error, Options, Solid, front};

use super::Args;
use crate::failure::{About, flagged};

pub(super) struct Input {
    pub(super) solid: Solid,
    pub(super) sites: Vec<[f64; 3]>,
    pub(super) options: Options,
}

pub(super) fn read(args: &Args) -> Result<Input> {
    let (mesh, density) = read_mesh(&args.mesh, args.density.as_deref())?;
    let solid = front::solid(mesh.vertices, &mesh.tets, density.as_deref(), args.rescale_mesh);
    let solid = solid.map_err(|error| blame(error, args))?;

    let weights = args.weights.as_deref().map(|path| numbers::read(path).about(path));
    let options = args.options(weights.transpose()?);
    let sites = match &args.sites {
        Some(path) => points::read(path).about(path)?,
        None => {
            let count = args.count.unwrap_or_default();
            check_room(front::cost(&solid, count, &options).needs.beside_gpu).about(&args.mesh)?;
            solid.sample(count, args.seed)
        }
    };
    if !args.allow_outside {
        front::check_frame(&sites, &solid, args.rescale_mesh)
            .map_err(|error| blame(error, args))?;
    }
    options.check_sites(&sites).map_err(|error| blame(error, args))?;
    Ok(Input { solid, sites, options })
}

/// Puts the name of the file at fault before an error.
fn blame(error: Error, args: &Args) -> anyhow::Error {
    let path = match error {
        Error::Sites(_) => &args.sites,
        Error::Weights(_) => &args.weights,
        Error::Density(_) => &args.density,
        _ => &None,
    };
    let path = path.as_ref().unwrap_or(&args.mesh);
    flagged(error).context(path.display().to_string())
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
