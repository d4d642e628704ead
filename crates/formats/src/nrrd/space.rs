//! NRRD's axes and their place in the world.

use std::array;

use super::header::Header;
use crate::error::{Result, invalid};
use crate::model::affine::{column_length, flip_rows};
use crate::model::{Axis, Geometry, Placement, Space};

const LPS: &str = "left-posterior-superior";

/// What each axis runs over, fastest first, and whether the channels are a colour's components.
pub(super) fn read_axes(header: &Header, rank: usize) -> Result<(Vec<Axis>, bool)> {
    let kinds = header.items("kinds", rank, |kind| Some(kind.to_lowercase()))?;
    let directions = header.vectors("space directions", rank)?;
    let mut spatial = [Axis::X, Axis::Y, Axis::Z].into_iter();
    let mut axes = Vec::new();
    for index in 0..rank {
        let has_direction = directions.as_ref().is_none_or(|all| all[index].is_some());
        let axis = match kinds.as_ref().map_or("none", |all| &all[index]) {
            "domain" | "space" | "none" | "???" if has_direction => {
                spatial.next().unwrap_or(Axis::Frame)
            }
            "time" => Axis::Frame,
            "domain" | "list" | "none" | "???" if index == rank - 1 => Axis::Frame,
            _ => Axis::Channel,
        };
        if axes.contains(&axis) {
            return Err(invalid!("it has more axes than x, y, z, a frame and a channel"));
        }
        axes.push(axis);
    }
    let is_colour = |kind: &String| matches!(kind.as_str(), "rgb-color" | "rgba-color");
    Ok((axes, kinds.is_some_and(|all| all.iter().any(is_colour))))
}

pub(super) fn read_geometry(header: &Header, axes: &[Axis]) -> Result<Geometry> {
    let positions = [Axis::X, Axis::Y, Axis::Z].map(|it| axes.iter().position(|&axis| axis == it));
    let flat = positions[2].is_none();
    let unit = |field, index: usize| {
        let unit = header.text(field)?.split('"').nth(2 * index + 1)?;
        (!unit.is_empty()).then(|| unit.to_owned())
    };
    let Some(directions) = header.vectors("space directions", axes.len())? else {
        let spacings: Option<Vec<f64>> = header.numbers("spacings", axes.len())?;
        let spacing =
            positions.map(|at| spacings.as_ref().zip(at).map_or(1.0, |(all, at)| all[at]));
        return Ok(Geometry::new(spacing, unit("units", positions[0].unwrap_or(0)), flat));
    };

    let [x, y, z] = positions.map(|position| directions[position?]);
    let (x, y) = (x.unwrap_or([1.0, 0.0, 0.0]), y.unwrap_or([0.0, 1.0, 0.0]));
    let origin = header.vectors("space origin", 1)?.and_then(|all| all[0]).unwrap_or_default();
    let z = z.unwrap_or_else(|| unit_normal(x, y));
    let to_world = array::from_fn(|row| [x[row], y[row], z[row], origin[row]]);
    let spacing = array::from_fn(|axis| column_length(&to_world, axis));
    let name = header.text("space").map(without_time);
    let placement = Placement::Nrrd(Space { name, to_world });
    Ok(Geometry { placement, ..Geometry::new(spacing, unit("space units", 0), flat) })
}

/// The 3D frame of the same name, since one frame is read.
fn without_time(space: &str) -> String {
    match space.to_ascii_uppercase().as_str() {
        "RAST" | "LAST" | "LPST" => space[..3].to_owned(),
        _ => space.trim_end_matches("-time").to_owned(),
    }
}

fn unit_normal(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    let cross = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]);
    let length = cross[0].hypot(cross[1]).hypot(cross[2]);
    if length > 0.0 { cross.map(|component| component / length) } else { [0.0, 0.0, 1.0] }
}

/// The header lines for a geometry, and the number of axes that they describe.
///
/// A picture placed in a 3D frame gets a third axis, without which ITK does not read it.
pub(super) fn geometry_fields(geometry: &Geometry, rank: usize) -> (String, usize) {
    let space = match &geometry.placement {
        Placement::Nrrd(space) => Some(space.clone()),
        _ => (geometry.to_world())
            .map(|ras| Space { name: Some(LPS.into()), to_world: flip_rows(ras, 2) }),
    };
    let units = |field, rank: usize| match &geometry.unit {
        Some(unit) => format!("{field}:{}\n", format!(" \"{unit}\"").repeat(rank)),
        None => String::new(),
    };
    let Some(Space { name, to_world }) = space else {
        let spacings: Vec<_> = geometry.spacing[..rank].iter().map(f64::to_string).collect();
        return (format!("spacings: {}\n{}", spacings.join(" "), units("units", rank)), rank);
    };
    let leaves_plane = [0, 1, 3].iter().any(|&column| to_world[2][column] != 0.0);
    let rank = if name.is_some() || leaves_plane { 3 } else { rank };
    let column = |column: usize| {
        let components: Vec<_> =
            to_world[..rank].iter().map(|row| row[column].to_string()).collect();
        format!("({})", components.join(","))
    };
    let frame = name.map_or(format!("space dimension: {rank}"), |name| format!("space: {name}"));
    let directions = (0..rank).map(column).collect::<Vec<_>>().join(" ");
    let (origin, units) = (column(3), units("space units", rank));
    (format!("{frame}\nspace directions: {directions}\nspace origin: {origin}\n{units}"), rank)
}
