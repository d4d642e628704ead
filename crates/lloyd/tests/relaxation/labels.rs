//! The cells as voxels, against a search of every site.

use glam::{DMat3, DVec3};
use gpuvision_lloyd::{Device, Relaxer, Solid};
use gpuvision_synthetic::solids;
use ndarray::Array3;

use crate::{Point, SLIVER, TILTED, UNIT, boxed, nested, shell, solid};

fn labels(
    device: Device,
    solid: &Solid,
    sites: &[Point],
    weights: &[f64],
    voxel: f64,
) -> (Array3<u32>, DVec3) {
    let labels = Relaxer::new(device).unwrap().label(solid, sites, Some(weights), voxel).unwrap();
    (labels.values.download().unwrap(), labels.first_centre.into())
}

fn weights(count: usize) -> Vec<f64> {
    solids::uniform(count, 2).iter().map(|random| 0.03 * random[0]).collect()
}

#[track_caller]
fn assert_nearest(
    solid: &Solid,
    count: usize,
    voxel: f64,
    shifts: &[DVec3],
    holds: impl Fn(DVec3) -> bool,
) {
    let (sites, weights) = (solid.sample(count, 1), weights(count));
    let (labels, first) = labels(Device::Cpu, solid, &sites, &weights, voxel);
    assert_eq!(first, DVec3::from(solid.bounds()[0]) + voxel / 2.0);
    for ((z, y, x), &label) in labels.indexed_iter() {
        let centre = first + DVec3::new(x as f64, y as f64, z as f64) * voxel;
        let power = |site: usize| {
            let distances =
                shifts.iter().map(|shift| (centre + shift).distance_squared(sites[site].into()));
            distances.fold(f64::MAX, f64::min) - weights[site]
        };
        let nearest =
            || (0..count).map(|site| (power(site), site)).min_by(|a, b| a.0.total_cmp(&b.0));
        assert_eq!(label, if holds(centre) { nearest().unwrap().1 as u32 + 1 } else { 0 });
    }
}

#[test]
fn a_voxel_in_a_mesh_or_a_surface_has_its_nearest_site() {
    // The rows of 21 voxels run through the triangles' edges.
    let holds =
        |centre: DVec3| matches!((7.0 * (centre - 0.5)).abs().max_element().round() as u32, 1 | 3);
    for solid in [solid(nested()), shell(nested())] {
        assert_nearest(&solid, 200, 1.0 / 21.0, &[DVec3::ZERO], holds);
    }
}

#[test]
fn a_voxel_in_a_periodic_box_has_its_nearest_image() {
    for (vectors, count, reach) in [(TILTED, 40, 1), (SLIVER, 3, 8)] {
        let edges = DMat3::from_cols_array_2d(&vectors);
        let steps = ndarray::indices([2 * reach + 1; 3]).into_iter();
        let shifts: Vec<_> = steps
            .map(|(a, b, c)| edges * (DVec3::new(a as f64, b as f64, c as f64) - reach as f64))
            .collect();
        let holds = |centre: DVec3| (edges.inverse() * centre - 0.5).abs().max_element() < 0.5;
        assert_nearest(&boxed(vectors, "xyz"), count, 0.0913, &shifts, holds);
    }
}

#[test]
fn a_cube_is_filled_alike_in_each_form_even_by_voxels_that_end_on_its_sides() {
    for solid in [boxed(UNIT, ""), solid(solids::cube(2)), shell(solids::cube(2))] {
        assert_eq!(
            labels(Device::Cpu, &solid, &[[0.5; 3]], &[0.0], 0.08).0,
            Array3::ones((12, 12, 12))
        );
    }
}

#[test]
fn of_sites_that_tie_the_first_has_the_voxel() {
    let sites = [[0.75, 0.5, 0.5], [0.25, 0.5, 0.5], [0.25, 0.5, 0.5]];
    let (labels, _) = labels(Device::Cpu, &boxed(UNIT, ""), &sites, &[0.0; 3], 1.0);
    assert_eq!(labels, ndarray::array![[[1]]]);
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_gives_the_same_labels() {
    let (vertices, triangles) = solids::wavy_ring(60);
    let ring = Solid::from_surface(&vertices, &triangles).unwrap();
    let boxes = [boxed(UNIT, "xyz"), boxed(TILTED, "xy"), boxed(SLIVER, "xyz"), boxed(TILTED, "")];
    for solid in boxes.into_iter().chain([ring, solid(nested()), shell(nested())]) {
        let jobs = [1, 3, 5000].map(|count| (solid.sample(count, 1), weights(count)));
        for (sites, weights) in jobs.into_iter().chain([(solids::grid(4), vec![0.0; 64])]) {
            for voxel in [1.0 / 6.0, 1.0 / 70.0] {
                let [cpu, gpu] = [Device::Cpu, Device::Cuda(0)]
                    .map(|it| labels(it, &solid, &sites, &weights, voxel));
                assert!(
                    cpu == gpu,
                    "{} sites, {voxel}, in a volume of {}",
                    sites.len(),
                    solid.volume()
                );
            }
        }
    }
}
