//! The list of walls, from what each cell sees of its own.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::DVec3;
use rayon::prelude::*;

use crate::Solid;
use crate::enclosure::Image;
use crate::survey::{Census, Wall};

/// The sites whose walls one task lists.
const CHUNK: usize = 1024;

/// Two sites whose cells share a wall inside the solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbors {
    /// Their indices, the lower first. In a periodic box they may be the same.
    pub sites: [u32; 2],
    /// The wall's area.
    pub area: f64,
    /// The wall is with the second site's position plus so many of a periodic box's vectors.
    pub shift: [i32; 3],
}

impl Neighbors {
    fn name(&self) -> ([u32; 2], [i32; 3]) {
        (self.sites, self.shift)
    }
}

/// A wall, with the cell that sees it.
#[derive(Clone, Copy)]
struct View {
    site: u32,
    wall: Wall,
}

impl View {
    /// Whether it is the one of a wall's two views that is listed.
    fn leads(&self) -> bool {
        (self.site, self.wall.image.opposite()) < (self.wall.neighbor, self.wall.image)
    }

    fn mirrored(&self) -> Self {
        let wall = Wall { neighbor: self.site, image: self.wall.image.opposite(), ..self.wall };
        Self { site: self.wall.neighbor, wall }
    }

    /// A hash of what is across it.
    fn mark(&self) -> u64 {
        let across: u64 = bytemuck::cast([self.wall.neighbor, bytemuck::cast(self.wall.image)]);
        let mixed = (!across).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

/// Each wall once, in the order of its sites. One that only one of its cells has still counts: a
/// cell cannot tell two sites apart that are within rounding of each other.
pub(crate) fn list(
    solid: &Solid,
    sites: &[DVec3],
    censuses: &[Census],
    walls: &[Wall],
) -> Vec<Neighbors> {
    let has_cell: Vec<bool> = censuses.par_iter().map(|it| it.surface_area > 0.0).collect();
    let views_from = |site: u32| {
        let own = censuses[site as usize].walls(walls).iter();
        own.filter(|wall| has_cell[wall.neighbor as usize]).map(move |&wall| View { site, wall })
    };
    let in_chunk =
        |chunk: usize| (chunk * CHUNK) as u32..sites.len().min((chunk + 1) * CHUNK) as u32;

    // To look each wall up in its other cell is slow. Where the marks cancel, there is no need.
    let marks: Vec<AtomicU64> = sites.iter().map(|_| 0.into()).collect();
    let count_leads = |site: u32| {
        let (mut count, mut own) = (0, 0);
        for view in views_from(site) {
            if view.leads() {
                (count, own) = (count + 1, own ^ view.mark());
            } else {
                marks[view.wall.neighbor as usize].fetch_xor(view.mirrored().mark(), Relaxed);
            }
        }
        marks[site as usize].fetch_xor(own, Relaxed);
        count
    };
    let chunks = (0..sites.len().div_ceil(CHUNK)).into_par_iter();
    let counts: Vec<usize> = chunks.map(|chunk| in_chunk(chunk).map(count_leads).sum()).collect();
    let is_in_doubt: Vec<bool> = marks.into_iter().map(|mark| mark.into_inner() != 0).collect();
    let is_seen = |View { site, wall }: View| {
        let is_same = |it: View| (it.wall.neighbor, it.wall.image) == (wall.neighbor, wall.image);
        !is_in_doubt[site as usize] || views_from(site).any(is_same)
    };

    let shift = shifts(solid, sites);
    let pair = |View { site, wall }: View| {
        let sites = [site, wall.neighbor];
        Neighbors { sites, area: wall.size, shift: shift(sites, wall.image) }
    };
    let blank = Neighbors { sites: [0; 2], area: 0.0, shift: [0; 3] };
    let mut pairs: Vec<_> = rayon::iter::repeat_n(blank, counts.iter().sum()).collect();
    let mut rest = pairs.as_mut_slice();
    let places: Vec<_> = counts.iter().filter_map(|&count| rest.split_off_mut(..count)).collect();
    let fill = |(chunk, places): (usize, &mut [Neighbors])| {
        let (mut next, mut one_sided) = (0, Vec::new());
        for site in in_chunk(chunk) {
            let first = next;
            for view in views_from(site) {
                if view.leads() {
                    (places[next], next) = (pair(view), next + 1);
                } else if !is_seen(view.mirrored()) {
                    one_sided.push(pair(view.mirrored()));
                }
            }
            places[first..next].sort_unstable_by_key(Neighbors::name);
        }
        one_sided
    };
    let one_sided: Vec<_> = places.into_par_iter().enumerate().flat_map_iter(fill).collect();
    merge(&mut pairs, one_sided);
    // Rounding can part a wall that nearly lies in another.
    pairs.dedup_by(|next, kept| {
        let is_same = next.name() == kept.name();
        if is_same {
            kept.area += next.area;
        }
        is_same
    });
    pairs
}

/// Puts a few more into a sorted list.
fn merge(sorted: &mut Vec<Neighbors>, mut few: Vec<Neighbors>) {
    few.sort_by_key(Neighbors::name);
    let mut end = sorted.len();
    sorted.reserve_exact(few.len());
    sorted.extend(&few);
    while let Some(last) = few.pop() {
        let place = sorted[..end].partition_point(|pair| pair.name() <= last.name());
        sorted.copy_within(place..end, place + few.len() + 1);
        (sorted[place + few.len()], end) = (last, place);
    }
}

/// The shift in the box's own vectors between two sites as they were given, from the image of the
/// second that the first meets once both are wrapped.
fn shifts(solid: &Solid, sites: &[DVec3]) -> impl Fn([u32; 2], Image) -> [i32; 3] + Sync {
    let enclosure = &solid.enclosure;
    let periodic = solid.periodic().map(|lattice| {
        let periods: Vec<DVec3> = sites.par_iter().map(|&site| enclosure.periods(site)).collect();
        let in_vectors = |steps| (lattice.edges().inverse() * enclosure.offset(steps)).round();
        (periods, DVec3::AXES.map(in_vectors))
    });
    move |[site, neighbor], image| {
        periodic.as_ref().map_or([0; 3], |(periods, [a, b, c])| {
            let steps = image.steps() + periods[site as usize] - periods[neighbor as usize];
            (a * steps.x + b * steps.y + c * steps.z).as_ivec3().into()
        })
    }
}
