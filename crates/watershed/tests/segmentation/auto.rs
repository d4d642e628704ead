//! `auto` on objects whose number is known.

use gpuvision_synthetic::volumes;
use gpuvision_watershed::{Auto, Minima, Options, Samples, Segmentation, Threshold, Volume};
use ndarray::{Array3, s};

use crate::{options, segment};

/// Six pairs of overlapping discs or balls, 80 over a noisy ground that rises by `ramp` along x.
pub(crate) fn pairs(depth: usize, radius: f64, ramp: f64, noise: u16) -> Array3<f64> {
    let cell = (6.0 * radius) as usize;
    let noise = volumes::noise((depth, 2 * cell, 3 * cell), noise, 1);
    Array3::from_shape_fn(noise.dim(), |(z, y, x)| {
        let [dy, dx] = [y, x].map(|at| (at % cell) as f64 - 3.0 * radius);
        let distance = (dx.abs() - 0.85 * radius).hypot(dy).hypot(z as f64 - (depth / 2) as f64);
        80.0 * (0.5 + radius - distance).clamp(0.0, 1.0)
            + ramp * x as f64 / (3 * cell) as f64
            + f64::from(noise[(z, y, x)])
    })
}

fn find(values: Array3<f64>, set: impl FnOnce(&mut Options, &mut Auto)) -> Segmentation {
    let (mut options, mut auto) = (Options::default(), Auto::default());
    set(&mut options, &mut auto);
    options.auto = Some(auto);
    segment(&Volume::new(&values.into()), &options)
}

#[test]
fn objects_of_any_size_are_parted_on_any_ground() {
    for (depth, radius, ramp, noise) in
        [(1, 7.0, 0.0, 15), (1, 35.0, 0.0, 15), (1, 14.0, 120.0, 15), (30, 9.0, 40.0, 200)]
    {
        for sign in [1.0, -1.0] {
            let found = find(sign * pairs(depth, radius, ramp, noise), |_, _| ());
            let choices = found.choices.unwrap();
            assert_eq!((found.regions, choices.dark), (12, sign < 0.0), "{radius}: {choices:?}");
            assert!((0.7..1.4).contains(&(choices.radius / radius)), "{radius}: {choices:?}");
        }
    }
}

#[test]
fn the_unit_and_the_range_do_not_matter() {
    let plain = pairs(1, 10.0, 50.0, 15);
    let scaled = Samples::from(&plain * 1024.0);
    let mut volume = Volume::new(&scaled);
    volume.spacing = [0.125; 3];
    let found = segment(&volume, &options(|o| o.auto = Some(Auto::default())));
    assert!(found.labels == find(plain, |_, _| ()).labels);
}

#[test]
fn a_blank_has_no_objects_even_with_noise() {
    for shape in [(1, 1, 1), (1, 1, 50), (2, 2, 2), (1, 90, 80), (20, 30, 40)] {
        let noise = volumes::noise(shape, 50, 1).mapv(f64::from);
        for blank in
            [&noise * 0.0 + 9.0, &noise * f64::NAN, noise.mapv(|it| f64::from(it < 2.0)), noise]
        {
            assert_eq!(find(blank, |_, _| ()).regions, 0, "{shape:?}");
        }
    }
}

#[test]
fn nan_is_never_an_object() {
    let mut values = pairs(1, 10.0, 0.0, 15);
    values[[0, 30, 21]] = f64::NAN;
    let labels = find(values, |o, _| o.minima = Minima::DeeperThan(99.0)).labels;
    assert_eq!([labels[[0, 30, 21]], labels[[0, 30, 22]]], [0, 1]);
}

#[test]
fn an_option_that_is_given_overrides_its_choice() {
    let values = || pairs(1, 10.0, 0.0, 15);
    assert_eq!(find(values(), |o, _| o.minima = Minima::DeeperThan(99.0)).regions, 6);
    assert_eq!(find(values(), |_, auto| auto.min_voxels = Some(400)).regions, 6);
    assert_eq!(find(values(), |o, _| o.threshold = Some(Threshold::Value(200.0))).regions, 0);
    let choices = find(values(), |_, auto| (auto.dark, auto.sigma) = (Some(true), Some(0.0)))
        .choices
        .unwrap();
    assert_eq!((choices.dark, choices.sigma), (true, 0.0));
}

#[test]
fn the_gaps_between_packed_objects_are_no_holes_but_a_dim_core_is() {
    let packed = Array3::from_shape_fn((1, 200, 200), |(_, y, x)| {
        let distance =
            [y, x].map(|at| (at % 40) as f64 - 19.5).map(|it| it * it).iter().sum::<f64>().sqrt();
        if distance < 4.0 { 30.0 } else { 100.0 * (21.0 - distance).clamp(0.0, 1.0) }
    });
    let found = find(packed, |_, auto| auto.dark = Some(false));
    assert_eq!(
        (found.regions, found.labels[[0, 80, 80]], found.labels[[0, 100, 100]]),
        (25, 0, 13)
    );
}

#[test]
fn a_hot_or_a_dead_pixel_changes_nothing() {
    for speck in [65535.0, -65535.0] {
        let mut values = pairs(1, 10.0, 0.0, 15);
        values[[0, 5, 7]] = speck;
        assert_eq!(find(values, |_, _| ()).regions, 12);
    }
}

#[test]
fn only_what_is_inside_the_mask_is_looked_at() {
    let (mut padded, mut mask) = (Array3::zeros((1, 200, 260)), Array3::<u8>::zeros((1, 200, 260)));
    padded.slice_mut(s![.., 40..160, 40..220]).assign(&(3000.0 - pairs(1, 10.0, 0.0, 15)));
    mask.slice_mut(s![.., 40..160, 40..220]).fill(1);
    let (padded, mask) = (padded.into(), mask.into());
    let mut volume = Volume::new(&padded);
    volume.mask = Some(&mask);
    assert_eq!(segment(&volume, &options(|o| o.auto = Some(Auto::default()))).regions, 12);
}

#[test]
fn a_lone_object_in_a_wide_noisy_frame_keeps_its_size() {
    let mut values = volumes::noise((1, 700, 700), 35, 1).mapv(f64::from);
    values.slice_mut(s![.., 300..314, 200..214]).mapv_inplace(|value| value + 100.0);
    let found = find(values, |o, _| o.measure = true).measurements.unwrap();
    assert!(found.len() == 1 && (170..240).contains(&found[0].voxels), "{found:?}");
}

#[test]
fn a_thin_stack_keeps_its_objects() {
    for depth in [2, 3] {
        assert_eq!(find(pairs(depth, 14.0, 0.0, 15), |_, _| ()).regions, 12);
    }
}
