//! Crofton's formula: a surface is as large as it is often crossed by lines of all directions. The
//! lines here are those through neighbouring voxels, as in Lehmann and Legland (2012).

use std::f64::consts::PI;

use bytemuck::{Pod, Zeroable};
use gpuvision_regions::Frame;
use gpuvision_regions::lattice::step;

/// One for each direction toward an earlier voxel. The last four lie in the plane.
pub(crate) const LINES: usize = 13;
const FIRST_IN_PLANE: usize = 9;

/// `Entries` in `kernels/measure/surface.cu`: how often the lines of each direction enter a region.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Entries(pub(crate) [u32; LINES]);

/// The surface that one entry stands for, by direction.
pub(crate) struct Crofton([f64; LINES]);

type Vector = [f64; 3];

impl Crofton {
    pub(crate) fn new(frame: Frame) -> Self {
        let steps: [Vector; LINES] = std::array::from_fn(|line| {
            [0, 1, 2].map(|axis| step(line as u32)[axis] as f64 * frame.spacing[axis])
        });
        let directions = steps.map(unit);
        Self(std::array::from_fn(|line| {
            // A mean shadow is a quarter of a convex surface, and 1 / π of a perimeter.
            let weight = match frame.lattice.depth {
                1 if line < FIRST_IN_PLANE => 0.0,
                1 => nearest_angle(directions[line], &directions[FIRST_IN_PLANE..]),
                _ => 4.0 * nearest_solid_angle(directions[line], &directions) / (2.0 * PI),
            };
            weight * frame.voxel() / dot(steps[line], steps[line]).sqrt()
        }))
    }

    pub(crate) fn surface(&self, entries: [impl Into<i64>; LINES]) -> f64 {
        self.0.iter().zip(entries).map(|(each, count)| each * count.into() as f64).sum()
    }
}

/// The angle of the directions in a plane that are nearer to this one than to any other line.
fn nearest_angle(own: Vector, lines: &[Vector]) -> f64 {
    let turns = lines
        .iter()
        .filter(|&&line| line != own)
        .map(|&line| cross(own, line)[2].atan2(dot(own, line)).rem_euclid(PI));
    let (least, greatest) =
        turns.fold((PI, 0.0_f64), |(least, greatest), turn| (least.min(turn), greatest.max(turn)));
    (least + PI - greatest) / 2.0
}

/// The same in space: the area of its Voronoi cell on the sphere, which is cut from its hemisphere.
fn nearest_solid_angle(own: Vector, lines: &[Vector]) -> f64 {
    let east = unit(cross(own, if own[0].abs() < 0.5 { [1.0, 0.0, 0.0] } else { [0.0, 1.0, 1.0] }));
    let north = cross(own, east);
    // Just inside its rim, where a cut would leave two opposite corners and no arc between them.
    let lifted = |corner: Vector| unit([0, 1, 2].map(|axis| corner[axis] + 1e-5 * own[axis]));
    let mut corners = [east, north, east.map(|it| -it), north.map(|it| -it)].map(lifted).to_vec();
    for other in
        lines.iter().filter(|&&line| line != own).flat_map(|&line| [line, line.map(|it| -it)])
    {
        let lead = |corner: Vector| dot(corner, own) - dot(corner, other);
        let kept = |(a, b): (Vector, Vector)| {
            let between =
                || unit([0, 1, 2].map(|axis| a[axis] * lead(b).abs() + b[axis] * lead(a).abs()));
            [(lead(a) >= 0.0).then_some(a), (lead(a) * lead(b) < 0.0).then(between)]
        };
        corners = edges(&corners).flat_map(kept).flatten().collect();
    }
    // Van Oosterom and Strackee's solid angle of a triangle.
    let triangle =
        |(a, b)| 2.0 * dot(own, cross(a, b)).atan2(1.0 + dot(own, a) + dot(own, b) + dot(a, b));
    edges(&corners).map(triangle).sum()
}

fn edges(corners: &[Vector]) -> impl Iterator<Item = (Vector, Vector)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn unit(a: Vector) -> Vector {
    a.map(|part| part / dot(a, a).sqrt())
}

#[test]
fn the_cells_cover_half_the_sphere_at_any_spacing() {
    for spacing in [[1.0; 3], [1.0, 1.0, 3.0], [0.01, 7.0, 0.4]] {
        let lines: Vec<_> = (0..LINES as u32)
            .map(|line| unit([0, 1, 2].map(|axis| step(line)[axis] as f64 * spacing[axis])))
            .collect();
        let covered: f64 = lines.iter().map(|&line| nearest_solid_angle(line, &lines)).sum();
        assert!((covered - 2.0 * PI).abs() < 1e-9, "{spacing:?}: {covered}");
    }
}
