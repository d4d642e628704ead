//! Which things are one: points that nearly coincide, triangles that cancel, and groups that links
//! join.

use glam::DVec3;
use rayon::prelude::*;

/// Of length 1, and along no row of a grid.
const ASKEW: DVec3 =
    DVec3::new(0.430_331_482_911_935, 0.577_350_269_189_626, 0.693_888_666_488_711);

/// For each point, the index of one that stands for it and all others within `tolerance`.
pub(crate) fn weld(points: &[DVec3], tolerance: f64) -> Vec<u32> {
    let origin = points.first().copied().unwrap_or_default();
    let keyed = |(index, &point): (usize, &DVec3)| ((point - origin).dot(ASKEW), index as u32);
    let mut order: Vec<(f64, u32)> = points.par_iter().enumerate().map(keyed).collect();
    order.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));

    let (mut kept, mut welded) = (Vec::<(f64, u32)>::new(), vec![0; points.len()]);
    for (key, index) in order {
        let point = points[index as usize];
        let mut near = kept.iter().rev().take_while(|other| key - other.0 <= tolerance);
        let same = near.find(|other| points[other.1 as usize].distance(point) <= tolerance);
        welded[index as usize] = same.map_or(index, |other| other.1);
        if same.is_none() {
            kept.push((key, index));
        }
    }
    welded
}

/// Drops each pair of triangles that have the same corners and face each other, as where two bodies
/// touch, and any that repeats a corner.
pub(crate) fn without_membranes(triangles: Vec<[u32; 3]>) -> Vec<[u32; 3]> {
    let keyed = |[a, b, c]: [u32; 3]| {
        let mut sorted = [a, b, c];
        sorted.sort_unstable();
        // 1 or -1 as they turn, and 0 if two are the same.
        (sorted, b.cmp(&a) as isize * c.cmp(&b) as isize * c.cmp(&a) as isize)
    };
    let mut keys: Vec<_> = triangles.into_par_iter().map(keyed).collect();
    keys.par_sort_unstable();
    let left = keys.chunk_by(|a, b| a.0 == b.0).flat_map(|same| {
        let (net, [a, b, c]) = (same.iter().map(|(_, turn)| turn).sum::<isize>(), same[0].0);
        std::iter::repeat_n(if net > 0 { [a, b, c] } else { [a, c, b] }, net.unsigned_abs())
    });
    left.collect()
}

/// Disjoint sets of indices.
pub(crate) struct Groups(Vec<u32>);

impl Groups {
    pub(crate) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The member that stands for the group.
    pub(crate) fn head(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let above = self.0[self.0[member as usize] as usize];
            (self.0[member as usize], member) = (above, above);
        }
        member
    }

    /// The head of the first stands for both.
    pub(crate) fn join(&mut self, first: u32, second: u32) {
        let (first, second) = (self.head(first), self.head(second));
        self.0[second as usize] = first;
    }

    pub(crate) fn into_heads(mut self) -> Vec<u32> {
        (0..self.0.len() as u32).map(|member| self.head(member)).collect()
    }
}
