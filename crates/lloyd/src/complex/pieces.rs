//! An irregular cell's faces as simple polygons, and its separate pieces.

use glam::DVec3;

use super::outline::{Sheet, cycles};
use super::shape::{Across, Shape, sides};
use crate::geometry::{determinant, normal};
use crate::joining::Groups;

impl Shape {
    /// The same without what merged vertices have closed up. With `fill`, a wall's loops then
    /// become polygons. The two cells of a wall do that from the same side, and so get the same.
    pub(super) fn tidied(&self, rank: u32, fill: impl Fn(Vec<Vec<u32>>) -> Vec<Vec<u32>>) -> Self {
        let (loops, mut tidied) = (self.loops().collect::<Vec<_>>(), Self::default());
        for face in loops.chunk_by(|a, b| a.0 == b.0 && a.0.is_shared()) {
            let (across, is_behind) = (face[0].0, face[0].0.0 < rank);
            let segments = face.iter().flat_map(|(_, corners)| sides(corners));
            let loops =
                cycles(segments.map(|[a, b]| if is_behind { [b, a] } else { [a, b] }).collect());
            for mut polygon in if loops.len() > 1 { fill(loops) } else { loops } {
                if is_behind {
                    polygon.reverse();
                }
                tidied.push(across, &polygon);
            }
        }
        tidied
    }

    /// Each piece of the cell that has a volume, with the cavities in it.
    pub(super) fn pieces(&self, rank: u32, points: &[DVec3], tolerance: f64) -> Vec<Self> {
        let filled =
            self.tidied(rank, |loops| Sheet::of(&loops, points, tolerance).without_holes(loops));
        let measured = |shell: Self| (shell.volume(points, tolerance), shell);
        let shells = filled.shells().into_iter().map(measured).filter(|(volume, _)| *volume != 0.0);
        let (mut pieces, cavities): (Vec<_>, Vec<_>) =
            shells.partition(|(volume, _)| *volume > 0.0);
        pieces.sort_by(|a, b| a.0.total_cmp(&b.0));
        let around = |(volume, cavity): &(f64, Self)| {
            let point = points[cavity.corners[0] as usize];
            let holds = |(room, piece): &(f64, Self)| *room > -volume && piece.wraps(point, points);
            if pieces.len() == 1 { Some(0) } else { pieces.iter().position(holds) }
        };
        let places: Vec<_> = cavities.iter().map(around).collect();
        for ((_, cavity), place) in cavities.iter().zip(places) {
            if let Some((_, piece)) = place.map(|place| &mut pieces[place]) {
                cavity.loops().for_each(|(across, corners)| piece.push(across, corners));
            }
        }
        pieces.into_iter().map(|(_, piece)| piece.compact()).collect()
    }

    /// The parts that share no vertex.
    fn shells(self) -> Vec<Self> {
        let vertices = self.vertices();
        let place = |vertex: u32| vertices.partition_point(|&other| other < vertex) as u32;
        let mut groups = Groups::new(vertices.len());
        for [a, b] in self.loops().flat_map(|(_, corners)| sides(corners)) {
            groups.join(place(a), place(b));
        }
        let mut loops: Vec<(u32, Across, &[u32])> = self
            .loops()
            .map(|(across, corners)| (groups.head(place(corners[0])), across, corners))
            .collect();
        loops.sort_by_key(|&(shell, ..)| shell);
        let shell = |loops: &[(u32, Across, &[u32])]| {
            let mut shell = Self::default();
            loops.iter().for_each(|&(_, across, corners)| shell.push(across, corners));
            shell
        };
        loops.chunk_by(|a, b| a.0 == b.0).map(shell).collect()
    }

    /// Each once, in order.
    pub(super) fn vertices(&self) -> Vec<u32> {
        let mut vertices = self.corners.clone();
        vertices.sort_unstable();
        vertices.dedup();
        vertices
    }

    fn triangles(&self, points: &[DVec3], origin: DVec3) -> impl Iterator<Item = [DVec3; 3]> {
        self.loops().flat_map(move |(_, corners)| {
            let at = move |corner: u32| points[corner as usize] - origin;
            corners[1..].windows(2).map(move |edge| [at(corners[0]), at(edge[0]), at(edge[1])])
        })
    }

    /// Negative for a cavity, and 0 for a film that is thinner than the tolerance.
    fn volume(&self, points: &[DVec3], tolerance: f64) -> f64 {
        let (mut volume, mut area) = (0.0, 0.0);
        for [a, b, c] in self.triangles(points, points[self.corners[0] as usize]) {
            volume += determinant([DVec3::ZERO, a, b, c]) / 6.0;
            area += normal([a, b, c]).length() / 2.0;
        }
        if volume.abs() > area * tolerance.min(1e-6 * area.sqrt()) { volume } else { 0.0 }
    }

    /// By the solid angle of its faces, after Van Oosterom and Strackee (1983).
    fn wraps(&self, point: DVec3, points: &[DVec3]) -> bool {
        let half_angle = |corners: [DVec3; 3]| {
            let [a, b, c] = corners.map(DVec3::normalize_or_zero);
            a.cross(b).dot(c).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        };
        self.triangles(points, point).map(half_angle).sum::<f64>() > std::f64::consts::PI
    }
}
