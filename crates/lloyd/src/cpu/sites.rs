//! The sites, in a tree.

use glam::DVec3;

use super::polyhedron::Name;
use crate::Solid;
use crate::enclosure::{Enclosure, Image};
use crate::geometry::Bounds;
use crate::hilbert::Curve;
use crate::steps::Weights;
use crate::tree::{FAN, Tree};

#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub(crate) position: DVec3,
    pub(crate) weight: f64,
    /// Its place in the input.
    pub(crate) index: u32,
}

/// The sites along the curve, wrapped. A site's place there is its rank, which names its walls.
pub(crate) struct Sites {
    pub(crate) tree: Tree<Site>,
    pub(crate) heaviest: f64,
    /// The greatest weight under each node of the tree.
    pub(crate) heaviest_in: Vec<Vec<f64>>,
    pub(crate) enclosure: Enclosure,
}

impl Sites {
    pub(crate) fn new(solid: &Solid, positions: &[DVec3], weights: &Weights<Vec<f64>>) -> Self {
        let site = |index: usize| Site {
            position: solid.enclosure.wrapped(positions[index]),
            weight: weights.values[index],
            index: index as u32,
        };
        Self::of(solid, positions.len(), site)
    }

    /// Without those whose indices `keeps` refuses.
    pub(crate) fn only(&self, solid: &Solid, keeps: impl Fn(usize) -> bool) -> Self {
        let kept: Vec<Site> =
            self.tree.items.iter().copied().filter(|it| keeps(it.index as usize)).collect();
        Self::of(solid, kept.len(), |place| kept[place])
    }

    fn of(solid: &Solid, count: usize, site: impl Fn(usize) -> Site + Sync) -> Self {
        let bounds = |site: &Site| Bounds::around([site.position]);
        let tree = Tree::new(Curve::around(&solid.bounds), count, site, bounds);
        let greatest = |weights: &[f64]| {
            weights
                .chunks(FAN)
                .map(|node| node.iter().copied().fold(f64::MIN, f64::max))
                .collect::<Vec<_>>()
        };
        let in_leaves = greatest(&tree.items.iter().map(|site| site.weight).collect::<Vec<_>>());
        let heaviest = in_leaves.iter().copied().fold(f64::MIN, f64::max);
        let heaviest_in = std::iter::successors(Some(in_leaves), |level| Some(greatest(level)))
            .take(tree.levels.len())
            .collect();
        Self { tree, heaviest_in, heaviest, enclosure: solid.enclosure }
    }

    #[inline]
    pub(crate) fn named(&self, name: Name) -> &Site {
        &self.tree.items[name.rank as usize]
    }

    #[inline(always)]
    pub(crate) fn shifted(&self, point: DVec3, image: Image) -> DVec3 {
        if image == Image::ITSELF { point } else { point + self.enclosure.offset(image.steps()) }
    }

    /// The step from a site to another's image. The step back is exactly its opposite.
    #[inline(always)]
    pub(crate) fn arm(&self, site: &Site, other: Name) -> DVec3 {
        let arm = self.shifted(self.named(other).position - site.position, other.image);
        if arm.length_squared() > self.enclosure.coincident.powi(2) { arm } else { DVec3::ZERO }
    }
}
