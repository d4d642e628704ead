//! `gpuvision.lloyd`.

use anyhow::{Result, anyhow};
use gpuvision_dispatch::check_room;
use gpuvision_interface::{Columns, Mistake, require};
use gpuvision_lloyd::front::{self, BoxParts, Cells, METHODS, Pairs, Shares};
use gpuvision_lloyd::{Error, Lattice, Options, Relaxation, Relaxer, Solid};
use ndarray::Array2;
use numpy::IntoPyArray;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::arrays::{Array, helper};
use crate::failure::{blamed, raised, warn, wrong_value};
use crate::keywords::Keywords;
use crate::layout::Form;
use crate::running::{Interrupt, Running};
use crate::tables::into_dict;

/// A call's arguments, copied, since Ctrl-C may leave the work behind.
struct Job {
    shape: Shape,
    start: Start,
    seed: u64,
    radii: Option<Vec<f64>>,
    shares: Option<Shares>,
    options: Options,
    rescale_mesh: bool,
    allow_outside: bool,
}

enum Shape {
    Mesh { vertices: Vec<f64>, corners: Vec<f64>, density: Option<Vec<f64>> },
    Box(Lattice),
}

enum Start {
    Sites(Vec<f64>),
    Random(usize),
}

struct Outcome {
    relaxed: Relaxation,
    table: Columns,
    neighbors: Option<Columns>,
    warnings: Vec<String>,
}

/// Returns the fields of `Cells`.
#[pyfunction]
pub(crate) fn lloyd<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyDict>> {
    let py = keywords.py();
    let (job, running) = Job::new(&keywords)?;
    let Outcome { relaxed, table, neighbors, warnings } =
        running.interruptible(py, |running, interrupt| job.run(running, interrupt))?;
    warn(py, warnings)?;
    let (fields, sites) = (PyDict::new(py), Array2::from(relaxed.sites).into_pyarray(py));
    fields.set_item("sites", helper(py, "like")?.call1((keywords.object("sites")?, sites))?)?;
    fields.set_item("table", into_dict(py, table)?)?;
    fields.set_item("iterations", relaxed.iterations)?;
    fields.set_item("converged", relaxed.converged)?;
    fields.set_item("energy", relaxed.energy)?;
    fields.set_item("neighbors", neighbors.map(|table| into_dict(py, table)).transpose()?)?;
    Ok(fields)
}

/// Without the weights and the volumes, which are arrays.
fn options(keywords: &Keywords) -> PyResult<Options> {
    let mut options = Options::default();
    options.iterations = keywords.get("iterations")?;
    options.tolerance = keywords.get("tolerance")?;
    options.volume_tolerance = keywords.get("volume_tolerance")?;
    options.method = keywords.word("method", METHODS)?;
    options.keep_inside = keywords.get("keep_inside")?;
    options.faces = keywords.get("faces")?;
    options.neighbors = keywords.get("neighbors")?;
    options.min_face_area = keywords.get("min_face_area")?;
    Ok(options)
}

/// The box, unless there is a mesh.
fn lattice(keywords: &Keywords) -> PyResult<Option<Lattice>> {
    let rows = keywords.get::<Vec<[f64; 3]>>("lattice").map(|rows| Some(rows.concat()));
    let vectors: Option<Vec<f64>> = rows.or_else(|_| keywords.get("lattice"))?;
    let (ends, periodic): (Option<Vec<f64>>, Option<String>) =
        (keywords.get("box")?, keywords.get("periodic")?);
    let parts = BoxParts::of_options(ends.as_deref(), vectors.as_deref(), periodic.as_deref());
    let (parts, has_mesh) = (parts.map_err(raised)?, !keywords.object("mesh")?.is_none());
    if !has_mesh && parts.shape.is_none() {
        return Err(PyTypeError::new_err("a solid is needed: give `mesh`, `box` or `lattice`"));
    }
    let is_for_mesh = !keywords.object("density")?.is_none() || keywords.get("rescale_mesh")?;
    require(!has_mesh || parts.is_empty(), "`mesh` excludes `box`, `lattice` and `periodic`")
        .and(require(has_mesh || !is_for_mesh, "`density` and `rescale_mesh` are for a mesh"))
        .map_err(raised)?;
    Ok(parts.over(BoxParts::default()))
}

/// `volumes`, if it is a word.
fn shares(keywords: &Keywords) -> PyResult<Option<Shares>> {
    if !keywords.object("volumes")?.is_instance_of::<PyString>() {
        return Ok(None);
    }
    let unknown = Mistake("`volumes` is an array, equal or lognormal:SIGMA".to_owned());
    let shares = Shares::parse(&keywords.get::<String>("volumes")?);
    shares.and_then(|shares| shares.ok_or(unknown)).map(Some).map_err(raised)
}

impl Job {
    fn new(keywords: &Keywords) -> PyResult<(Self, Running)> {
        let (py, seed, shares) = (keywords.py(), keywords.get("seed")?, shares(keywords)?);
        let integer = py.import("numbers")?.getattr("Integral")?;
        let is_count = keywords.object("sites")?.is_instance(&integer)?;
        let count = is_count.then(|| keywords.get("sites")).transpose()?;
        let sites = (!is_count).then(|| keywords.array("sites", Form::Rows(3))).transpose()?;
        if seed != 0 && !is_count && !shares.is_some_and(Shares::is_random) {
            return Err(wrong_value("seed", "it is for a count of sites, or lognormal volumes"));
        }
        let (lattice, mut mesh) = (lattice(keywords)?, Vec::new());
        if lattice.is_none() {
            let [vertices, tets] = keywords.get("mesh")?;
            mesh.push(Array::take("mesh", vertices, Form::Rows(3))?);
            mesh.push(Array::take("mesh", tets, Form::Rows(4))?);
        }
        let list = |name| keywords.array_if_given(name, Form::List);
        let volumes = if shares.is_none() { list("volumes")? } else { None };
        let (weights, radii, density) = (list("weights")?, list("radii")?, list("density")?);
        let has_volumes = shares.is_some() || volumes.is_some();
        let is_shaped = weights.is_some() || radii.is_some() || density.is_some();
        require(weights.is_none() || radii.is_none(), "give `weights` or `radii`, not both")
            .and(require(
                !has_volumes || !is_shaped,
                "`volumes` excludes `weights`, `radii` and `density`",
            ))
            .map_err(raised)?;

        let lists = [&weights, &radii, &volumes, &density].into_iter().flatten();
        let running = Running::new(keywords, sites.iter().chain(&mesh).chain(lists))?;
        let numbers = |array: &Array| {
            let view = array.view();
            running.detached(py, || Ok(front::numbers(&view)?))
        };
        let if_given = |array: &Option<Array>| array.as_ref().map(numbers).transpose();
        let mut options = options(keywords)?;
        front::check(&options, count).map_err(raised)?;
        (options.weights, options.volumes) = (if_given(&weights)?, if_given(&volumes)?);
        let job = Self {
            shape: match lattice {
                Some(lattice) => Shape::Box(lattice),
                None => Shape::Mesh {
                    vertices: numbers(&mesh[0])?,
                    corners: numbers(&mesh[1])?,
                    density: if_given(&density)?,
                },
            },
            start: if_given(&sites)?.map_or(Start::Random(count.unwrap_or_default()), Start::Sites),
            seed,
            radii: if_given(&radii)?,
            shares,
            options,
            rescale_mesh: keywords.get("rescale_mesh")?,
            allow_outside: keywords.get("allow_outside")?,
        };
        Ok((job, running))
    }

    fn run(self, running: &Running, interrupt: &Interrupt) -> Result<Outcome> {
        let (solid, mut options) = (&self.shape.into_solid(self.rescale_mesh)?, self.options);
        let sites = match self.start {
            Start::Sites(numbers) => numbers.as_chunks().0.to_vec(),
            Start::Random(count) => {
                check_room(front::cost(solid, count, &options).needs.beside_gpu)?;
                solid.sample(count, self.seed)
            }
        };
        if let Some(radii) = self.radii {
            let squares = front::weights_of_radii(&radii, sites.len());
            options.weights = Some(squares.map_err(|error| blamed("radii", error))?);
        }
        options.volumes = self.shares.map(|it| it.draw(sites.len(), self.seed)).or(options.volumes);
        options.check_sites(&sites).map_err(blame)?;
        if !self.allow_outside {
            front::check_frame(&sites, solid, self.rescale_mesh).map_err(blame)?;
        }
        let relaxed = running.dispatch(front::cost(solid, sites.len(), &options), |device| {
            Relaxer::new(device)?
                .run_with_progress(solid, &sites, &options, |_| interrupt.flow())
                .map_err(blame)
        })?;
        Ok(Outcome {
            table: Columns::of(&Cells { relaxed: &relaxed, solid }),
            neighbors: relaxed.neighbors.as_ref().map(|walls| Columns::of(&Pairs { walls, solid })),
            warnings: front::warnings(&relaxed, solid),
            relaxed,
        })
    }
}

impl Shape {
    fn into_solid(self, is_rescaled: bool) -> Result<Solid> {
        let (vertices, corners, density) = match self {
            Self::Box(lattice) => {
                return Solid::from_lattice(lattice).map_err(|it| blamed("box", it));
            }
            Self::Mesh { vertices, corners, density } => (vertices, corners, density),
        };
        if let Some(odd) = corners.iter().find(|&&corner| f64::from(corner as u32) != corner) {
            let cause = anyhow!("a tet has the corner {odd}, which is no vertex's index");
            return Err(blamed("mesh", cause));
        }
        let corners: Vec<u32> = corners.iter().map(|&corner| corner as u32).collect();
        let (vertices, tets) = (vertices.as_chunks().0.to_vec(), corners.as_chunks().0);
        front::solid(vertices, tets, density.as_deref(), is_rescaled).map_err(blame)
    }
}

fn blame(error: Error) -> anyhow::Error {
    match error {
        Error::Sites(_) => blamed("sites", error),
        Error::Weights(_) => blamed("weights", error),
        Error::Volumes(_) => blamed("volumes", error),
        Error::Density(_) => blamed("density", error),
        Error::Device(_) => error.into(),
        _ => blamed("mesh", error),
    }
}
