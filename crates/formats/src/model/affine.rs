//! Maps from voxels to the world.

use std::array;

/// The rows of a map from voxel indices `(x, y, z, 1)` to world coordinates.
pub(crate) type Affine = [[f64; 4]; 3];

/// How far ITK lets the directions in a NIfTI file be from right angles.
const MAX_SHEAR: f64 = 1e-4;

/// What rounding to single precision leaves of no turn at all.
const MAX_TURN: f64 = 1e-6;

/// Steps along the world's own axes.
pub(crate) fn diagonal(steps: [f64; 3], origin: [f64; 3]) -> Affine {
    array::from_fn(|row| {
        let mut values = [0.0, 0.0, 0.0, origin[row]];
        values[row] = steps[row];
        values
    })
}

/// How far one step along each voxel axis goes.
pub(crate) fn step_lengths(affine: &Affine) -> [f64; 3] {
    array::from_fn(|axis| affine.iter().map(|row| row[axis] * row[axis]).sum::<f64>().sqrt())
}

/// The same origin and directions with other steps, of which a negative one goes backwards.
pub(crate) fn with_steps(mut affine: Affine, steps: [f64; 3]) -> Affine {
    for (axis, length) in step_lengths(&affine).into_iter().enumerate() {
        let stretch = steps[axis] / if length.is_normal() { length } else { 1.0 };
        affine.iter_mut().for_each(|row| row[axis] *= stretch);
    }
    affine
}

/// The map of a part whose first voxel has these indices.
pub(crate) fn from_corner(affine: Affine, corner: [usize; 3]) -> Affine {
    let [x, y, z] = corner.map(|index| index as f64);
    affine.map(|[a, b, c, origin]| [a, b, c, origin + (a * x + b * y + c * z)])
}

/// Whether each voxel axis runs along the world's of the same name, and the same way.
pub(crate) fn is_upright(affine: Affine) -> bool {
    let directions = with_steps(affine, [1.0; 3]);
    let is_plain = |row: usize, axis: usize| {
        (directions[row][axis] - f64::from(row == axis)).abs() <= MAX_TURN
    };
    (0..3).all(|row| (0..3).all(|axis| is_plain(row, axis)))
}

/// The map in another unit.
pub(crate) fn scaled(affine: Affine, factor: f64) -> Affine {
    affine.map(|row| row.map(|value| value * factor))
}

/// Reverses the first `count` axes of the world: two of them turn LPS into RAS, and back.
pub(crate) fn flip_rows(mut affine: Affine, count: usize) -> Affine {
    // Subtraction, unlike negation, makes no -0.
    affine[..count].as_flattened_mut().iter_mut().for_each(|value| *value = 0.0 - *value);
    affine
}

/// Whether the voxel axes are not at right angles, as after a CT gantry's tilt.
pub(crate) fn is_sheared(affine: Affine) -> bool {
    let directions = with_steps(affine, [1.0; 3]);
    [(0, 1), (0, 2), (1, 2)]
        .into_iter()
        .any(|(a, b)| directions.iter().map(|row| row[a] * row[b]).sum::<f64>().abs() > MAX_SHEAR)
}

/// Whether two maps agree to a twentieth of the smallest step.
pub(crate) fn are_alike(a: Affine, b: Affine) -> bool {
    let tolerance = 0.05 * step_lengths(&b).into_iter().fold(f64::MAX, f64::min);
    a.as_flattened().iter().zip(b.as_flattened()).all(|(a, b)| (a - b).abs() <= tolerance)
}
