//! Literal rows and pictures, a behaviour each.

use std::ops::ControlFlow;

use gpuvision_samples::Sample;
use gpuvision_watershed::{
    Device, Error, Minima, Options, Relief, Samples, Segmenter, Threshold, Volume,
};
use ndarray::{Array3, array};

use crate::{options, segment};

fn row<T: Sample>(values: &[T]) -> Samples {
    Array3::from_shape_vec((1, 1, values.len()), values.to_vec()).unwrap().into()
}

fn labels_of(samples: &Samples, set: impl FnOnce(&mut Options)) -> Vec<u32> {
    segment(&Volume::new(samples), &options(set)).labels.into_iter().collect()
}

#[test]
fn a_plateau_is_parted_in_its_middle_and_a_tie_goes_to_the_lower_side() {
    assert_eq!(labels_of(&row(&[1_u8, 5, 5, 5, 5, 0]), |_| {}), [1, 1, 1, 2, 2, 2]);
    assert_eq!(labels_of(&row(&[1_u8, 5, 5, 5, 0]), |_| {}), [1, 1, 2, 2, 2]);
}

#[test]
fn a_minimum_survives_only_if_it_is_strictly_deeper() {
    let samples = row(&[0_u8, 5, 2]);
    assert_eq!(labels_of(&samples, |o| o.minima = Minima::DeeperThan(2.9)), [1, 1, 2]);
    assert_eq!(labels_of(&samples, |o| o.minima = Minima::DeeperThan(3.0)), [1, 1, 1]);
    assert_eq!(labels_of(&samples, |o| o.minima = Minima::DeeperThan(1e300)), [1, 1, 1]);
}

#[test]
fn wide_types_keep_their_order() {
    assert_eq!(labels_of(&row(&[u32::MAX - 1, u32::MAX, 0]), |_| {}), [1, 2, 2]);
    assert_eq!(
        labels_of(&row(&[i64::MIN, i64::MIN + 1, i64::MIN, i64::MAX]), |_| {}),
        [1, 1, 2, 2]
    );
    assert_eq!(labels_of(&row(&[1_u64, 0, 1]), |o| o.relief = Relief::Inverted), [1, 1, 2]);
    assert_eq!(labels_of(&row(&[1.0, 1.0 + 1e-15, 1.0]), |_| {}), [1, 1, 2]);
}

#[test]
fn minus_zero_equals_zero_and_nan_is_background() {
    assert_eq!(
        labels_of(&row(&[-0.0_f32, 0.0, -0.0, f32::NAN, f32::INFINITY]), |_| {}),
        [1, 1, 1, 0, 2]
    );
}

#[test]
fn a_float_that_reads_as_the_threshold_is_not_above_it() {
    let (samples, tenth) = (row(&[0.1_f32, 0.1, 0.5]), Some(Threshold::Value(0.1)));
    assert_eq!(labels_of(&samples, |o| o.threshold = tenth), [0, 0, 1]);
    assert_eq!(labels_of(&samples, |o| (o.threshold, o.dark) = (tenth, true)), [1, 1, 0]);
}

#[test]
fn a_negative_slope_turns_the_relief_and_scales_depth_and_threshold() {
    let samples = row(&[9_i16, 4, 7, 0]);
    let mut volume = Volume::new(&samples);
    (volume.slope, volume.intercept) = (-2.0, 100.0);
    let found = |set: fn(&mut Options)| segment(&volume, &options(set));
    assert_eq!(found(|o| o.minima = Minima::DeeperThan(5.9)).labels, array![[[1, 1, 2, 2]]]);
    assert_eq!(found(|o| o.minima = Minima::DeeperThan(6.0)).regions, 1);
    let above = found(|o| (o.threshold, o.measure) = (Some(Threshold::Value(86.0)), true));
    assert_eq!((above.labels, above.measurements.unwrap()[0].mean), (array![[[0, 1, 0, 2]]], 92.0));
}

#[test]
fn otsu_parts_the_values_inside_the_mask() {
    let (samples, mask) = (row(&[1_u8, 2, 10, 11, 200]), row(&[1_u8, 1, 1, 1, 0]));
    let mut volume = Volume::new(&samples);
    assert_eq!(
        segment(&volume, &options(|o| o.threshold = Some(Threshold::Otsu))).threshold,
        Some(11.0)
    );
    volume.mask = Some(&mask);
    let dark =
        segment(&volume, &options(|o| (o.threshold, o.dark) = (Some(Threshold::Otsu), true)));
    assert_eq!((dark.threshold, dark.labels), (Some(2.0), array![[[1, 1, 0, 0, 0]]]));
}

#[test]
fn a_hole_is_sealed_by_face_neighbours_and_nan_stays_out() {
    let nan = f32::NAN;
    let samples =
        array![[[0., 1., 1., 0., 1.], [1., 0., nan, 1., 0.], [0., 1., 1., 0., 1.]]].into();
    let labels =
        labels_of(&samples, |o| (o.threshold, o.fill_holes) = (Some(Threshold::Value(0.5)), true));
    assert_eq!(labels[5..10], [1, 1, 0, 1, 0]);
}

#[test]
fn the_gradient_parts_regions_at_their_edges() {
    assert_eq!(
        labels_of(&row(&[3_u8, 3, 3, 9, 9, 9, 5, 5, 5]), |o| o.relief = Relief::Gradient),
        [1, 1, 1, 2, 2, 2, 3, 3, 3]
    );
}

#[test]
fn smoothing_does_not_spread_nan() {
    assert_eq!(
        labels_of(&row(&[1.0, 1.0, f64::NAN, 1.0, 1.0]), |o| o.sigma = 1.0),
        [1, 1, 0, 2, 2]
    );
}

#[test]
fn a_small_region_joins_across_its_lowest_pass_and_takes_that_markers_label() {
    let (samples, markers) =
        (row(&[0_u8, 0, 0, 9, 1, 5, 0, 0, 0]), row(&[70_u8, 0, 0, 0, 5, 0, 0, 0, 30]));
    let mut volume = Volume::new(&samples);
    volume.markers = Some(&markers);
    let found = segment(&volume, &options(|o| (o.min_voxels, o.measure) = (3, true)));
    assert_eq!(found.labels, array![[[70, 70, 70, 70, 30, 30, 30, 30, 30]]]);
    assert_eq!(
        found
            .measurements
            .unwrap()
            .iter()
            .map(|region| (region.label, region.voxels))
            .collect::<Vec<_>>(),
        [(30, 5), (70, 4)]
    );
}

#[test]
fn border_regions_are_dropped_and_the_rest_renumbered() {
    let samples = array![[[9_u8, 0, 0, 0], [0, 0, 9, 0], [0, 0, 0, 0]]].into();
    let labels = labels_of(&samples, |o| {
        (o.threshold, o.clear_border) = (Some(Threshold::Value(0.0)), true)
    });
    assert_eq!(labels, [0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0]);
}

#[test]
fn a_line_lies_on_the_lower_label_unless_that_would_erase_it() {
    let lined = |samples: &[u8]| labels_of(&row(samples), |o| o.lines = true);
    assert_eq!(lined(&[0, 1, 5, 3, 2]), [1, 1, 0, 2, 2]);
    assert_eq!(lined(&[1, 5, 0, 0, 5, 1]), [1, 0, 2, 2, 0, 3]);
    // Each that gives way is left with nothing but its own minimum.
    assert_eq!(lined(&[3, 9, 2, 9, 1, 9, 0]), [1, 0, 2, 0, 3, 0, 4]);
}

#[test]
fn lines_erase_no_marker_even_if_they_touch() {
    let (samples, markers) = (row(&[0_u8; 5]), row(&[5_u8, 7, 9, 0, 0]));
    let mut volume = Volume::new(&samples);
    volume.markers = Some(&markers);
    assert_eq!(segment(&volume, &options(|o| o.lines = true)).labels, array![[[5, 7, 0, 9, 9]]]);
}

#[test]
fn otsu_bins_a_value_on_an_edge_as_numpy_does() {
    let otsu = |samples| {
        segment(&Volume::new(&samples), &options(|o| o.threshold = Some(Threshold::Otsu))).threshold
    };
    // From scikit-image's `threshold_otsu`.
    assert_eq!(otsu(row(&[0.2, 0.5, 0.8, 0.8])), Some(0.501171875));
    assert_eq!(otsu(row(&[0.1_f32, 0.4, 0.7, 0.7])), Some(0.40117186307907104));
}

#[test]
fn a_picture_has_areas_and_a_volume_has_volumes() {
    for (depth, size, diameter) in [(1, 6.0, 2.763_953), (2, 48.0, 4.509_007)] {
        let samples = Array3::<u8>::zeros((depth, 1, 1)).into();
        let mut volume = Volume::new(&samples);
        volume.spacing = [2.0, 3.0, 4.0];
        let region = segment(&volume, &options(|o| o.measure = true)).measurements.unwrap()[0];
        assert!(region.volume == size && (region.diameter - diameter).abs() < 1e-6, "{region:?}");
    }
}

#[test]
fn a_huge_value_in_one_region_costs_the_others_no_precision() {
    let found = segment(
        &Volume::new(&row(&[1e-30, 3e-30, f64::NAN, 1e300])),
        &options(|o| o.measure = true),
    );
    assert!((found.measurements.unwrap()[0].mean / 2e-30 - 1.0).abs() < 1e-15);
}

#[test]
fn what_makes_no_sense_is_refused_with_its_cause() {
    let (samples, short, negative) = (row(&[1_u8, 2, 3]), row(&[1_u8, 2]), row(&[0_i8, -1, 1]));
    let cause = |volume: Volume, options: Options| {
        Segmenter::new(Device::Cpu).unwrap().run(&volume, &options).unwrap_err().to_string()
    };
    let (mut masked, mut marked) = (Volume::new(&samples), Volume::new(&samples));
    (masked.mask, marked.markers) = (Some(&short), Some(&negative));
    assert!(cause(masked, options(|_| {})).contains("it is 2x1x1 and the volume 3x1x1"));
    assert!(cause(marked, options(|_| {})).contains("one is -1"));
    assert!(
        cause(Volume::new(&samples), options(|o| o.sigma = 1e9))
            .contains("more than the whole volume")
    );
}

#[test]
fn the_callback_can_stop_a_run() {
    let mut segmenter = Segmenter::new(Device::Cpu).unwrap();
    let stopped =
        segmenter.run_with_progress(&Volume::new(&row(&[0_u8])), &options(|_| {}), |_| {
            ControlFlow::Break(())
        });
    assert!(matches!(stopped, Err(Error::Stopped)));
}
