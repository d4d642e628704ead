//! A flat region, as the directed segments around it, and the simple polygons that fill it.

use glam::{DVec2, DVec3};

use super::shape::sides;

/// The simple loops of some segments, of which any two that run opposite ways cancel. Their order
/// makes no difference.
pub(super) fn cycles(mut segments: Vec<[u32; 2]>) -> Vec<Vec<u32>> {
    let edge = |&[a, b]: &[u32; 2]| [a.min(b), a.max(b)];
    segments.sort_unstable_by_key(edge);
    let left = segments.chunk_by(|a, b| edge(a) == edge(b)).flat_map(|along| {
        let net: isize = along.iter().map(|[a, b]| b.cmp(a) as isize).sum();
        let [low, high] = edge(&along[0]);
        std::iter::repeat_n(if net > 0 { [low, high] } else { [high, low] }, net.unsigned_abs())
    });
    walk(left.collect(), |_, _| 0.0)
}

/// Where a path has a choice, it takes the segment of the greatest `turn(last, next)`.
fn walk(mut segments: Vec<[u32; 2]>, turn: impl Fn([u32; 2], [u32; 2]) -> f64) -> Vec<Vec<u32>> {
    segments.sort_unstable();
    let (mut loops, mut is_used) = (Vec::new(), vec![false; segments.len()]);
    let leaving = |vertex: u32| {
        let first = segments.partition_point(|segment| segment[0] < vertex);
        first..first + segments[first..].iter().take_while(|segment| segment[0] == vertex).count()
    };
    // By the first segment that leaves it: each vertex's place on the path.
    let (mut path, mut places) = (Vec::new(), vec![None; segments.len() + 1]);
    for start in 0..segments.len() {
        let mut next = Some(start).filter(|&start| !is_used[start]);
        while let Some(segment) = next {
            let last @ [from, to] = segments[segment];
            (is_used[segment], places[leaving(from).start]) = (true, Some(path.len()));
            path.push(from);
            if let Some(place) = places[leaving(to).start].filter(|&it| path.get(it) == Some(&to)) {
                loops.push(path.split_off(place));
            }
            let choices = leaving(to).filter(|&choice| !is_used[choice] && !path.is_empty());
            next = choices
                .max_by(|&a, &b| turn(last, segments[a]).total_cmp(&turn(last, segments[b])));
        }
        path.clear();
    }
    loops.retain(|corners| corners.len() > 2);
    loops
}

/// The plane of some loops.
pub(super) struct Sheet<'a> {
    points: &'a [DVec3],
    origin: DVec3,
    axes: [DVec3; 2],
    /// Nearer things touch.
    tolerance: f64,
}

impl<'a> Sheet<'a> {
    pub(super) fn of(loops: &[Vec<u32>], points: &'a [DVec3], tolerance: f64) -> Self {
        let origin = points[loops[0][0] as usize];
        let cone =
            |[a, b]: [u32; 2]| (points[a as usize] - origin).cross(points[b as usize] - origin);
        let up: DVec3 = loops.iter().flat_map(|corners| sides(corners)).map(cone).sum();
        let up = up.normalize_or(DVec3::Z);
        // Askew, so that a grid's corners do not tie for the leftmost.
        let (first, second) = up.any_orthonormal_pair();
        let right = (0.8 * first + 0.37 * second).normalize();
        Self { points, origin, axes: [right, up.cross(right)], tolerance }
    }

    /// Joins each hole to what lies left and right of it, which leaves polygons with none.
    pub(super) fn without_holes(&self, loops: Vec<Vec<u32>>) -> Vec<Vec<u32>> {
        let area =
            |corners| sides(corners).map(|[a, b]| self.at(a).perp_dot(self.at(b))).sum::<f64>();
        let holes: Vec<_> = loops.iter().filter(|corners| area(corners) < 0.0).collect();
        if holes.is_empty() {
            return loops;
        }
        let mut segments: Vec<_> = loops.iter().flat_map(|corners| sides(corners)).collect();
        for (hole, side) in holes.iter().flat_map(|hole| [(hole, -1.0), (hole, 1.0)]) {
            let along = |vertex: u32| side * self.at(vertex).x;
            let from = hole
                .iter()
                .fold(hole[0], |best, &it| if along(it) > along(best) { it } else { best });
            let end = self.nearest_in_sight(from, &segments, |to| along(to) > along(from));
            let bridge = end.filter(|&to| !segments.contains(&[from, to]));
            segments.extend(bridge.into_iter().flat_map(|to| [[from, to], [to, from]]));
        }
        walk(segments, |[a, b], [_, c]| {
            let (last, next) = (self.at(b) - self.at(a), self.at(c) - self.at(b));
            if c == a { f64::MIN } else { last.perp_dot(next).atan2(last.dot(next)) }
        })
    }

    /// Cuts a simple polygon along diagonals from its reflex corners.
    pub(super) fn convex_parts(&self, polygon: Vec<u32>) -> Vec<Vec<u32>> {
        let (mut left, mut parts) = (vec![polygon], Vec::new());
        while let Some(mut corners) = left.pop() {
            let (count, segments) = (corners.len(), sides(&corners).collect::<Vec<_>>());
            let diagonal = (0..count).find_map(|place| {
                let (before, after) = (segments[(place + count - 1) % count], segments[place]);
                let is_inside =
                    |to| self.left_of(before, to).max(self.left_of(after, to)) > self.tolerance;
                let is_reflex = self.left_of(before, after[1]).max(self.left_of(after, before[0]))
                    < -self.tolerance;
                let to =
                    is_reflex.then(|| self.nearest_in_sight(after[0], &segments, is_inside))??;
                Some((place, to))
            });
            let Some((place, to)) = diagonal else {
                parts.push(corners);
                continue;
            };
            corners.rotate_left(place);
            let end = corners.iter().position(|&corner| corner == to).expect("it is a corner");
            left.push([&corners[end..], &corners[..1]].concat());
            corners.truncate(end + 1);
            left.push(corners);
        }
        parts
    }

    fn at(&self, vertex: u32) -> DVec2 {
        let step = self.points[vertex as usize] - self.origin;
        DVec2::new(step.dot(self.axes[0]), step.dot(self.axes[1]))
    }

    /// How far a vertex is to the left of a segment's line.
    fn left_of(&self, [from, to]: [u32; 2], vertex: u32) -> f64 {
        (self.at(to) - self.at(from)).normalize_or_zero().perp_dot(self.at(vertex) - self.at(from))
    }

    fn nearest_in_sight(
        &self,
        from: u32,
        segments: &[[u32; 2]],
        is_wanted: impl Fn(u32) -> bool,
    ) -> Option<u32> {
        let start = self.at(from);
        let ends =
            segments.iter().map(|segment| segment[0]).filter(|&to| to != from && is_wanted(to));
        let mut ends: Vec<_> = ends.map(|to| (self.at(to).distance_squared(start), to)).collect();
        ends.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        ends.into_iter().map(|(_, to)| to).find(|&to| {
            let (way, length) = (self.at(to) - start).normalize_and_length();
            let seen = |vertex| {
                DVec2::new(way.dot(self.at(vertex) - start), way.perp_dot(self.at(vertex) - start))
            };
            let blocks = |&[a, b]: &[u32; 2]| {
                let ([near, far], is_own) = ([seen(a), seen(b)], |it| it == from || it == to);
                let is_between = |along: f64| 0.0 < along && along < length;
                let crosses = near.y * far.y < 0.0 && !is_own(a) && !is_own(b);
                !is_own(a) && near.y.abs() <= self.tolerance && is_between(near.x)
                    || crosses && is_between(near.x + (far.x - near.x) * near.y / (near.y - far.y))
            };
            !segments.iter().any(blocks)
        })
    }
}
