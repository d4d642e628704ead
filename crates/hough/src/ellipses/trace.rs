//! Looks across an outline for the edges that follow it.

use multiversion::multiversion;

use super::ellipse::Ellipse;
use super::hit::Hit;
use super::plane::length;
use super::sheet::Sheet;
use crate::constants::{MAX_TURN, RAYS};
use crate::outline::ray_direction;

/// What is met at [`RAYS`] phases of an outline. A set of rays is a word with a bit for each.
pub(super) struct Trace {
    /// Each with its chain.
    pub(super) hits: [Option<(Hit, u32)>; RAYS as usize],
    /// The rays that lie inside the frame.
    pub(super) framed: u64,
}

impl Trace {
    pub(super) fn met(&self) -> impl Iterator<Item = (u32, &Hit)> {
        (0..).zip(&self.hits).filter_map(|(ray, hit)| Some((ray, &hit.as_ref()?.0)))
    }

    pub(super) fn rays_where(&self, holds: impl Fn(&Hit) -> bool) -> u64 {
        self.met().map(|(ray, hit)| u64::from(holds(hit)) << ray).sum()
    }
}

/// The share of the rays that are in a set.
pub(super) fn share(rays: u64) -> f32 {
    rays.count_ones() as f32 / RAYS as f32
}

pub(super) fn members(rays: u64) -> impl Iterator<Item = u32> {
    (0..RAYS).filter(move |ray| rays >> ray & 1 == 1)
}

/// Which edges a trace takes.
#[derive(Clone, Copy)]
pub(super) struct Search {
    pub(super) is_dark: bool,
    /// Whether one of the other polarity will do, where there is none of this.
    pub(super) takes_either: bool,
    pub(super) max_miss: f32,
    pub(super) max_turn: f32,
}

impl Search {
    /// For an outline's own edges, and those `slack` pixels further off.
    pub(super) fn new(sheet: &Sheet, ellipse: &Ellipse, is_dark: bool, slack: f32) -> Self {
        Self {
            is_dark,
            takes_either: !sheet.is_loose(),
            max_miss: sheet.max_miss(ellipse) + slack,
            max_turn: sheet.max_turn().max(MAX_TURN),
        }
    }
}

/// The nearest edge at each of `rays` rays, at most [`RAYS`] of them from `first` on.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn trace(
    sheet: &Sheet,
    ellipse: &Ellipse,
    search: Search,
    first: u32,
    rays: u32,
) -> Trace {
    let mut trace = Trace { hits: [None; RAYS as usize], framed: 0 };
    for ray in 0..rays.min(RAYS) {
        let phase = ray_direction(first + ray, rays);
        let ([x, y], [across, down]) = (ellipse.point(phase), ellipse.outwards(phase));
        if !sheet.edges.size.frames([x, y]) {
            continue;
        }
        trace.framed |= 1 << ray;
        let (best, mut least) = (&mut trace.hits[ray as usize], f32::MAX);
        // A slanted walk could slip between the pixels of a thin edge, so it keeps to the nearer
        // axis.
        let slant = length([across, down]) / across.abs().max(down.abs());
        let (pixel, reach) =
            ([(x + 0.5) as i32, (y + 0.5) as i32], (search.max_miss * slant + 1.5) as i32);
        sheet.edges.across(
            pixel,
            reach,
            across.abs() >= down.abs(),
            #[inline(always)]
            |number: u32| {
                let Some(chain) = sheet.chains.owner(number) else { return };
                let hit = Hit::new(ellipse, sheet.point(number));
                let (miss, has_polarity) = (hit.foot.miss.abs(), hit.is_dark == search.is_dark);
                let cost = if has_polarity { miss } else { miss + search.max_miss };
                if (miss < search.max_miss)
                    & (hit.turn.abs() < search.max_turn)
                    & (cost < least)
                    & (has_polarity | search.takes_either)
                {
                    (*best, least) = (Some((hit, chain)), cost);
                }
            },
        );
    }
    trace
}
