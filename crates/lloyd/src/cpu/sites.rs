//! The sites, in a tree.

use std::ops::ControlFlow;

use glam::DVec3;

use super::polyhedron::Name;
use crate::Solid;
use crate::enclosure::{Enclosure, Image};
use crate::geometry::Bounds;
use crate::hilbert::Curve;
use crate::steps::Weights;
use crate::tree::{FAN, Search, Tree};

#[derive(Clone, Copy)]
pub(super) struct Site {
    pub(super) position: DVec3,
    pub(super) weight: f64,
    /// Its place in the input.
    pub(super) index: u32,
}

/// The sites along the curve, wrapped. A site's place there is its rank, which names its walls.
pub(crate) struct Sites {
    pub(super) tree: Tree<Site>,
    pub(super) heaviest: f64,
    /// The greatest weight under each node of the tree.
    pub(super) heaviest_in: Vec<Vec<f64>>,
    pub(super) enclosure: Enclosure,
}

impl Sites {
    pub(crate) fn new(solid: &Solid, positions: &[DVec3], weights: &Weights<Vec<f64>>) -> Self {
        let site = |index: usize| Site {
            position: solid.enclosure.wrapped(positions[index]),
            weight: weights.values[index],
            index: index as u32,
        };
        let tree = Tree::new(Curve::around(&solid.bounds), positions.len(), site, |site| {
            Bounds::around([site.position])
        });
        let greatest = |weights: &[f64]| {
            weights
                .chunks(FAN)
                .map(|node| node.iter().copied().fold(f64::MIN, f64::max))
                .collect::<Vec<_>>()
        };
        let in_leaves = greatest(&tree.items.iter().map(|site| site.weight).collect::<Vec<_>>());
        let heaviest_in = std::iter::successors(Some(in_leaves), |level| Some(greatest(level)))
            .take(tree.levels.len())
            .collect();
        Self { tree, heaviest_in, heaviest: weights.heaviest, enclosure: solid.enclosure }
    }

    #[inline]
    pub(super) fn named(&self, name: Name) -> &Site {
        &self.tree.items[name.rank as usize]
    }

    #[inline]
    pub(super) fn shifted(&self, point: DVec3, image: Image) -> DVec3 {
        if image == Image::ITSELF { point } else { point + self.enclosure.offset(image.steps()) }
    }

    /// The step from a site to another's image. The step back is exactly its opposite.
    #[inline]
    pub(super) fn arm(&self, site: &Site, other: Name) -> DVec3 {
        self.shifted(self.named(other).position - site.position, other.image)
    }

    /// The input's index of the site whose cell holds a point.
    pub(crate) fn nearest(&self, point: DVec3) -> u32 {
        let point = self.enclosure.wrapped(point);
        let mut nearest = Nearest { sites: self, point, best: (f64::INFINITY, 0) };
        let _ = self.tree.search_around(point, &mut nearest);
        for image in self.enclosure.images_within(point, nearest.reach().sqrt()).skip(1) {
            nearest.point = self.shifted(point, image.opposite());
            let _ = self.tree.search_around(nearest.point, &mut nearest);
        }
        nearest.best.1
    }
}

struct Nearest<'a> {
    sites: &'a Sites,
    point: DVec3,
    /// The least power distance so far, and its site's index.
    best: (f64, u32),
}

impl Search for Nearest<'_> {
    fn reach(&self) -> f64 {
        self.best.0 + self.sites.heaviest
    }

    fn wants(&self, level: usize, node: usize) -> bool {
        self.sites.tree.levels[level][node].distance_squared(self.point)
            - self.sites.heaviest_in[level][node]
            <= self.best.0
    }

    fn visit_leaf(&mut self, leaf: usize) -> ControlFlow<()> {
        let offers = self
            .sites
            .tree
            .leaf(leaf)
            .iter()
            .map(|site| (site.position.distance_squared(self.point) - site.weight, site.index));
        self.best = offers.fold(self.best, |best, offer| if offer < best { offer } else { best });
        ControlFlow::Continue(())
    }
}
