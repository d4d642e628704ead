//! Tet meshes, and sites in the unit cube.

use std::collections::{BTreeMap, HashMap};

use ndarray::indices;
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::seeded;

type Point = [f64; 3];

/// Vertices, and four of their indices for each tet.
pub type Mesh = (Vec<Point>, Vec<[u32; 4]>);

/// The little cubes of the unit cube, `side` to an edge, whose centres `keeps` takes; six tets
/// each, of which half are inverted.
pub fn cubes(side: usize, keeps: impl Fn(Point) -> bool) -> Mesh {
    const AXIS_ORDERS: [[usize; 3]; 6] =
        [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

    let (mut vertices, mut numbers, mut tets) = (Vec::new(), HashMap::new(), Vec::new());
    let mut number = |corner: [usize; 3]| {
        *numbers.entry(corner).or_insert_with(|| {
            vertices.push(corner.map(|index| index as f64 / side as f64));
            vertices.len() as u32 - 1
        })
    };
    let cubes = indices([side; 3]).into_iter().map(<[usize; 3]>::from);
    for cube in cubes.filter(|cube| keeps(cube.map(|index| (index as f64 + 0.5) / side as f64))) {
        for order in AXIS_ORDERS {
            tets.push([0, 1, 2, 3].map(|steps| {
                number(
                    [0, 1, 2].map(|axis| cube[axis] + usize::from(order[..steps].contains(&axis))),
                )
            }));
        }
    }
    (vertices, tets)
}

/// The unit cube in `6 side³` tets.
pub fn cube(side: usize) -> Mesh {
    cubes(side, |_| true)
}

/// Three quarters of a ring with an L-shaped section: curved and far from convex. `side` is even.
pub fn bent_bar(side: usize) -> Mesh {
    let (vertices, tets) =
        cubes(4 * side, |[_, y, z]| y < 0.25 && z < 0.25 || y < 0.5 && z < 0.125);
    let bent = vertices.iter().map(|[x, y, z]| {
        let (sin, cos) = (1.5 * std::f64::consts::PI * x).sin_cos();
        [0.5 + (0.25 + 0.5 * y) * cos, 0.5 + (0.25 + 0.5 * y) * sin, *z]
    });
    (bent.collect(), tets)
}

/// Vertices, and three of their indices for each triangle.
pub type Surface = (Vec<Point>, Vec<[u32; 3]>);

/// The faces that only one tet has, turned outward.
pub fn skin((vertices, tets): Mesh) -> Surface {
    let mut faces = BTreeMap::new();
    for [a, b, c, d] in tets {
        let [u, v, w] = [b, c, d]
            .map(|end| [0, 1, 2].map(|it| vertices[end as usize][it] - vertices[a as usize][it]));
        let minor =
            |it: usize| u[(it + 1) % 3] * v[(it + 2) % 3] - u[(it + 2) % 3] * v[(it + 1) % 3];
        let [a, b] =
            if (0..3).map(|it| minor(it) * w[it]).sum::<f64>() > 0.0 { [a, b] } else { [b, a] };
        for face in [[a, c, b], [a, b, d], [b, c, d], [a, d, c]] {
            let mut name = face;
            name.sort_unstable();
            if faces.remove(&name).is_none() {
                faces.insert(name, face);
            }
        }
    }
    (vertices, faces.into_values().collect())
}

/// A ring with a wavy tube in the unit cube, in `4 rounds²` triangles.
pub fn wavy_ring(rounds: u32) -> Surface {
    let steps = || (0..2 * rounds).flat_map(|along| (0..rounds).map(move |around| (along, around)));
    let vertex = |(along, around): (u32, u32)| {
        let [turn, twist] =
            [along, 2 * around].map(|it| std::f64::consts::PI * f64::from(it) / f64::from(rounds));
        let tube = 0.15 + 0.02 * (7.0 * turn + 3.0 * twist).sin();
        let radius = 0.32 + tube * twist.cos();
        [0.5 + radius * turn.cos(), 0.5 + radius * turn.sin(), 0.5 + tube * twist.sin()]
    };
    let quad = |(along, around): (u32, u32)| {
        let at =
            |on: u32, round: u32| (along + on) % (2 * rounds) * rounds + (around + round) % rounds;
        [[at(0, 0), at(1, 0), at(1, 1)], [at(0, 0), at(1, 1), at(0, 1)]]
    };
    (steps().map(vertex).collect(), steps().flat_map(quad).collect())
}

/// Independent, uniform points.
pub fn uniform(count: usize, seed: u64) -> Vec<Point> {
    let mut random = seeded(seed);
    (0..count).map(|_| random.random()).collect()
}

/// The centres of `side³` equal cubes.
pub fn grid(side: usize) -> Vec<Point> {
    indices([side; 3])
        .into_iter()
        .map(|cube| <[usize; 3]>::from(cube).map(|index| (index as f64 + 0.5) / side as f64))
        .collect()
}

/// Points in Gaussian clusters of this spread.
pub fn clusters(count: usize, clusters: usize, spread: f64, seed: u64) -> Vec<Point> {
    let (centres, mut random) = (uniform(clusters, !seed), seeded(seed));
    (0..count)
        .map(|index| {
            centres[index % clusters]
                .map(|at| 0.1 + 0.8 * at + spread * random.sample::<f64, _>(StandardNormal))
        })
        .collect()
}

/// The cube's centre, then points on a sphere around it, each of which gives its cell a face.
pub fn centre_and_shell(count: usize, seed: u64) -> Vec<Point> {
    let mut random = seeded(seed);
    let shell = (0..count).map(|_| {
        let direction: Point = std::array::from_fn(|_| random.sample(StandardNormal));
        direction.map(|along| {
            0.5 + 0.4 * along / direction.iter().map(|along| along * along).sum::<f64>().sqrt()
        })
    });
    [[0.5; 3]].into_iter().chain(shell).collect()
}

/// The points turned about the origin so that no axis stays one.
pub fn turned(points: &[Point]) -> Vec<Point> {
    let turn = |a: f64, b: f64, angle: f64| {
        (a * angle.cos() - b * angle.sin(), a * angle.sin() + b * angle.cos())
    };
    let turned = points.iter().map(|&[x, y, z]| {
        let (x, y) = turn(x, y, 0.7);
        let (y, z) = turn(y, z, 1.1);
        [x, y, z]
    });
    turned.collect()
}
