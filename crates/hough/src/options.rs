//! Which circles to return.

use gpuvision_interface::{Mistake, require};

use crate::{Polarity, Rect};

/// What to look for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// Circles, and ellipses so slight that they pass for one.
    #[default]
    Circle,
    /// Ellipses with axes down to 1 to 4, and circles.
    Ellipse,
}

/// Which of the circles around one centre to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Concentric {
    /// Every one.
    #[default]
    All,
    /// The one with the highest score.
    Best,
    /// The largest.
    Outer,
    /// The smallest.
    Inner,
}

/// Which circles to return. Lengths are in pixels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// What to look for.
    pub shape: Shape,
    /// The share of its radius by which an outline may stray from that shape, up to 0.5. With 0,
    /// the default, it strays no more than that of an exact thing does in a photograph.
    pub tolerance: f64,
    /// The least radius: 3 by default, which is also about the least that can be found.
    pub min_radius: f64,
    /// The greatest radius; by default half the longer side.
    pub max_radius: Option<f64>,
    /// Keep circles of this polarity only.
    pub polarity: Option<Polarity>,
    /// The least [`Circle::score`](crate::Circle::score).
    pub min_score: f64,
    /// The least [`Circle::coverage`](crate::Circle::coverage). By default it depends on the size
    /// and quality of the arcs. Under a quarter is never found.
    pub min_coverage: Option<f64>,
    /// Keep only the best of circles whose centres are nearer than this.
    pub min_distance: f64,
    /// Which of the circles around one centre to keep.
    pub concentric: Concentric,
    /// Drop whatever lies inside another that the options above keep.
    pub outermost: bool,
    /// Keep only this many of the best.
    pub max_circles: Option<usize>,
    /// Search this rectangle only. Coordinates stay those of the whole picture.
    pub roi: Option<Rect>,
    /// The least slope of an edge, in sample values a pixel. By default the noise sets it.
    pub edge_threshold: Option<f64>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            shape: Shape::Circle,
            tolerance: 0.0,
            min_radius: 3.0,
            max_radius: None,
            polarity: None,
            min_score: 0.0,
            min_coverage: None,
            min_distance: 0.0,
            concentric: Concentric::All,
            outermost: false,
            max_circles: None,
            roi: None,
            edge_threshold: None,
        }
    }
}

impl Options {
    /// Whether it asks for exact circles, which votes propose.
    pub(crate) fn takes_votes(&self) -> bool {
        self.shape == Shape::Circle && self.tolerance == 0.0
    }

    /// Refuses what is wrong whatever the picture.
    pub(crate) fn check(&self) -> Result<(), Mistake> {
        let is_share = |share| (0.0..=1.0).contains(&share);
        require((0.0..=0.5).contains(&self.tolerance), "`tolerance` must be from 0 to 0.5")?;
        require(self.min_radius >= 0.0, "`min_radius` must be 0 or more")?;
        let (least, most) = (self.min_radius, self.max_radius.unwrap_or(f64::INFINITY));
        require(most >= least, &format!("`max_radius={most}` is under `min_radius={least}`"))?;
        require(is_share(self.min_score), "`min_score` must be from 0 to 1")?;
        require(self.min_coverage.is_none_or(is_share), "`min_coverage` must be from 0 to 1")?;
        require(self.min_distance >= 0.0, "`min_distance` must be 0 or more")?;
        require(
            self.edge_threshold.is_none_or(|slope| slope > 0.0),
            "`edge_threshold` must be over 0",
        )
    }
}
