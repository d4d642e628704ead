//! A known lane as the shape of the road.
//!
//! However a flat road bends, the distance between two of its lines is linear in the row. So a
//! straight fit to that distance carries a lane across gaps that a fit to its own centres misses.

use super::centre::centre_line;
use super::chain::Chain;
use super::fit::{Line, Section};
use super::scale::Scale;

pub(super) struct Guide {
    /// `[x, y]` in every row from the top down.
    pub(super) path: Vec<[f64; 2]>,
    reach: usize,
}

impl Guide {
    pub(super) fn along(chain: &Chain, scale: Scale) -> Self {
        Self { path: centre_line(chain, scale), reach: scale.smoothing() }
    }

    /// Its tangent in row `y`, if it gets there.
    pub(super) fn tangent(&self, y: u32) -> Option<Line> {
        let at = y.checked_sub(self.path[0][1] as u32)? as usize;
        let &[x, y] = self.path.get(at)?;
        let above = self.path[at.saturating_sub(self.reach)];
        let below = self.path[(at + self.reach).min(self.path.len() - 1)];
        Some(Line { x, y, slope: (below[0] - above[0]) / (below[1] - above[1]) })
    }

    /// A section with its place counted from the guide.
    pub(super) fn beside(&self, section: &Section) -> Option<Section> {
        Some(Section { x: section.x - self.tangent(section.y)?.x, ..*section })
    }
}
