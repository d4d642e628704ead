//! What the command and the Python package share: the words of the options, their checks, the
//! estimates, the warnings and the tables.

mod boxes;
mod costs;
mod frame;
mod sizes;
mod start;
mod tables;

use gpuvision_interface::{Mistake, Words, counted, is_length, require};
use gpuvision_samples::{Sample, with_samples};

pub use self::boxes::BoxParts;
pub use self::costs::{cost, cost_with_labels};
use self::frame::Point;
pub use self::frame::rescale;
pub use self::sizes::Shares;
pub use self::start::Start;
pub use self::tables::{Cells, Pairs, TRACE_COLUMNS, Trace};
use crate::{DeviceError, Error, MAX_COUNT, Method, Options, Relaxation, Solid, View};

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
