//! What the search takes for an edge, an outline and a rival. The numbers that kernels need too are
//! in `kernels/hough/constants.cuh`. Lengths are in the pixels of a level.

include!(concat!(env!("OUT_DIR"), "/constants.rs"));

// Noise and chance

/// How many finds chance may give a level.
pub(crate) const MAX_FALSE_ALARMS: f64 = 0.01;

/// In a crowd, an edge may be this many times as faint as the strong ones; with no noise at all, a
/// step that is so many times as faint is taken for rounding.
pub(crate) const CROWD_CONTRAST: f32 = 4.0;
pub(crate) const NOISELESS_CONTRAST: f32 = 64.0;

/// A picture with no noise was drawn, and its edges may be staircases of whole pixels. Their
/// normals stray this many times as far as a smooth edge's.
pub(crate) const STAIRCASE_LEEWAY: f32 = 1.5;

// Levels

/// A faint blob is round below this radius on the first level that was shrunk, and below
/// [`PROVEN_RADIUS`] on the others.
pub(crate) const LEAST_COARSE_RADIUS: f32 = 4.5;

/// What shows only once a picture is shrunk to so few pixels is its shading, as from a lens.
pub(crate) const SHADING_SIDE: u32 = 40;

/// The share of the radius within which circles blur into one on the level that votes for them.
pub(crate) const BLURRED: f32 = 0.25;

// Rivals

/// Two outlines lie on one edge within this many of the coarser one's pixels.
pub(crate) const SAME_EDGE: f32 = 1.2;

/// The sides of a ring are this many of the coarser one's pixels apart at most.
pub(crate) const WIDEST_STROKE: f32 = 5.0;

/// A side with so much less strength than the other, half its slope, is the halo of sharpening.
pub(crate) const HALO_STRENGTH: f32 = 16.0;

/// Loose outlines that share this much of their area are one thing, as the sides of a thick wall are.
pub(crate) const SAME_THING: f32 = 0.4;

// Ellipses

/// Neighbours whose normals differ by more than 60° lie on different edges.
pub(crate) const LEAST_COSINE: f32 = 0.5;

/// An arc that turns less is as good as straight: its normals' errors could add up to that.
pub(crate) const STRAIGHT_SWEEP: f32 = 2.0 * TURN_TOLERANCE;

/// Arcs that turn less in all, in radians, say too little of their ellipse.
pub(crate) const LEAST_SWEEP: f32 = 1.0;

/// An arc looks for a partner within this many of its own lengths, and tries so many.
pub(crate) const PARTNER_REACH: f32 = 4.0;
pub(crate) const PARTNER_TRIES: usize = 4;

/// Axes as 1 to 4, and what blur and the fit's error add.
pub(crate) const SLENDEREST: f32 = 0.64;

/// The two sides of anything thinner are those of a line.
pub(crate) const LEAST_HALF_AXIS: f32 = 1.5;

/// From this radius on, a level tells a whole ellipse from a polygon by itself.
pub(crate) const PROVEN_ELLIPSE_RADIUS: f32 = 12.0;
