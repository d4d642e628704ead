//! What `auto` chooses.

/// What [`Options::auto`](crate::Options::auto) chose, or was given. Lengths are in the unit of the
/// spacing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choices {
    /// Whether the objects are darker than their ground.
    pub dark: bool,
    /// Their typical radius.
    pub radius: f64,
    /// The smoothing.
    pub sigma: f64,
    /// How far around each voxel the ground was sought, unless a threshold was given.
    pub background: Option<f64>,
    /// How far from the ground the faintest object begins, unless a threshold was given or the
    /// volume is blank.
    pub threshold: Option<f64>,
    /// The depth of the minima, unless the sources were given in another way.
    pub depth: Option<f64>,
    /// The least size.
    pub min_voxels: u32,
}
