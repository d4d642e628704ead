//! A solid from its surface, which must be closed and face one way.

use bytemuck::cast_slice;
use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::sample::{pick, running_sums};
use super::{Body, Solid, check_indices, sum_in_chunks};
use crate::geometry::{Bounds, MAX_COORDINATE, Triangle, determinant, normal};
use crate::joining::{Groups, weld, without_membranes};
use crate::{Error, require};

/// Vertices within this share of the surface's size are one.
const WELDED: f64 = 1e-10;

/// A solid that is on average thinner than this share of its size has no volume to speak of.
const FLATNESS: f64 = 1e-7;

/// Each shell is probed at this many places by area, this share of the size before and behind it.
/// Bodies that touch may overlap by less, as single precision leaves them.
const PROBES: u32 = 32;
const PROBE_DEPTH: f64 = 1e-6;

impl Solid {
    /// The solid that a closed surface bounds, of density 1. A triangle is three indices of
    /// vertices, from 0. There may be several bodies, and cavities, and all may face inward.
    pub fn from_surface(vertices: &[[f64; 3]], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        check_indices(vertices, triangles, "triangle")?;
        let vertices: &[DVec3] = cast_slice(vertices);
        let bounds = Bounds::around(triangles.iter().flatten().map(|&it| vertices[it as usize]));
        let welded = weld(vertices, WELDED * bounds.size());
        let triangles = triangles.par_iter().map(|corners| corners.map(|it| welded[it as usize]));
        let triangles = without_membranes(triangles.collect());
        let shells = shells(vertices, &triangles)?;

        let mut triangles: Vec<Triangle> =
            triangles.par_iter().map(|corners| corners.map(|it| vertices[it as usize])).collect();
        let cone = |&[a, b, c]: &Triangle| determinant([bounds.centre(), a, b, c]) / 6.0;
        let (volume, area) = (sum_in_chunks(&triangles, cone), sum_in_chunks(&triangles, area_of));
        let has_volume = 2.0 * volume.abs() > FLATNESS * area * bounds.size();
        require(has_volume && bounds.size() >= 1.0 / MAX_COORDINATE, || {
            "the surface holds no volume, or half of it faces inward".to_owned()
        })?;
        if volume < 0.0 {
            triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        let solid = Self::assemble(Body::Surface, bounds, volume.abs(), &triangles);
        solid.check_sides(&triangles, &shells).map(|()| solid)
    }

    /// Refuses a shell beside which space counts as negative, or twice.
    fn check_sides(&self, triangles: &[Triangle], shells: &[u32]) -> Result<(), Error> {
        let mut order: Vec<usize> = (0..triangles.len()).collect();
        order.par_sort_by_key(|&triangle| shells[triangle]);
        let shells: Vec<(&[usize], Vec<f64>)> = order
            .chunk_by(|&a, &b| shells[a] == shells[b])
            .map(|shell| (shell, running_sums(shell.iter().map(|&it| area_of(&triangles[it])))))
            .collect();
        let largest = shells.iter().map(|(_, areas)| areas[areas.len() - 1]).fold(0.0, f64::max);
        let probe = |(number, &triangle): (usize, &usize)| {
            let [a, b, c] = triangles[triangle];
            // Steps of these two fill a square evenly, which is then folded.
            let steps = (DVec2::new(0.754_877_666, 0.569_840_291) * (number + 1) as f64).fract();
            let steps = if steps.element_sum() > 1.0 { 1.0 - steps } else { steps };
            let place = a + steps.x * (b - a) + steps.y * (c - a);
            let depth = normal([a, b, c]).normalize_or_zero() * (PROBE_DEPTH * self.bounds.size());
            let is_wrong = |point| !(0..=1).contains(&self.surface.winding(point));
            (is_wrong(place + depth) || is_wrong(place - depth)).then_some(place)
        };
        let fault = shells.par_iter().find_map_first(|(shell, areas_up_to)| {
            let shares = (0..PROBES).map(|probe| (f64::from(probe) + 0.5) / f64::from(PROBES));
            // A pin that is sunk in a body has little area there, but faces of its own.
            let each = if areas_up_to[shell.len() - 1] < largest { *shell } else { &[] };
            shares
                .map(|share| &shell[pick(areas_up_to, share)])
                .chain(each)
                .enumerate()
                .find_map(probe)
        });
        fault.map_or(Ok(()), |place| {
            Err(Error::Invalid(format!(
                "the shell at {} is turned against the rest or overlaps another, so that its space \
                 would count as negative or twice",
                place.as_vec3()
            )))
        })
    }
}

fn area_of(&triangle: &Triangle) -> f64 {
    normal(triangle).length() / 2.0
}

/// A number for each triangle that those of one shell share, if the surface is closed.
fn shells(vertices: &[DVec3], triangles: &[[u32; 3]]) -> Result<Vec<u32>, Error> {
    let side = |side: usize| {
        let [from, to] = [side, side + 1].map(|corner| triangles[side / 3][corner % 3]);
        (u64::from(from.min(to)) << 32 | u64::from(from.max(to)), (side / 3) as u32, from < to)
    };
    let mut sides: Vec<_> = (0..3 * triangles.len()).into_par_iter().map(side).collect();
    sides.par_sort_unstable_by_key(|&(edge, ..)| edge);

    let (mut shells, mut bad) = (Groups::new(triangles.len()), Vec::new());
    for along in sides.chunk_by(|a, b| a.0 == b.0) {
        if 2 * along.iter().filter(|&&(.., rises)| rises).count() != along.len() {
            bad.push(along[0].0);
        } else if let [(_, first, _), (_, second, _)] = *along {
            shells.join(first, second);
        }
    }
    let Some(edge) = bad.first() else { return Ok(shells.into_heads()) };
    let [from, to] = [edge >> 32, edge & u64::from(u32::MAX)].map(|end| vertices[end as usize]);
    Err(Error::Invalid(format!(
        "the surface is open or has turned faces: along {} of its edges the faces do not run as \
         often each way. One is from {} to {}",
        bad.len(),
        from.as_vec3(),
        to.as_vec3()
    )))
}
