//! `gpuvision.lloyd`.

use anyhow::{Result, anyhow};
use gpuvision_dispatch::check_room;
use gpuvision_interface::Columns;
use gpuvision_lloyd::front::{self, Cells, METHODS, Pairs};
use gpuvision_lloyd::{Diagram, Error, Options, Relaxation, Relaxer};
use ndarray::Array2;
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Array, helper};
use crate::failure::{blamed, raised, warn, wrong_value};
use crate::keywords::Keywords;
use crate::layout::Form;
use crate::running::{Interrupt, Running};
use crate::tables::into_dict;

/// A call's arguments, copied, since Ctrl-C may leave the work behind.
struct Job {
    vertices: Vec<f64>,
    corners: Vec<f64>,
    density: Option<Vec<f64>>,
    start: Start,
    options: Options,
    rescale_mesh: bool,
    allow_outside: bool,
    neighbors: bool,
}

enum Start {
    Sites(Vec<f64>),
    Random { count: usize, seed: u64 },
}

/// Returns the fields of `Cells`.
#[pyfunction]
pub(crate) fn lloyd<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyDict>> {
    let (py, first, seed) = (keywords.py(), keywords.object("sites")?, keywords.get("seed")?);
    let is_count = first.is_instance(&py.import("numbers")?.getattr("Integral")?)?;
    let count = is_count.then(|| keywords.get("sites")).transpose()?;
    let sites = (!is_count).then(|| keywords.array("sites", Form::Rows(3))).transpose()?;
    if !is_count && seed != 0 {
        return Err(wrong_value("seed", "it is for a count of random sites, not an array"));
    }
    let [vertices, tets] = keywords.get("mesh")?;
    let (vertices, tets) =
        (Array::take("mesh", vertices, Form::Rows(3))?, Array::take("mesh", tets, Form::Rows(4))?);
    let (weights, density) = (
        keywords.array_if_given("weights", Form::List)?,
        keywords.array_if_given("density", Form::List)?,
    );
    let arrays = sites.iter().chain([&vertices, &tets]).chain(&weights).chain(&density);
    let running = Running::new(&keywords, arrays)?;
    let numbers = |array: &Array| {
        let view = array.view();
        running.detached(py, || Ok(front::numbers(&view)?))
    };

    let mut options = Options::default();
    options.iterations = keywords.get("iterations")?;
    options.tolerance = keywords.get("tolerance")?;
    options.method = keywords.word("method", METHODS)?;
    options.keep_inside = keywords.get("keep_inside")?;
    options.weights = weights.as_ref().map(numbers).transpose()?;
    front::check(&options, count).map_err(raised)?;
    let random = Start::Random { count: count.unwrap_or_default(), seed };
    let job = Job {
        vertices: numbers(&vertices)?,
        corners: numbers(&tets)?,
        density: density.as_ref().map(numbers).transpose()?,
        start: sites.as_ref().map(numbers).transpose()?.map_or(random, Start::Sites),
        options,
        rescale_mesh: keywords.get("rescale_mesh")?,
        allow_outside: keywords.get("allow_outside")?,
        neighbors: keywords.get("neighbors")?,
    };

    let (relaxed, table, neighbors) =
        running.interruptible(py, |running, interrupt| job.run(running, interrupt))?;
    warn(py, front::warnings(&relaxed))?;
    let fields = PyDict::new(py);
    fields.set_item(
        "sites",
        helper(py, "like")?.call1((first, Array2::from(relaxed.sites).into_pyarray(py)))?,
    )?;
    fields.set_item("table", into_dict(py, table)?)?;
    fields.set_item("iterations", relaxed.iterations)?;
    fields.set_item("converged", relaxed.converged)?;
    fields.set_item("energy", relaxed.energy)?;
    fields.set_item("neighbors", neighbors.map(|table| into_dict(py, table)).transpose()?)?;
    Ok(fields)
}

impl Job {
    fn run(
        self,
        running: &Running,
        interrupt: &Interrupt,
    ) -> Result<(Relaxation, Columns, Option<Columns>)> {
        if let Some(odd) = self.corners.iter().find(|&&corner| f64::from(corner as u32) != corner) {
            return Err(blamed(
                "mesh",
                anyhow!("a tet has the corner {odd}, which is no vertex's index"),
            ));
        }
        let corners: Vec<u32> = self.corners.iter().map(|&corner| corner as u32).collect();
        let (vertices, tets) = (self.vertices.as_chunks().0.to_vec(), corners.as_chunks().0);
        let solid = front::solid(vertices, tets, self.density.as_deref(), self.rescale_mesh)
            .map_err(blame)?;
        let sites = match self.start {
            Start::Sites(numbers) => numbers.as_chunks().0.to_vec(),
            Start::Random { count, seed } => {
                check_room(front::cost(&solid, count, &self.options).needs.beside_gpu)?;
                solid.sample(count, seed)
            }
        };
        self.options.check_sites(&sites).map_err(blame)?;
        if !self.allow_outside {
            front::check_frame(&sites, &solid, self.rescale_mesh).map_err(blame)?;
        }
        let relaxed =
            running.dispatch(front::cost(&solid, sites.len(), &self.options), |device| {
                Relaxer::new(device)?
                    .run_with_progress(&solid, &sites, &self.options, |_| interrupt.flow())
                    .map_err(blame)
            })?;
        let diagram = || Diagram::new(&solid, &relaxed.sites, self.options.weights.as_deref());
        let diagram =
            (self.neighbors && interrupt.flow().is_continue()).then(diagram).transpose()?;
        let neighbors = diagram.map(|diagram| Columns::of(&Pairs(&diagram.neighbors())));
        let table = Columns::of(&Cells(&relaxed));
        Ok((relaxed, table, neighbors))
    }
}

fn blame(error: Error) -> anyhow::Error {
    match error {
        Error::Sites(_) => blamed("sites", error),
        Error::Weights(_) => blamed("weights", error),
        Error::Density(_) => blamed("density", error),
        Error::Device(_) => error.into(),
        _ => blamed("mesh", error),
    }
}
