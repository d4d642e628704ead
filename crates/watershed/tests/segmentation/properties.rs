//! Small random volumes, full of ties, against the definitions.

use std::cmp::Reverse;

use gpuvision_synthetic::volumes;
use gpuvision_watershed::{Connectivity, Minima, Relief, Threshold, Volume};
use ndarray::{Array3, Zip};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::definition::{self, Voxel};
use crate::{CONNECTIVITIES, options, segment};

prop_compose! {
    /// Whole numbers, with NaN in none, some or many of the voxels.
    fn relief()(shape in (1..5_usize, 1..7_usize, 1..9_usize), levels in 1..9_u16, gaps in 0..3_u16, seed: u64) -> Array3<f64> {
        let (values, chance) = (volumes::noise(shape, levels, seed), volumes::noise(shape, 4, !seed));
        Zip::from(&values).and(&chance).map_collect(|&value, &chance| if chance < gaps { f64::NAN } else { value.into() })
    }
}

fn connectivity() -> impl Strategy<Value = Connectivity> {
    prop::sample::select(&CONNECTIVITIES)
}

fn flooded(relief: &Array3<f64>, minima: Minima, connectivity: Connectivity) -> Array3<u32> {
    segment(
        &Volume::new(&relief.clone().into()),
        &options(|o| (o.minima, o.connectivity) = (minima, connectivity)),
    )
    .labels
}

fn flood_from(
    relief: &Array3<f64>,
    lakes: &[Vec<Voxel>],
    connectivity: Connectivity,
) -> Array3<u32> {
    definition::flood(relief, &definition::numbered(lakes, relief.dim()), connectivity)
}

fn assert_floods_as_by_a_queue(
    relief: Array3<f64>,
    markers: Array3<u32>,
    connectivity: Connectivity,
) {
    let expected = definition::flood(&relief, &markers, connectivity);
    let (relief, markers) = (relief.into(), markers.into());
    let mut volume = Volume::new(&relief);
    volume.markers = Some(&markers);
    assert_eq!(segment(&volume, &options(|o| o.connectivity = connectivity)).labels, expected);
}

#[test]
fn wide_plateaus_and_long_chains_are_flooded_as_by_a_queue() {
    let shape = (30, 41, 67);
    let scattered = volumes::scattered_markers(shape, 9, 1);
    let terraces = volumes::field(shape, 1).mapv(|value| value >> 13);
    let reliefs = [
        Array3::zeros(shape),
        terraces,
        volumes::staircase(shape, 1),
        volumes::staircase(shape, 5),
    ];
    for (relief, markers) in reliefs
        .map(|relief| (relief, scattered.clone()))
        .into_iter()
        .chain([volumes::corridor(24, 2)])
    {
        assert_floods_as_by_a_queue(
            relief.mapv(f64::from),
            markers.mapv(u32::from),
            Connectivity::Corners,
        );
    }
}

#[test]
fn lakes_spill_over_saddles_as_by_a_queue_in_any_number_of_tasks() {
    let shape = (21, 50, 70);
    let markers = volumes::scattered_markers(shape, 12, 2).mapv(u32::from);
    let (field, gaps) = (volumes::field(shape, 2), volumes::noise(shape, 9, 3));
    for relief in [field.clone(), field.mapv(|value| value >> 9), volumes::noise(shape, 50, 2)] {
        for (connectivity, gap) in CONNECTIVITIES.into_iter().flat_map(|it| [(it, 0), (it, 9)]) {
            let relief = Zip::from(&relief)
                .and(&gaps)
                .map_collect(|&value, &chance| if chance == gap { f64::NAN } else { value.into() });
            assert_floods_as_by_a_queue(relief, markers.clone(), connectivity);
        }
    }
}

#[test]
fn even_slopes_with_rough_feet_are_flooded_as_by_a_queue() {
    let shape = (9, 14, 23);
    for (connectivity, seed) in CONNECTIVITIES
        .into_iter()
        .flat_map(|connectivity| (0..12).map(move |seed| (connectivity, seed)))
    {
        let slope = volumes::staircase(shape, 1 + seed as usize % 3);
        let relief = Zip::from(&slope)
            .and(&volumes::noise(shape, 3, seed))
            .map_collect(|&slope, &rough| f64::from(if slope < 3 { rough } else { slope }));
        let mut labels = 1..;
        let markers = relief.mapv(|height| if height == 0.0 { labels.next().unwrap() } else { 0 });
        assert_floods_as_by_a_queue(relief, markers, connectivity);
    }
}

#[test]
fn a_slope_with_more_ties_than_one_task_sorts_is_flooded_as_by_a_queue() {
    let shape = (1, 700, 900);
    let relief = Zip::from(&volumes::staircase(shape, 1))
        .and(&volumes::noise(shape, 3, 1))
        .map_collect(|&slope, &rough| f64::from(if slope < 3 { rough } else { slope }));
    let mut labels = 1..;
    let markers = relief.mapv(|height| if height == 0.0 { labels.next().unwrap() } else { 0 });
    assert_floods_as_by_a_queue(relief, markers, Connectivity::Corners);
}

#[test]
fn furrows_with_rough_feet_are_flooded_as_by_a_queue() {
    for (shape, seed) in [(1, 90, 41), (5, 40, 21)].into_iter().flat_map(|it| [(it, 1), (it, 2)]) {
        let relief = Zip::from(&volumes::furrows(shape))
            .and(&volumes::noise(shape, 3, seed))
            .map_collect(|&slope, &rough| f64::from(if slope < 3 { rough } else { slope }));
        let mut labels = 1..;
        let markers = relief.mapv(|height| if height == 0.0 { labels.next().unwrap() } else { 0 });
        assert_floods_as_by_a_queue(relief, markers, Connectivity::Corners);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn markers_flood_as_by_a_queue(
        relief in relief(),
        connectivity in connectivity(),
        count in 0..6_u16,
        seed: u64,
    ) {
        let markers = volumes::scattered_markers(relief.dim(), count, seed)
            .mapv(|label| u32::from(label) * 800_000_000);
        assert_floods_as_by_a_queue(relief, markers, connectivity);
    }

    #[test]
    fn minima_are_the_lakes_that_hold_their_depth(
        relief in relief(),
        connectivity in connectivity(),
        depth in 0..4_u8,
    ) {
        let minima = if depth == 0 { Minima::All } else { Minima::DeeperThan(depth.into()) };
        let lakes = definition::minima(&relief, depth.into(), connectivity);
        prop_assert_eq!(
            flooded(&relief, minima, connectivity),
            flood_from(&relief, &lakes, connectivity)
        );
    }

    #[test]
    fn the_deepest_minima_are_kept_and_one_in_each_piece(
        relief in relief(),
        connectivity in connectivity(),
        wanted in 1..6_usize,
    ) {
        let mut lakes = definition::minima(&relief, 0.0, connectivity);
        let depth = |lake: &Vec<Voxel>| definition::depth_of(&relief, lake[0], connectivity);
        lakes.sort_by_cached_key(|lake| Reverse(depth(lake)));
        lakes.truncate(wanted.max(lakes.iter().filter(|lake| depth(lake) == u32::MAX).count()));
        lakes.sort();
        prop_assert_eq!(
            flooded(&relief, Minima::Deepest(wanted as u32), connectivity),
            flood_from(&relief, &lakes, connectivity)
        );
    }

    #[test]
    fn the_distance_relief_is_that_of_the_nearest_background(
        relief in relief(),
        spacing in [0.3..3.0, 0.3..3.0, 0.3..3.0],
    ) {
        let foreground = relief.mapv(|value| value > 0.0);
        let distances = definition::distances(&foreground, spacing);
        let negated = Zip::from(&distances)
            .and(&foreground)
            .map_collect(|&d, &inside| if inside { -d as f32 } else { f32::NAN });
        let samples = relief.into();
        let mut volume = Volume::new(&samples);
        volume.spacing = spacing;
        let found = segment(
            &volume,
            &options(|o| (o.relief, o.threshold) = (Relief::Distance, Some(Threshold::Value(0.0)))),
        );
        prop_assert_eq!(
            found.labels,
            segment(&Volume::new(&negated.into()), &options(|_| {})).labels
        );
    }

    #[test]
    fn the_gradient_relief_is_that_of_differences_which_skip_nan(
        relief in relief(),
        spacing in [0.3..3.0, 0.3..3.0, 0.3..3.0],
    ) {
        let expected = definition::gradient(&relief, spacing).into();
        let samples = relief.into();
        let mut volume = Volume::new(&samples);
        volume.spacing = spacing;
        prop_assert_eq!(
            segment(&volume, &options(|o| o.relief = Relief::Gradient)).labels,
            segment(&Volume::new(&expected), &options(|_| {})).labels
        );
    }

    #[test]
    fn smoothing_is_a_gaussian_with_mirrored_edges(
        seed: u64,
        spacing in [0.5..2.0, 0.5..2.0, 0.5..2.0],
        threshold in 450.0..550.0,
    ) {
        let values = volumes::noise((3, 4, 9), 1000, seed);
        let expected = definition::smoothed(
            &values.mapv(f64::from),
            [2, 1, 0].map(|axis| 0.9 / spacing[axis]),
        );
        let samples = values.into();
        let mut volume = Volume::new(&samples);
        volume.spacing = spacing;
        let found = segment(
            &volume,
            &options(|o| (o.sigma, o.threshold) = (0.9, Some(Threshold::Value(threshold)))),
        );
        prop_assert_eq!(
            found.labels.mapv(|label| label > 0),
            expected.mapv(|value| value > threshold)
        );
    }

    #[test]
    fn merging_leaves_no_small_region_and_drops_only_small_pieces(
        relief in relief(),
        connectivity in connectivity(),
        least in 2..12_u32,
    ) {
        let set =
            options(|o| (o.min_voxels, o.connectivity, o.measure) = (least, connectivity, true));
        let found = segment(&Volume::new(&relief.clone().into()), &set);
        prop_assert!(
            found
                .measurements
                .unwrap()
                .iter()
                .zip(1..)
                .all(|(region, label)| region.voxels >= least && region.label == label)
        );
        for (voxel, _) in relief.indexed_iter().filter(|(_, value)| !value.is_nan()) {
            let piece = definition::lake(&relief, voxel, f64::INFINITY, connectivity);
            prop_assert_eq!(found.labels[voxel] == 0, piece.len() < least as usize);
        }
    }

    #[test]
    fn lines_part_all_regions_and_erase_none(relief in relief(), connectivity in connectivity()) {
        let samples = relief.clone().into();
        let [plain, lined] = [false, true].map(|lines| {
            segment(&Volume::new(&samples), &options(|o| (o.lines, o.connectivity) = (lines, connectivity)))
        });
        prop_assert!((1..=plain.regions).all(|label| lined.labels.iter().any(|&it| it == label)));
        for (voxel, &label) in lined.labels.indexed_iter().filter(|(_, label)| **label != 0) {
            prop_assert_eq!(label, plain.labels[voxel]);
            let around = definition::neighbours(&relief, voxel, connectivity);
            prop_assert!(around.iter().all(|&other| [0, label].contains(&lined.labels[other])));
        }
    }

    #[test]
    fn measurements_are_those_of_the_labelled_voxels(relief in relief()) {
        let found = segment(
            &Volume::new(&relief.clone().into()),
            &options(|o| (o.measure, o.lines) = (true, true)),
        );
        prop_assert_eq!(
            found.measurements.as_ref().unwrap().len() as u32,
            found.labels.iter().copied().max().unwrap()
        );
        for region in found.measurements.unwrap() {
            let voxels: Vec<Voxel> = found
                .labels
                .indexed_iter()
                .filter(|(_, label)| **label == region.label)
                .map(|(voxel, _)| voxel)
                .collect();
            let summarised = |of: &dyn Fn(Voxel) -> f64| {
                let all = || voxels.iter().map(|&voxel| of(voxel));
                [
                    all().fold(f64::MAX, f64::min),
                    all().sum::<f64>() / voxels.len() as f64,
                    all().fold(0.0, f64::max),
                ]
            };
            prop_assert_eq!(region.voxels as usize, voxels.len());
            prop_assert_eq!(
                [region.min, region.mean, region.max],
                summarised(&|voxel| relief[voxel])
            );
            for axis in 0..3 {
                let found =
                    [region.lower[axis].into(), region.centroid[axis], region.upper[axis].into()];
                prop_assert_eq!(found, summarised(&|(z, y, x)| [x, y, z][axis] as f64));
            }
        }
    }
}
