//! The options of `gpuvision lloyd`.

use std::path::PathBuf;

use gpuvision_formats::points;
use gpuvision_lloyd::front::METHODS;
use gpuvision_lloyd::{Method, Options};

use crate::args::{RunArgs, one_of};
use crate::output::format_names;

/// Spread sites evenly in a tet mesh, and measure their clipped Voronoi cells
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("start").required(true).args(["sites", "count"]))]
#[command(override_usage = "gpuvision lloyd [OPTIONS] <MESH> <SITES|--count N>")]
#[command(after_help = "\
Examples:
  gpuvision lloyd mesh.tet sites.xyz > relaxed.xyz
  gpuvision lloyd mesh.tet --count 100000 --method lbfgs -o sites.csv --table cells.csv
  gpuvision lloyd mesh.msh sites.csv -n 0 --weights weights.txt \\
      --cells cells.vtu --neighbors pairs.csv")]
pub(in crate::commands) struct Args {
    /// The solid, as a mesh of tets: .tet, .mesh, .meshb, .msh, .node, .vtk or .vtu
    pub(super) mesh: PathBuf,

    /// The sites to start from: .xyz, .csv, .ply or .npy; - is standard input
    pub(super) sites: Option<PathBuf>,

    /// Start from N random points in the mesh, as dense as the density
    #[arg(long, value_name = "N", help_heading = "Input")]
    pub(super) count: Option<usize>,

    /// The seed of those points
    #[arg(
        long,
        value_name = "S",
        default_value_t = 0,
        conflicts_with = "sites",
        help_heading = "Input"
    )]
    pub(super) seed: u64,

    /// A number for each site, which makes a power diagram: the distance is |x - site|² - weight
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub(super) weights: Option<PathBuf>,

    /// A density for each vertex of the mesh, linear in each tet: a file of numbers, or the name of
    /// a point field of the mesh
    #[arg(long, value_name = "FILE|NAME", help_heading = "Input")]
    pub(super) density: Option<PathBuf>,

    /// First fit the mesh into the cube from 0 to 1000, as sites made for 3D-Voronoi-GPU expect
    #[arg(long, help_heading = "Input")]
    pub(super) rescale_mesh: bool,

    /// Go on although fewer than 1% of the sites lie in the mesh's box
    #[arg(long, help_heading = "Input")]
    pub(super) allow_outside: bool,

    /// Move the sites at most N times; 0 only measures their cells
    #[arg(short = 'n', long, value_name = "N", default_value_t = Options::default().iterations, help_heading = "Relaxation")]
    iterations: u32,

    /// Stop when the RMS distance from site to centroid is under T mean spacings; 0 never stops
    /// early
    #[arg(long, value_name = "T", default_value_t = Options::default().tolerance, help_heading = "Relaxation")]
    tolerance: f64,

    /// Move each site to its cell's centroid, or all by quasi-Newton steps, of which it takes fewer
    #[arg(long, default_value = "lloyd", value_parser = one_of(METHODS), help_heading = "Relaxation")]
    method: Method,

    /// A site that would leave a mesh that is not convex goes to the mesh's nearest point
    #[arg(long, help_heading = "Relaxation")]
    keep_inside: bool,

    /// The final sites, in the order of the input; may be repeated [default: standard output]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub(super) output: Vec<PathBuf>,

    /// The format of the sites on standard output [default: xyz]
    #[arg(long, value_parser = format_names(points::Format::EXTENSIONS), help_heading = "Output")]
    pub(super) format: Option<String>,

    /// The volume, mass, centroid, energy and boundary area of each final cell, .csv or .jsonl
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) table: Option<PathBuf>,

    /// The final cells as closed surfaces, with the site of each polygon: .vtu or .ply
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) cells: Option<PathBuf>,

    /// Each pair of sites whose cells share a wall, with its area, .csv or .jsonl
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) neighbors: Option<PathBuf>,

    /// A picture of a plane section through the cells, at the start and at the end
    #[arg(long, value_name = "FILE.png", help_heading = "Output")]
    pub(super) preview: Option<PathBuf>,

    /// The energy and the RMS move of each evaluation, .csv or .jsonl
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) trace: Option<PathBuf>,

    /// Write the sites after every iteration; an n in curly braces becomes its number, from 1
    #[arg(long, value_name = "PATTERN", help_heading = "Output")]
    pub(super) snapshots: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) run: RunArgs,
}

impl Args {
    pub(super) fn options(&self, weights: Option<Vec<f64>>) -> Options {
        let mut options = Options::default();
        options.iterations = self.iterations;
        options.tolerance = self.tolerance;
        options.method = self.method;
        options.weights = weights;
        options.keep_inside = self.keep_inside;
        options.show_sites = self.snapshots.is_some();
        options
    }
}
