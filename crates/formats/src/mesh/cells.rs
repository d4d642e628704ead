//! What the reader of every format gives.

/// Tetrahedra that share vertices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Finite coordinates.
    pub vertices: Vec<[f64; 3]>,
    /// Indices into `vertices`, in either orientation.
    pub tets: Vec<[u32; 4]>,
}

/// Why a solid cell of another shape is refused.
pub(super) fn not_a_tet(shape: &str) -> String {
    format!("a {shape} is not a tetrahedron")
}
