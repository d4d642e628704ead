//! Maps from voxels to the world.

/// The rows of a map from voxel indices `(x, y, z, 1)` to world coordinates.
pub(crate) type Affine = [[f64; 4]; 3];

/// How far one step along a voxel axis goes.
pub(crate) fn column_length(affine: &Affine, axis: usize) -> f64 {
    affine.iter().map(|row| row[axis] * row[axis]).sum::<f64>().sqrt()
}

pub(crate) fn flip_rows(mut affine: Affine, count: usize) -> Affine {
    // Subtraction, unlike negation, makes no -0.
    affine[..count].as_flattened_mut().iter_mut().for_each(|value| *value = 0.0 - *value);
    affine
}
