//! What the arguments ask to be read: which file is which, and where the box comes from.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use gpuvision_batch::is_dash;
use gpuvision_formats::atoms::{self, Wanted};
use gpuvision_formats::{mesh, surface};
use gpuvision_lloyd::front::{self, BoxParts, Shares};

use super::Args;
use crate::failure::Usage;

pub(super) struct Request<'a> {
    pub(super) args: &'a Args,
    /// Of tets or of a surface.
    pub(super) mesh: Option<&'a Path>,
    /// Without them there is a count.
    pub(super) sites: Option<&'a Path>,
    pub(super) wanted: Wanted,
    pub(super) box_parts: BoxParts,
    pub(super) shares: Option<Shares>,
    /// Files of a number for each site.
    pub(super) volumes: Option<&'a Path>,
    pub(super) radii: Option<&'a Path>,
}

impl<'a> Request<'a> {
    pub(super) fn new(args: &'a Args) -> Result<Self> {
        front::check(&args.options(), args.count, args.voxel).map_err(Usage::mistake)?;
        let box_parts = args.box_parts().map_err(Usage::mistake)?;
        let (mesh, sites) = match (args.first.as_deref(), args.second.as_deref(), args.count) {
            (mesh, None, Some(_)) => (mesh, None),
            (sites, None, None) => (None, sites),
            (mesh, sites, _) => (mesh, sites),
        };
        let word = args.volumes.as_deref().and_then(Path::to_str);
        let shares = word.map_or(Ok(None), Shares::parse).map_err(Usage::mistake)?;
        let radii = args.radii.as_deref().filter(|it| it.is_file() || !is_column(it));
        let column = args.radii.as_deref().filter(|_| radii.is_none());
        let wanted = Wanted {
            columns: args.columns.clone(),
            radii: column.map(|name| name.to_string_lossy().into_owned()),
        };
        let volumes = args.volumes.as_deref().filter(|_| shares.is_none());
        let request = Self { args, mesh, sites, wanted, box_parts, shares, volumes, radii };
        request.check().map(|()| request)
    }

    fn check(&self) -> Result<()> {
        let Self { args, mesh, sites, box_parts, .. } = self;
        let is_drawn = args.count.is_some() || self.shares.is_some_and(Shares::is_random);
        let is_of_sites =
            args.frames.is_some() || args.columns.is_some() || self.wanted.radii.is_some();
        // A .ply may be either.
        let is_solid = |path| mesh::is_mesh_name(path) || surface::is_surface_name(path);
        let lacks_sites =
            mesh.is_none() && sites.is_some_and(|it| is_solid(it) && !atoms::is_sites_name(it));
        let faults = [
            (sites.is_none() && args.count.is_none(), "give a file of sites, or --count N"),
            (lacks_sites, "a mesh needs a file of sites after it, or --count N"),
            (
                mesh.is_some() && !box_parts.is_empty(),
                "--box, --lattice and --periodic are in place of a mesh, so the only file is the \
                 sites', or there is --count N",
            ),
            (
                mesh.is_some_and(|it| atoms::is_sites_name(it) && !is_solid(it)) && sites.is_none(),
                "the file is one of sites, so leave out --count",
            ),
            (
                mesh.is_none() && sites.is_none() && box_parts.shape.is_none(),
                "--count needs a mesh, --box or --lattice",
            ),
            (
                mesh.is_none() && (args.density.is_some() || args.rescale_mesh),
                "--density and --rescale-mesh are for a mesh",
            ),
            (
                mesh.is_some_and(surface::is_surface_name) && args.density.is_some(),
                "--density needs a mesh of tets, not a surface",
            ),
            (
                sites.is_none() && is_of_sites,
                "--frames, --columns and a column of --radii are for a file of sites, not --count",
            ),
            (
                args.seed.is_some() && !is_drawn,
                "--seed is for --count or --volumes lognormal:SIGMA",
            ),
        ];
        for (is_wrong, rule) in faults {
            ensure!(!is_wrong, Usage::of(rule));
        }
        Ok(())
    }

    /// What the run is called in messages and in `{stem}`: the file that has the frames, or else
    /// the first.
    pub(super) fn name(&self) -> &'a Path {
        let mesh = self.mesh.filter(|_| self.args.frames.is_none());
        mesh.or(self.sites).unwrap_or(Path::new("box"))
    }

    pub(super) fn files(&self) -> Vec<PathBuf> {
        let (weights, density) = (self.args.weights.as_deref(), self.args.density.as_deref());
        let named = [self.sites, weights, self.radii, self.volumes, density, self.mesh];
        let named = named.into_iter().flatten().map(Path::to_owned);
        named.chain(self.mesh.into_iter().flat_map(mesh::companions)).collect()
    }
}

/// Whether a name that is no regular file may be a column's, and not a pipe or a mistyped path.
fn is_column(name: &Path) -> bool {
    !is_dash(name) && name.components().count() == 1 && name.extension().is_none()
}
