//! The options of `gpuvision lloyd`.

use std::num::ParseFloatError;
use std::path::PathBuf;
use std::str::FromStr;

use gpuvision_formats::atoms::Columns;
use gpuvision_formats::points;
use gpuvision_interface::Mistake;
use gpuvision_lloyd::front::{BoxParts, METHODS};
use gpuvision_lloyd::{Method, Options};

use crate::args::{RunArgs, one_of};
use crate::frames::Frames;
use crate::output::format_names;

/// Measure Voronoi cells in a box, a surface or a tet mesh, and spread their sites evenly
#[derive(clap::Args)]
#[command(override_usage = "\
gpuvision lloyd [OPTIONS] <SOLID> <SITES|--count N>
       gpuvision lloyd [OPTIONS] [--box ...|--lattice ...] <SITES|--count N>")]
#[command(after_help = "\
Examples:
  gpuvision lloyd melt.dump -n 0 --faces --frames all --table atoms.csv
  gpuvision lloyd --box 1,1,1 --periodic xyz --count 10000 --volumes lognormal:0.8 \\
      -o grains.xyz --table grains.csv
  gpuvision lloyd mesh.tet sites.xyz > relaxed.xyz
  gpuvision lloyd part.stl --count 20000 --method lbfgs --keep-inside \\
      -o particles.xyz --polyhedra cells.vtu
  gpuvision lloyd mesh.msh sites.csv -n 0 --weights weights.txt \\
      --cells cells.vtu --neighbors pairs.csv")]
pub(in crate::commands) struct Args {
    /// A closed surface: .stl, .obj or .ply; or a mesh of tets: .tet, .mesh, .meshb, .msh, .node,
    /// .vtk or .vtu. Leave it out for a box
    #[arg(value_name = "SOLID")]
    pub(super) first: Option<PathBuf>,

    /// The sites to start from: .xyz, .csv, .ply or .npy, or with their own box a LAMMPS .dump or
    /// an extended .xyz; - is standard input
    #[arg(value_name = "SITES", conflicts_with = "count")]
    pub(super) second: Option<PathBuf>,

    /// A box in place of a mesh: LX,LY,LZ from the origin, or XLO,XHI,YLO,YHI,ZLO,ZHI
    #[arg(
        long = "box",
        value_name = "NUMBERS",
        allow_hyphen_values = true,
        help_heading = "Input"
    )]
    ends: Option<Numbers>,

    /// A slanted box: its three vectors from the origin, one after another
    #[arg(
        long,
        value_name = "AX,AY,AZ,BX,...",
        allow_hyphen_values = true,
        help_heading = "Input"
    )]
    lattice: Option<Numbers>,

    /// The box's vectors along which it repeats [default: the file's, or else none]
    #[arg(long, value_name = "xyz|xy|z|...|none", help_heading = "Input")]
    periodic: Option<String>,

    /// Take these frames of a trajectory: all, or from FIRST, counted from 0, to before END. In
    /// paths, {frame} is each one's number
    #[arg(long, value_name = "all|FIRST:END[:STEP]", help_heading = "Input")]
    pub(super) frames: Option<Frames>,

    /// The columns of a file of sites that has no header, as in id,type,x,y,z,radius; - skips one
    #[arg(long, value_name = "NAMES", allow_hyphen_values = true, help_heading = "Input")]
    pub(super) columns: Option<Columns>,

    /// Start from N random points in the solid, as dense as the density
    #[arg(long, value_name = "N", help_heading = "Input")]
    pub(super) count: Option<usize>,

    /// The seed of those points, and of lognormal volumes [default: 0]
    #[arg(long, value_name = "S", help_heading = "Input")]
    pub(super) seed: Option<u64>,

    /// A number for each site, which makes a power diagram: the distance is |x - site|² - weight
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub(super) weights: Option<PathBuf>,

    /// A radius for each site, whose square is its weight: a column of the sites' file, or a file
    #[arg(long, value_name = "COLUMN|FILE", conflicts_with = "weights", help_heading = "Input")]
    pub(super) radii: Option<PathBuf>,

    /// Find the weights that give each cell its share of the solid. SIGMA is the standard deviation
    /// of the volumes' logarithms
    #[arg(
        long,
        value_name = "FILE|equal|lognormal:SIGMA",
        conflicts_with_all = ["weights", "radii", "density"],
        help_heading = "Input"
    )]
    pub(super) volumes: Option<PathBuf>,

    /// A density for each vertex of a tet mesh, linear in each tet: a file of numbers, or the name
    /// of a point field of the mesh
    #[arg(long, value_name = "FILE|NAME", help_heading = "Input")]
    pub(super) density: Option<PathBuf>,

    /// First fit the mesh into the cube from 0 to 1000, as sites made for 3D-Voronoi-GPU expect
    #[arg(long, help_heading = "Input")]
    pub(super) rescale_mesh: bool,

    /// Go on although fewer than 1% of the sites lie in the box, or in the mesh's
    #[arg(long, help_heading = "Input")]
    pub(super) allow_outside: bool,

    /// Move the sites at most N times; 0 only measures their cells
    #[arg(short = 'n', long, value_name = "N", default_value_t = Options::default().iterations, help_heading = "Relaxation")]
    iterations: u32,

    /// Stop when the RMS distance from site to centroid is under T mean spacings; 0 never stops
    /// early
    #[arg(long, value_name = "T", default_value_t = Options::default().tolerance, help_heading = "Relaxation")]
    tolerance: f64,

    /// The greatest error in any of --volumes, as a share of it
    #[arg(long, value_name = "T", default_value_t = Options::default().volume_tolerance, help_heading = "Relaxation")]
    volume_tolerance: f64,

    /// Move each site to its cell's centroid, or all by quasi-Newton steps, of which it takes fewer
    #[arg(long, default_value = "lloyd", value_parser = one_of(METHODS), help_heading = "Relaxation")]
    method: Method,

    /// A site that would leave a solid that is not convex goes to its nearest point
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

    /// Add to the table each cell's faces, its surface area, and n3 to n8: its Voronoi index
    #[arg(long, requires = "table", help_heading = "Output")]
    faces: bool,

    /// Leave smaller faces out of those counts and of --neighbors
    #[arg(long, value_name = "A", default_value_t = Options::default().min_face_area, help_heading = "Output")]
    min_face_area: f64,

    /// The final cells as closed surfaces, with the site of each polygon: .vtu or .ply
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) cells: Option<PathBuf>,

    /// The final cells as a conforming mesh of polyhedra, with the site of each
    #[arg(long, value_name = "FILE.vtu", help_heading = "Output")]
    pub(super) polyhedra: Option<PathBuf>,

    /// The cells' edges inside the solid and their walls' traces on it, as lines: .vtu or .obj
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) edges: Option<PathBuf>,

    /// The final cells as voxels, each with its site's index plus 1, or 0 outside: .nii,
    /// .nii.gz, .tif, .ome.tif, .nrrd, .npy or .zarr
    #[arg(long, value_name = "FILE", requires = "voxel", help_heading = "Output")]
    pub(super) labels: Option<PathBuf>,

    /// The side of those voxels
    #[arg(long, value_name = "S", requires = "labels", help_heading = "Output")]
    pub(super) voxel: Option<f64>,

    /// Each pair of sites whose cells share a wall, with its area and any periodic shift, .csv or
    /// .jsonl
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) neighbors: Option<PathBuf>,

    /// A picture of a plane section through the cells, at the start and at the end
    #[arg(long, value_name = "FILE.png", help_heading = "Output")]
    pub(super) preview: Option<PathBuf>,

    /// The energy and the RMS move of each evaluation, .csv or .jsonl
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) trace: Option<PathBuf>,

    /// Write the sites after every iteration; an n in curly braces becomes its number, from 1
    #[arg(long, value_name = "PATTERN", conflicts_with = "frames", help_heading = "Output")]
    pub(super) snapshots: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) run: RunArgs,
}

/// With commas between.
#[derive(Clone)]
struct Numbers(Vec<f64>);

impl FromStr for Numbers {
    type Err = ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split(',').map(|number| number.trim().parse()).collect::<Result<_, _>>().map(Self)
    }
}

impl Args {
    pub(super) fn box_parts(&self) -> Result<BoxParts, Mistake> {
        let [ends, vectors] = [&self.ends, &self.lattice].map(|it| it.as_ref().map(|it| &*it.0));
        BoxParts::of_options(ends, vectors, self.periodic.as_deref())
    }

    /// Without the weights and the volumes, which files give.
    pub(super) fn options(&self) -> Options {
        let mut options = Options::default();
        options.iterations = self.iterations;
        options.tolerance = self.tolerance;
        options.method = self.method;
        options.volume_tolerance = self.volume_tolerance;
        options.keep_inside = self.keep_inside;
        options.show_sites = self.snapshots.is_some();
        options.faces = self.faces;
        options.neighbors = self.neighbors.is_some();
        options.min_face_area = self.min_face_area;
        options
    }
}
