//! Which faces of a mesh's tets lie on its surface.

use rayon::prelude::*;

use crate::geometry::FACES;
use crate::{Error, require};

const NONE: usize = usize::MAX;

/// For each tet, whose corners are sorted, a bit for each face that no other tet shares.
///
/// A flat tet on the surface is peeled off: the faces under it become the surface, since it has no
/// volume to carry them.
pub(super) fn surface_faces(tets: &[[u32; 4]], is_flat: &[bool]) -> Result<Vec<u32>, Error> {
    // Face `f` of tet `t` is number `4 t + f`.
    let corners_of = |face: usize| FACES[face % 4].map(|corner| tets[face / 4][corner]);
    let mut faces: Vec<([u32; 3], usize)> =
        (0..4 * tets.len()).into_par_iter().map(|face| (corners_of(face), face)).collect();
    faces.par_sort_unstable();
    let mut across = vec![NONE; faces.len()];
    for shared in faces.chunk_by(|a, b| a.0 == b.0) {
        let solid_tets = shared.iter().filter(|&&(_, face)| !is_flat[face / 4]).count();
        require(solid_tets <= 2, || {
            format!("{solid_tets} tets share the face {:?}; is a tet listed twice?", shared[0].0)
        })?;
        for &[(_, a), (_, b)] in shared.as_chunks().0 {
            (across[a], across[b]) = (b, a);
        }
    }

    let mut exposed: Vec<usize> =
        (0..across.len()).filter(|&face| across[face] == NONE && is_flat[face / 4]).collect();
    while let Some(face) = exposed.pop() {
        for own in (0..4).map(|side| face / 4 * 4 + side) {
            let other = std::mem::replace(&mut across[own], NONE);
            if other != NONE {
                across[other] = NONE;
                exposed.extend(is_flat[other / 4].then_some(other));
            }
        }
    }
    Ok(across
        .chunks(4)
        .map(|faces| (0..4).map(|side| u32::from(faces[side] == NONE) << side).sum())
        .collect())
}
