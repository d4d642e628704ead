//! NRRD's axes and their place in the world.

use std::array;

use super::grid::Grid;
use super::header::Header;
use crate::error::{Result, invalid};
use crate::model::affine::{self, Affine};
use crate::model::{Axis, Geometry, Placement, Space, unit};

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

pub(super) fn read_geometry(header: &Header, axes: &[Axis], sizes: &[usize]) -> Result<Geometry> {
    let positions = [Axis::X, Axis::Y, Axis::Z].map(|it| axes.iter().position(|&axis| axis == it));
    let directions = header.vectors("space directions", axes.len())?;
    let origin = header.vectors("space origin", 1)?.and_then(|all| all[0]);
    let mut space =
        Space { name: header.text("space").map(without_time), to_world: Affine::default() };

    let mut units = [0, 1, 2].map(|index| header.quoted("space units", index));
    let (mut is_placed, mut itk_misreads_spacing, mut has_step) = (true, false, true);
    if let Some(directions) = directions {
        let [x, y, z] = positions.map(|position| directions[position?]);
        let (x, y) = (x.unwrap_or([1.0, 0.0, 0.0]), y.unwrap_or([0.0, 1.0, 0.0]));
        let (z, origin) = (z.unwrap_or_else(|| unit_normal(x, y)), origin.unwrap_or_default());
        space.to_world = array::from_fn(|row| [x[row], y[row], z[row], origin[row]]);
    } else {
        let grid = Grid::read(header, positions, sizes)?;
        units = array::from_fn(|axis| header.quoted("units", positions[axis]?).or(units[axis]));
        let signs = space.default_directions();
        let steps = grid.steps.map(|step| step.unwrap_or(1.0));
        let origin = origin.or(grid.origin);
        space.to_world = affine::diagonal(
            array::from_fn(|axis| steps[axis] * signs[axis]),
            origin.unwrap_or_default(),
        );
        is_placed = origin.is_some() || steps.iter().any(|&step| step < 0.0);
        (itk_misreads_spacing, has_step) = (grid.has_implied_step, grid.steps[2].is_some());
    }
    for (row, own_unit) in space.to_world.iter_mut().zip(units) {
        let factor = unit::conversion(own_unit, units[0])?;
        *row = row.map(|value| value * factor);
        itk_misreads_spacing |= factor != 1.0;
    }

    let mut spacing = affine::step_lengths(&space.to_world);
    if !has_step {
        spacing[2] = f64::NAN;
    }
    Ok(Geometry {
        placement: Placement::Nrrd(is_placed.then_some(space)),
        itk_misreads_spacing,
        ..Geometry::new(spacing, units[0], positions[2].is_none())
    })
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
    let (mut spacing, mut unit) = (geometry.spacing, geometry.unit.as_deref());
    let space = match &geometry.placement {
        Placement::None => None,
        Placement::Nrrd(space) => space.clone(),
        Placement::Upright(map) => Some(Space { name: None, to_world: *map }),
        Placement::Nifti(forms) => {
            // ITK converts a NIfTI's lengths to millimetres, and takes a NRRD's as they are.
            let factor = unit.and_then(|unit| unit::factor(unit, "mm")).unwrap_or(1.0);
            (spacing, unit) = (spacing.map(|step| step * factor), unit.and(Some("mm")));
            forms.to_world_in_itk(geometry.spacing).map(|ras| Space {
                name: Some(LPS.into()),
                to_world: affine::flip_rows(affine::scaled(ras, factor), 2),
            })
        }
    };
    let units = |field, rank: usize| match unit.map(str::escape_default) {
        Some(unit) => format!("{field}:{}\n", format!(" \"{unit}\"").repeat(rank)),
        None => String::new(),
    };
    let Some(Space { name, to_world }) = space else {
        let spacings: Vec<_> = spacing[..rank].iter().map(f64::to_string).collect();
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

/// What a NRRD file cannot say of this geometry.
pub(crate) fn caveat(geometry: &Geometry) -> Option<String> {
    let [stated, in_itk] = geometry.in_ras()?;
    (!affine::are_alike(stated, in_itk)).then(|| {
        "the input's sform, qform and pixdim disagree, and NRRD holds one place: it has the one \
         that ITK takes; .nii.gz keeps them all"
            .into()
    })
}
