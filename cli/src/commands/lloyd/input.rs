//! The solid and the sites of one frame.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use gpuvision_batch::Item;
use gpuvision_dispatch::check_room;
use gpuvision_formats::atoms::{self, Atoms, Labels};
use gpuvision_formats::{mesh, numbers, surface};
use gpuvision_interface::Cost;
use gpuvision_lloyd::front::{self, BoxParts, Start};
use gpuvision_lloyd::{Error, Options, Solid};

use super::request::Request;
use crate::failure::{About, Usage, flagged};
use crate::reading::Source;

pub(super) struct Input {
    pub(super) solid: Arc<Solid>,
    pub(super) sites: Vec<[f64; 3]>,
    pub(super) options: Options,
    /// The columns that go on to the table, with their names there.
    pub(super) carried: Vec<(&'static str, Labels)>,
    pub(super) has_unused_box: bool,
    pub(super) cost: Cost,
}

/// The files that serve every frame.
#[derive(Clone)]
pub(super) struct Shared {
    mesh: Option<Arc<Solid>>,
    weights: Option<Vec<f64>>,
    radii: Option<Vec<f64>>,
    volumes: Option<Vec<f64>>,
}

impl Request<'_> {
    pub(super) fn read_shared(&self) -> Result<Shared> {
        let numbers = |path: Option<&Path>| path.map(|it| numbers::read(it).about(it)).transpose();
        Ok(Shared {
            mesh: self.mesh.map(|path| self.read_solid(path)).transpose()?.map(Arc::new),
            weights: numbers(self.args.weights.as_deref())?,
            radii: numbers(self.radii)?,
            volumes: numbers(self.volumes)?,
        })
    }

    pub(super) fn read(&self, source: Source, shared: Shared) -> Result<Input> {
        let (args, item, seed) = (self.args, source.item, self.args.seed.unwrap_or_default());
        let blame = |error| self.blame(error, item);
        let atoms = match (source.into_atoms(), self.sites) {
            (Some(frame), _) => frame.read().about(item)?,
            (None, Some(path)) => atoms::read(path, &self.wanted).about(path)?,
            (None, None) => Atoms::default(),
        };
        let has_unused_box =
            shared.mesh.is_some() && atoms.lattice.is_some() && self.is_first(item);
        let solid = shared.mesh.map_or_else(|| self.solid_of(&atoms, item).map(Arc::new), Ok)?;

        let (mut options, mut sites) = (args.options(), atoms.positions);
        if let Some(count) = args.count {
            check_room(front::cost(&solid, count, &options).needs.beside_gpu).about(item)?;
            sites = solid.sample(count, seed);
        }
        (options.weights, options.volumes) = (shared.weights, shared.volumes);
        let start = Start {
            radii: shared.radii.as_deref().or(atoms.radii.as_deref()),
            shares: self.shares.map(|shares| (shares, seed)),
            is_rescaled: args.rescale_mesh,
            allow_outside: args.allow_outside,
        };
        start.settle(&mut options, &solid, &sites).map_err(blame)?;

        let cost = front::cost(&solid, sites.len(), &options);
        let cost = front::cost_with_labels(cost, &solid, args.voxel).map_err(blame)?;

        let carried = [("id", atoms.ids), ("type", atoms.types)].into_iter();
        let carried = carried.filter_map(|(name, labels)| Some((name, labels?))).collect();
        Ok(Input { solid, sites, options, carried, has_unused_box, cost })
    }

    fn read_solid(&self, path: &Path) -> Result<Solid> {
        let framed = |mut vertices: Vec<[f64; 3]>| {
            self.args.rescale_mesh.then(|| front::rescale(&mut vertices));
            vertices
        };
        let solid = if surface::is_surface_name(path) {
            let surface = surface::read(path).about(path)?;
            Solid::from_surface(&framed(surface.vertices), &surface.triangles)
        } else {
            let (mesh, density) = read_mesh(path, self.args.density.as_deref())?;
            front::solid_of_tets(&framed(mesh.vertices), &mesh.tets, density.as_deref())
        };
        solid.map_err(|error| self.blame(error, path.into()))
    }

    fn solid_of(&self, atoms: &Atoms, item: Item) -> Result<Solid> {
        let shape = atoms.lattice.map(|lattice| (lattice.origin, lattice.vectors));
        let lattice = self.box_parts.over(BoxParts { shape, periodic: atoms.periodic });
        let advice = "it has no box; give --box or --lattice, or a mesh before it";
        let lattice = lattice.ok_or_else(|| Usage::of(advice)).about(item)?;
        Solid::from_lattice(lattice).map_err(|error| self.blame(error, item))
    }

    fn is_first(&self, item: Item) -> bool {
        self.args.frames.is_none_or(|frames| frames.first == item.number)
    }

    /// Puts the name of the file at fault before an error.
    fn blame(&self, error: Error, item: Item) -> anyhow::Error {
        let path = match error {
            Error::Sites(_) => self.sites,
            Error::Weights(_) => self.args.weights.as_deref().or(self.radii),
            Error::Volumes(_) => self.volumes,
            Error::Density(_) => self.args.density.as_deref(),
            _ => None,
        };
        let error = flagged(error);
        match path.filter(|&path| path != item.path) {
            Some(path) if item.is_frame => error.context(format!("{item}: {}", path.display())),
            Some(path) => error.context(path.display().to_string()),
            None => error.context(item.to_string()),
        }
    }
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
