//! `gpuvision.lloyd`.

use anyhow::{Result, anyhow};
use gpuvision_dispatch::check_room;
use gpuvision_interface::{Columns, Mistake, require};
use gpuvision_lloyd::front::{self, BoxParts, Cells, METHODS, Pairs, Shares, Start};
use gpuvision_lloyd::{Error, Lattice, Options, Relaxation, Relaxer, Solid};
use ndarray::{Array2, Array3};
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
    sites: Sites,
    seed: u64,
    voxel: Option<f64>,
    radii: Option<Vec<f64>>,
    shares: Option<Shares>,
    options: Options,
    rescale_mesh: bool,
    allow_outside: bool,
}

enum Shape {
    Mesh { vertices: Vec<f64>, corners: Vec<f64>, density: Option<Vec<f64>> },
    Surface { vertices: Vec<f64>, corners: Vec<f64> },
    Box(Lattice),
}

enum Sites {
    Given(Vec<f64>),
    Random(usize),
}

struct Outcome {
    relaxed: Relaxation,
    table: Columns,
    neighbors: Option<Columns>,
    labels: Option<Array3<i32>>,
    warnings: Vec<String>,
}

/// Returns the fields of `Cells`.
#[pyfunction]
pub(crate) fn lloyd<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyDict>> {
    let py = keywords.py();
    let (job, running) = Job::new(&keywords)?;
    let Outcome { relaxed, table, neighbors, labels, warnings } =
        running.interruptible(py, |running, interrupt| job.run(running, interrupt))?;
    warn(py, warnings)?;
    let (fields, sites) = (PyDict::new(py), Array2::from(relaxed.sites).into_pyarray(py));
    let like_sites =
        |array: Bound<'py, PyAny>| helper(py, "like")?.call1((keywords.object("sites")?, array));
    fields.set_item("sites", like_sites(sites.into_any())?)?;
    let labels = labels.map(|labels| like_sites(labels.into_pyarray(py).into_any()));
    fields.set_item("labels", labels.transpose()?)?;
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

/// The box, unless there is a mesh or a surface.
fn lattice(keywords: &Keywords) -> PyResult<Option<Lattice>> {
    let rows = keywords.get::<Vec<[f64; 3]>>("lattice").map(|rows| Some(rows.concat()));
    let vectors: Option<Vec<f64>> = rows.or_else(|_| keywords.get("lattice"))?;
    let (ends, periodic): (Option<Vec<f64>>, Option<String>) =
        (keywords.get("box")?, keywords.get("periodic")?);
    let parts = BoxParts::of_options(ends.as_deref(), vectors.as_deref(), periodic.as_deref());
    let is_given = |name| keywords.object(name).map(|value| !value.is_none());
    let (parts, has_tets, has_surface) =
        (parts.map_err(raised)?, is_given("mesh")?, is_given("surface")?);
    if !has_tets && !has_surface && parts.shape.is_none() {
        return Err(PyTypeError::new_err(
            "a solid is needed: give `mesh`, `surface`, `box` or `lattice`",
        ));
    }
    let solids = [has_tets, has_surface, !parts.is_empty()].into_iter().filter(|&it| it).count();
    let is_rescaled: bool = keywords.get("rescale_mesh")?;
    require(
        solids == 1,
        "`mesh` and `surface` exclude each other, `box`, `lattice` and `periodic`",
    )
    .and(require(has_tets || !is_given("density")?, "`density` is for a mesh of tets"))
    .and(require(parts.is_empty() || !is_rescaled, "`rescale_mesh` is not for a box"))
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
        let has_tets = !keywords.object("mesh")?.is_none();
        if lattice.is_none() {
            let (name, corners) = if has_tets { ("mesh", 4) } else { ("surface", 3) };
            let [vertices, elements] = keywords.get(name)?;
            mesh.push(Array::take(name, vertices, Form::Rows(3))?);
            mesh.push(Array::take(name, elements, Form::Rows(corners))?);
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
        let voxel = keywords.get("voxel")?;
        front::check(&options, count, voxel).map_err(raised)?;
        (options.weights, options.volumes) = (if_given(&weights)?, if_given(&volumes)?);
        let job = Self {
            shape: match lattice {
                Some(lattice) => Shape::Box(lattice),
                None if !has_tets => {
                    Shape::Surface { vertices: numbers(&mesh[0])?, corners: numbers(&mesh[1])? }
                }
                None => Shape::Mesh {
                    vertices: numbers(&mesh[0])?,
                    corners: numbers(&mesh[1])?,
                    density: if_given(&density)?,
                },
            },
            sites: if_given(&sites)?.map_or(Sites::Random(count.unwrap_or_default()), Sites::Given),
            seed,
            voxel,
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
        let sites = match self.sites {
            Sites::Given(numbers) => numbers.as_chunks().0.to_vec(),
            Sites::Random(count) => {
                check_room(front::cost(solid, count, &options).needs.beside_gpu)?;
                solid.sample(count, self.seed)
            }
        };
        let start = Start {
            radii: self.radii.as_deref(),
            shares: self.shares.map(|shares| (shares, self.seed)),
            is_rescaled: self.rescale_mesh,
            allow_outside: self.allow_outside,
        };
        start.settle(&mut options, solid, &sites).map_err(|error| match error {
            Error::Weights(_) if start.radii.is_some() => blamed("radii", error),
            _ => blame(error),
        })?;
        let cost =
            front::cost_with_labels(front::cost(solid, sites.len(), &options), solid, self.voxel);
        let (relaxed, labels) =
            running.dispatch(cost.map_err(|it| Mistake(it.to_string()))?, |device| {
                let mut relaxer = Relaxer::new(device)?;
                let relaxed = relaxer
                    .run_with_progress(solid, &sites, &options, |_| interrupt.flow())
                    .map_err(blame)?;
                let weights = front::final_weights(&relaxed, &options);
                let labels =
                    self.voxel.map(|side| relaxer.label(solid, &relaxed.sites, weights, side));
                let labels =
                    labels.transpose()?.map(|labels| labels.values.download()).transpose()?;
                Ok((relaxed, labels))
            })?;
        Ok(Outcome {
            table: Columns::of(&Cells { relaxed: &relaxed, solid }),
            neighbors: relaxed.neighbors.as_ref().map(|walls| Columns::of(&Pairs { walls, solid })),
            // There are under 2^31 sites.
            labels: labels.map(|labels| {
                Array3::from_shape_vec(
                    labels.dim(),
                    bytemuck::cast_vec(labels.into_raw_vec_and_offset().0),
                )
                .expect("it spans them")
            }),
            warnings: front::warnings(&relaxed, solid),
            relaxed,
        })
    }
}

impl Shape {
    fn into_solid(self, is_rescaled: bool) -> Result<Solid> {
        let points = |numbers: Vec<f64>| {
            let mut vertices = numbers.as_chunks().0.to_vec();
            is_rescaled.then(|| front::rescale(&mut vertices));
            vertices
        };
        match self {
            Self::Box(lattice) => Solid::from_lattice(lattice).map_err(|it| blamed("box", it)),
            Self::Surface { vertices, corners } => {
                Solid::from_surface(&points(vertices), indices(&corners, "surface")?.as_chunks().0)
                    .map_err(|error| blamed("surface", error))
            }
            Self::Mesh { vertices, corners, density } => {
                let tets = indices(&corners, "mesh")?;
                front::solid_of_tets(&points(vertices), tets.as_chunks().0, density.as_deref())
                    .map_err(blame)
            }
        }
    }
}

fn indices(corners: &[f64], keyword: &'static str) -> Result<Vec<u32>> {
    match corners.iter().find(|&&corner| f64::from(corner as u32) != corner) {
        Some(odd) => Err(blamed(keyword, anyhow!("the corner {odd} is no vertex's index"))),
        None => Ok(corners.iter().map(|&corner| corner as u32).collect()),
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
