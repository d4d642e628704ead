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

/// The least radius that a level is shrunk for. Below it, any faint blob is round there; on levels
/// that were shrunk twice, and for ellipses, that holds below [`PROVEN_RADIUS`].
pub(crate) const LEAST_COARSE_RADIUS: f32 = 4.5;

/// What shows only once a picture is shrunk to so few pixels is its shading, as from a lens.
pub(crate) const SHADING_SIDE: u32 = 40;

/// The share of the radius within which circles blur into one on the level that votes for them.
pub(crate) const BLURRED: f32 = 0.25;

// What must be seen

/// The share of an outline that is enough, if nothing speaks against it.
pub(crate) const LEAST_SEEN: f32 = 1.0 / 3.0;

/// What an ellipse needs more for its roughness, and for each run that it is broken into.
pub(crate) const SEEN_A_ROUGHNESS: f32 = 1.5;
pub(crate) const SEEN_A_RUN: f32 = 0.02;

/// The independent gradients that fix five unknowns, if two of those are small and if they are not.
pub(crate) const CIRCLE_GRADIENTS: f32 = 7.0;
pub(crate) const ELLIPSE_GRADIENTS: f32 = 12.0;

/// The rays of a run along one chain: the fewest that can show a bend, and half a loose outline's
/// radius.
pub(crate) const EXACT_RAYS: u32 = 3;
pub(crate) const LOOSE_RAYS: u32 = 5;

// Rivals

/// Two outlines lie on one edge within this many of the coarser one's pixels.
pub(crate) const SAME_EDGE: f32 = 1.2;

/// The sides of a ring are this many of the coarser one's pixels apart at most.
pub(crate) const WIDEST_STROKE: f32 = 5.0;

/// A side with so much less strength than the other, half its slope, is the halo of sharpening.
pub(crate) const HALO_STRENGTH: f32 = 16.0;

/// Loose outlines that share this much of their area are one thing, as the sides of a thick wall
/// are.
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

/// A fit seldom changes a proposal's radius by more than this factor.
pub(crate) const GROWTH: f32 = 1.6;

/// The gradient filter's half width. It is how far from a thin stroke's middle the gradient is
/// steepest, and no edge bends much more sharply.
pub(crate) const FLANK: f32 = 2.0;
pub(crate) const MAX_CURVATURE: f32 = 0.8 / FLANK;

/// The pull toward a circle that outweighs the noise of an arc's points, in square pixels.
pub(crate) const NOISE_STIFFNESS: f32 = 0.1;

/// That on a loose outline, for the square of its edges' stray over its radius: one over the
/// variance of things' elongation.
pub(crate) const PULL: f32 = 12.0;

/// The share of the tolerance by which a loose outline's edges stray, until that is measured.
pub(crate) const USUAL_STRAY: f32 = 0.4;

/// The sine of the angle by which they may turn from it at any tolerance.
pub(crate) const LOOSEST_TURN: f32 = 0.85;

/// Axes as 1 to 4, and what blur and the fit's error add.
pub(crate) const SLENDEREST: f32 = 0.64;

/// The two sides of anything thinner are those of a line.
pub(crate) const LEAST_HALF_AXIS: f32 = 1.5;

/// From this radius on, a level tells a whole ellipse from a polygon by itself.
pub(crate) const PROVEN_ELLIPSE_RADIUS: f32 = 12.0;
