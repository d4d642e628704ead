//! Random diagrams against the definition: each tet, halved by every bisector in turn into more
//! tets.

use gpuvision_lloyd::Solid;
use gpuvision_synthetic::solids::{self, Mesh};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Point, assert_close, relax};

/// A point, and the density there.
type Corner = [f64; 4];

/// The tets that fill the part of one where `height` is at most 0.
fn below(tet: [Corner; 4], height: &impl Fn(&Corner) -> f64) -> Vec<[Corner; 4]> {
    let (inside, outside): (Vec<Corner>, Vec<Corner>) =
        tet.iter().partition(|corner| height(corner) <= 0.0);
    let cut = |a: Corner, b: Corner| {
        std::array::from_fn(|i| a[i] + (b[i] - a[i]) * height(&a) / (height(&a) - height(&b)))
    };
    let prism = |[a, b, c]: [Corner; 3], [d, e, f]: [Corner; 3]| {
        vec![[a, b, c, d], [b, c, d, e], [c, d, e, f]]
    };
    match (&inside[..], &outside[..]) {
        (_, []) => vec![tet],
        (&[a], &[b, c, d]) => vec![[a, cut(a, b), cut(a, c), cut(a, d)]],
        (&[a, b], &[c, d]) => prism([a, cut(a, c), cut(a, d)], [b, cut(b, c), cut(b, d)]),
        (&[a, b, c], &[d]) => prism([a, b, c], [cut(a, d), cut(b, d), cut(c, d)]),
        _ => Vec::new(),
    }
}

fn squared_distance(a: &[f64], b: &Point) -> f64 {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum()
}

/// By a five-point rule that is exact for cubics.
fn integral(tets: &[[Corner; 4]], of: impl Fn(Corner) -> f64) -> f64 {
    let over_tet = |tet: &[Corner; 4]| {
        let [u, v, w] =
            [1, 2, 3].map(|corner| [0, 1, 2].map(|axis| tet[corner][axis] - tet[0][axis]));
        let volume = (0..3)
            .map(|i| u[i] * (v[(i + 1) % 3] * w[(i + 2) % 3] - v[(i + 2) % 3] * w[(i + 1) % 3]))
            .sum::<f64>()
            .abs()
            / 6.0;
        let sum: Corner = std::array::from_fn(|i| tet.iter().map(|corner| corner[i]).sum());
        let near_corners: f64 = tet
            .iter()
            .map(|corner| of(std::array::from_fn(|i| sum[i] / 6.0 + corner[i] / 3.0)))
            .sum();
        volume * (0.45 * near_corners - 0.8 * of(sum.map(|sum| sum / 4.0)))
    };
    tets.iter().map(over_tet).sum()
}

fn assert_cells_are_as_defined(
    (vertices, tets): Mesh,
    sites: &[Point],
    weights: &[f64],
    is_uniform: bool,
) {
    let density: Vec<f64> = vertices
        .iter()
        .map(|[x, y, z]| if is_uniform { 1.0 } else { 0.1 + x * x + y * z })
        .collect();
    let solid = if is_uniform {
        Solid::new(&vertices, &tets)
    } else {
        Solid::with_density(&vertices, &tets, &density)
    };
    let found = relax(&solid.unwrap(), sites, |o| o.weights = Some(weights.to_vec()));

    let corner = |index: u32| {
        std::array::from_fn(|i| {
            if i < 3 { vertices[index as usize][i] } else { density[index as usize] }
        })
    };
    let power =
        |site: usize, corner: &Corner| squared_distance(corner, &sites[site]) - weights[site];
    for (site, cell) in found.cells.iter().enumerate() {
        let mut others: Vec<usize> = (0..sites.len()).filter(|&other| other != site).collect();
        others.sort_by(|&a, &b| {
            squared_distance(&sites[a], &sites[site])
                .total_cmp(&squared_distance(&sites[b], &sites[site]))
        });
        let pieces = others.into_iter().fold(
            tets.iter().map(|tet| tet.map(corner)).collect(),
            |pieces: Vec<_>, other| {
                pieces
                    .into_iter()
                    .flat_map(|tet| {
                        below(tet, &|corner| power(site, corner) - power(other, corner))
                    })
                    .collect()
            },
        );
        let moment =
            [0, 1, 2].map(|axis| cell.centroid.map_or(0.0, |centroid| centroid[axis] * cell.mass));
        let energy = integral(&pieces, |at| at[3] * squared_distance(&at, &sites[site]));
        assert_close(
            [cell.volume, cell.mass, cell.energy],
            [integral(&pieces, |_| 1.0), integral(&pieces, |at| at[3]), energy],
            1e-13,
        );
        assert_close(moment, [0, 1, 2].map(|axis| integral(&pieces, |at| at[3] * at[axis])), 1e-13);
    }
}

#[test]
fn interior_cells_and_a_tree_of_sites_are_as_defined() {
    assert_cells_are_as_defined(solids::cube(1), &solids::uniform(300, 1), &[0.0; 300], true);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn cells_in_a_bent_bar_are_as_defined(
        count in 1..70_usize,
        seed: u64,
        heaviest in prop::sample::select(&[0.0, 0.05]),
        is_uniform: bool,
    ) {
        let weights: Vec<f64> =
            solids::uniform(count, !seed).iter().map(|random| heaviest * random[0]).collect();
        assert_cells_are_as_defined(
            solids::bent_bar(2),
            &solids::uniform(count, seed),
            &weights,
            is_uniform,
        );
    }
}
