//! A tree of boxes over items in the order of a Hilbert curve. It has no pointers: the children of
//! node `n` are `FAN n` and the next ones on the level below, a warp's lane each on the GPU.

use std::ops::{ControlFlow, Range};

use glam::DVec3;
use rayon::prelude::*;

use crate::geometry::Bounds;
use crate::hilbert::Curve;

pub(crate) const FAN: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct Tree<T> {
    pub(crate) items: Vec<T>,
    /// From the leaves up to the first level with at most `FAN` boxes.
    pub(crate) levels: Vec<Vec<Bounds>>,
}

/// The number of boxes on each level of a tree over this many items.
pub(crate) fn level_sizes(items: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(items.div_ceil(FAN)), |&boxes| {
        (boxes > FAN).then(|| boxes.div_ceil(FAN))
    })
}

fn children(node: usize, on_level: usize) -> Range<usize> {
    node * FAN..on_level.min((node + 1) * FAN)
}

/// What a search for near things wants.
pub(crate) trait Search {
    /// Boxes at this squared distance or more are not opened. It may shrink during the search.
    fn reach(&self) -> f64;

    /// A second, dearer test of a node within reach.
    fn wants(&self, _level: usize, _node: usize) -> bool {
        true
    }

    fn visit_leaf(&mut self, leaf: usize) -> ControlFlow<()>;
}

/// Up to `FAN` indices, to be taken by rising distance.
#[inline(always)]
pub(crate) fn nearest_first(
    distances: impl Iterator<Item = f64>,
    wanted: Range<f64>,
) -> impl Iterator<Item = (f64, usize)> {
    const INDEX: u64 = FAN as u64 - 1;

    // The index replaces the lowest bits, which leaves a lower bound of the distance.
    let (mut keys, mut count) = ([0; FAN], 0);
    for (index, distance) in distances.enumerate() {
        keys[count] = distance.to_bits() & !INDEX | index as u64;
        count += usize::from((wanted.start <= distance) & (distance < wanted.end));
    }
    keys[..count].sort_unstable();
    (0..count).map(move |rank| (f64::from_bits(keys[rank] & !INDEX), (keys[rank] & INDEX) as usize))
}

impl<T: Copy + Send + Sync> Tree<T> {
    /// A tree over `count` items.
    pub(crate) fn new(
        curve: Curve,
        count: usize,
        item: impl Fn(usize) -> T + Sync,
        bounds: impl Fn(&T) -> Bounds + Sync,
    ) -> Self {
        let order = curve.order(count, |index| bounds(&item(index)).centre());
        let items: Vec<T> = order.into_par_iter().map(|index| item(index as usize)).collect();
        let leaves = items
            .par_chunks(FAN)
            .map(|leaf| leaf.iter().map(&bounds).fold(Bounds::EMPTY, Bounds::union));
        let mut levels: Vec<Vec<Bounds>> = vec![leaves.collect()];
        for level in 1..level_sizes(count).count() {
            levels.push(
                levels[level - 1]
                    .chunks(FAN)
                    .map(|boxes| boxes.iter().copied().fold(Bounds::EMPTY, Bounds::union))
                    .collect(),
            );
        }
        Self { items, levels }
    }

    pub(crate) fn leaf(&self, leaf: usize) -> &[T] {
        &self.items[children(leaf, self.items.len())]
    }

    /// Visits, in order, each leaf whose box and whose ancestors' boxes pass the test.
    pub(crate) fn for_each_leaf(
        &self,
        test: impl Fn(&Bounds) -> bool,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.descend(self.levels.len() - 1, 0, &test, &mut visit)
    }

    fn descend(
        &self,
        level: usize,
        node: usize,
        test: &impl Fn(&Bounds) -> bool,
        visit: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let boxes = &self.levels[level];
        children(node, boxes.len()).filter(|&child| test(&boxes[child])).try_for_each(|child| {
            match level {
                0 => visit(child),
                _ => self.descend(level - 1, child, test, visit),
            }
        })
    }

    /// Visits the leaves within the search's reach of a point, the nearer children of each node
    /// first.
    pub(crate) fn search_around(&self, point: DVec3, search: &mut impl Search) -> ControlFlow<()> {
        self.descend_nearest_first(self.levels.len() - 1, 0, point, search)
    }

    fn descend_nearest_first(
        &self,
        level: usize,
        node: usize,
        point: DVec3,
        search: &mut impl Search,
    ) -> ControlFlow<()> {
        let boxes = &self.levels[level][children(node, self.levels[level].len())];
        for (distance, index) in nearest_first(
            boxes.iter().map(|bounds| bounds.distance_squared(point)),
            0.0..search.reach(),
        ) {
            if distance < search.reach() && search.wants(level, node * FAN + index) {
                match level {
                    0 => search.visit_leaf(node * FAN + index)?,
                    _ => {
                        self.descend_nearest_first(level - 1, node * FAN + index, point, search)?
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }
}
