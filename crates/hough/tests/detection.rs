//! The detector on scenes whose circles are known.

mod common;

use std::ops::RangeInclusive;

use gpuvision_hough::{
    Circle, Concentric, Detector, Device, Error, Options, Polarity, Rect, Samples,
};
use gpuvision_synthetic::scenes::{self, BACKGROUND, Scene, scattered};
use ndarray::{Array2, Axis, s, stack};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use self::common::{assert_finds, detect, geometry, options, samples};

const BRIGHT: f64 = 200.0;
const DARK: f64 = 40.0;

fn circles_with(scene: &Scene, set: impl FnOnce(&mut Options)) -> Vec<Circle> {
    detect(&samples(scene.picture()), &options(set)).unwrap()
}

fn circles(scene: &Scene) -> Vec<Circle> {
    circles_with(scene, |_| {})
}

/// A large bright disc with a dark one inside, and a small dark disc beside them.
const TARGET: [scenes::Circle; 3] = [[60.0, 60.0, 45.0], [60.0, 60.0, 20.0], [140.0, 60.0, 10.0]];

fn target() -> Scene {
    Scene::new(170, 120).disc(TARGET[0], BRIGHT).disc(TARGET[1], DARK).disc(TARGET[2], DARK)
}

#[test]
fn a_disc_is_measured_to_a_fiftieth_of_a_pixel() {
    let disc = [70.3, 55.6, 31.2];
    let found = circles(&Scene::new(150, 120).disc(disc, BRIGHT));
    assert_finds(&found, &[disc], 0.02);
    assert_eq!((found[0].polarity, found[0].coverage), (Polarity::Bright, 1.0));
    assert!(found[0].score > 0.99);
}

#[test]
fn a_thin_stroke_is_one_ring() {
    let ring = [60.5, 50.2, 35.0];
    let found = circles(&Scene::new(120, 100).ring(ring, 2.0, DARK).noise(2.0, 1, 1));
    assert_finds(&found, &[ring], 0.1);
    assert_eq!(found[0].polarity, Polarity::Ring);
}

#[test]
fn a_half_hidden_disc_is_found_and_scores_less() {
    let (back, front) = ([60.0, 60.0, 30.0], [95.0, 60.0, 42.0]);
    let found = circles(&Scene::new(150, 120).disc(back, DARK).disc(front, BRIGHT));
    assert_finds(&found, &[back, front], 0.1);
    assert_eq!(found[1].polarity, Polarity::Dark);
    assert!((0.45..0.6).contains(&found[1].coverage));
}

#[test]
fn a_centre_may_lie_outside_the_frame() {
    let disc = [-12.0, 80.0, 60.0];
    assert_finds(&circles(&Scene::new(160, 160).disc(disc, DARK).noise(2.0, 1, 1)), &[disc], 0.2);
}

#[test]
fn discs_that_touch_on_six_sides_are_found() {
    let place = |cell: u32| {
        let (column, row) = (f64::from(cell % 4), f64::from(cell / 4));
        [30.0 + 48.0 * column + 24.0 * (row % 2.0), 30.0 + 41.57 * row, 24.0]
    };
    let discs: Vec<_> = (0..12).map(place).collect();
    let scene = discs.iter().fold(Scene::new(230, 145), |scene, &disc| scene.disc(disc, DARK));
    assert_finds(&circles(&scene.noise(2.0, 1, 1)), &discs, 0.5);
}

#[test]
fn a_crowd_with_no_flat_ground_is_found() {
    let place =
        |cell: u32| [7.0 + 13.0 * f64::from(cell % 10), 7.0 + 13.0 * f64::from(cell / 10), 5.8];
    let discs: Vec<_> = (0..100).map(place).collect();
    let scene = discs.iter().fold(Scene::new(132, 132), |scene, &disc| scene.disc(disc, DARK));
    assert_finds(&circles(&scene.noise(2.0, 1, 1)), &discs, 0.5);
}

fn fine_target() -> (Scene, Vec<scenes::Circle>) {
    let steps: Vec<_> = (0..20).map(|step| [250.0, 250.0, 240.0 - 7.0 * f64::from(step)]).collect();
    (Scene::new(500, 500).discs(&steps, 60.0).noise(2.0, 1, 1), steps)
}

#[test]
fn close_steps_of_a_large_target_are_told_apart() {
    let (scene, steps) = fine_target();
    assert_finds(&circles(&scene), &steps, 0.1);
}

#[test]
fn the_bands_of_smooth_shading_are_not_circles() {
    let shade =
        |(y, x): (usize, usize)| 220 - (x.abs_diff(200).pow(2) + y.abs_diff(150).pow(2)) / 1500;
    let picture = Array2::from_shape_fn((300, 400), |pixel| shade(pixel) as u8);
    assert_finds(&detect(&samples(picture), &Options::default()).unwrap(), &[], 0.0);
}

#[test]
fn a_lens_that_darkens_the_corners_makes_no_circle() {
    let noise = Scene::new(640, 480).noise(2.0, 1, 1).picture();
    let picture = Array2::from_shape_fn(noise.dim(), |(y, x)| {
        let slope = (x as f64 - 320.0).hypot(y as f64 - 240.0) / 500.0;
        200.0 * slope.atan().cos().powi(4) + f64::from(noise[(y, x)])
    });
    assert_finds(&detect(&samples(picture), &Options::default()).unwrap(), &[], 0.0);
}

#[test]
fn a_bright_disc_does_not_hide_a_dim_one() {
    let (dim, bright) = ([50.0, 50.0, 30.0], [140.0, 50.0, 30.0]);
    let [noisy, clean] = [
        Scene::new(200, 100).disc(dim, DARK).noise(2.0, 1, 1),
        Scene::new(200, 100).disc(bright, BRIGHT),
    ]
    .map(|scene| scene.picture().mapv(f32::from));
    let found = detect(&samples(noisy + 500.0 * clean), &Options::default()).unwrap();
    assert_finds(&found, &[dim, bright], 0.1);
}

/// A mask of the pixels whose distance from the middle is in this range.
fn mask(distances: RangeInclusive<f64>) -> Samples {
    let distance = |(y, x): (usize, usize)| (x as f64 - 50.0).hypot(y as f64 - 50.0);
    samples(Array2::from_shape_fn((101, 101), |pixel| {
        u8::from(distances.contains(&distance(pixel)))
    }))
}

#[test]
fn the_staircases_of_a_mask_are_round() {
    for radius in (4..40).map(f64::from) {
        let find = |distances| detect(&mask(distances), &Options::default()).unwrap();
        assert_finds(&find(0.0..=radius), &[[50.0, 50.0, radius]], 0.3);
        assert_finds(&find(radius + 2.5..=radius + 3.5), &[[50.0, 50.0, radius + 3.0]], 0.3);
    }
}

#[test]
fn a_dense_grid_with_no_noise_is_not_taken_for_noise() {
    let place =
        |cell: u32| [5.0 + 10.0 * f64::from(cell % 12), 5.0 + 10.0 * f64::from(cell / 12), 4.0];
    let scene =
        (0..144).map(place).fold(Scene::new(120, 120), |scene, disc| scene.disc(disc, DARK));
    assert!(circles(&scene).len() >= 100, "those off the frame are whole");
}

#[test]
fn a_disc_fainter_than_the_noise_is_found() {
    let disc = [150.0, 140.0, 90.0];
    let scene = Scene::new(300, 300).disc(disc, BACKGROUND + 8.0).noise(12.0, 1, 1);
    assert_finds(&circles(&scene), &[disc], 1.0);
}

#[test]
fn a_slight_ellipse_is_a_circle_and_a_long_one_is_not() {
    let ellipse = |ratio| circles(&Scene::new(140, 140).ellipse([70.0, 70.0, 50.0], ratio, DARK));
    assert_finds(&ellipse(0.92), &[[70.0, 70.0, 48.0]], 0.2);
    assert_finds(&ellipse(0.7), &[], 0.0);
}

#[test]
fn an_edge_may_differ_in_colour_only() {
    let disc = [50.0, 40.0, 25.0];
    let [red, green, blue] =
        [60.0, BACKGROUND, 190.0].map(|grey| Scene::new(100, 80).disc(disc, grey).picture());
    let picture = stack![Axis(2), red, green, blue].into();
    let found = detect(&picture, &Options::default()).unwrap();
    assert_finds(&found, &[disc], 0.05);
    let means = found[0].mean_inside(&picture);
    assert!(means.iter().zip([60.0, BACKGROUND, 190.0]).all(|(a, b)| (a - b).abs() < 1.0));
}

#[test]
fn concentric_circles_can_be_thinned_out() {
    let keep = |which| circles_with(&target(), |options| options.concentric = which);
    assert_finds(&keep(Concentric::All), &TARGET, 0.05);
    assert_finds(&keep(Concentric::Outer), &[TARGET[0], TARGET[2]], 0.05);
    assert_finds(&keep(Concentric::Inner), &TARGET[1..], 0.05);

    let bitten = target().polygon([20.0, 60.0, 16.0], 4, 0.0, BACKGROUND);
    let best = circles_with(&bitten, |options| options.concentric = Concentric::Best);
    assert_finds(&best, &TARGET[1..], 0.05);
}

#[test]
fn a_spot_off_the_centre_is_not_concentric() {
    let discs = [[110.0, 110.0, 100.0], [125.0, 110.0, 10.0]];
    let scene = Scene::new(220, 220).discs(&discs, 70.0);
    assert_finds(&circles_with(&scene, |all| all.concentric = Concentric::Inner), &discs, 0.05);
}

#[test]
fn the_options_narrow_the_result() {
    let keep = |set: fn(&mut Options)| circles_with(&target(), set);
    assert_finds(&keep(|options| options.min_radius = 15.0), &TARGET[..2], 0.05);
    assert_finds(&keep(|options| options.max_radius = Some(20.0)), &TARGET[1..], 0.05);
    assert_finds(&keep(|options| options.polarity = Some(Polarity::Dark)), &TARGET[1..], 0.05);
    // The inner disc's step is twice as high as the others.
    assert_finds(&keep(|options| options.edge_threshold = Some(40.0)), &TARGET[1..2], 0.05);
    assert_eq!(keep(|options| options.min_distance = 79.0).len(), 2);
    assert_eq!(keep(|options| options.min_distance = 81.0).len(), 1);
    assert_eq!(keep(|options| options.max_circles = Some(2)), keep(|_| {})[..2]);
}

#[test]
fn a_cut_disc_fails_a_stricter_test() {
    let scene = Scene::new(100, 100).disc([0.0, 50.0, 30.0], DARK);
    assert_eq!(circles(&scene).len(), 1);
    assert_eq!(circles_with(&scene, |options| options.min_coverage = Some(0.6)), []);
    assert_eq!(circles_with(&scene, |options| options.min_score = 0.6), []);
}

#[test]
fn a_region_keeps_the_coordinates_of_the_whole() {
    let roi = |width| options(|all| all.roi = Some(Rect { x: 115, y: 30, width, height: 60 }));
    let picture = samples(target().picture());
    assert_finds(&detect(&picture, &roi(55)).unwrap(), &TARGET[2..], 0.05);
    assert!(matches!(detect(&picture, &roi(56)), Err(Error::Roi(_))));
}

#[test]
fn senseless_options_are_refused() {
    let faults: [fn(&mut Options); 6] = [
        |options| options.min_radius = f64::NAN,
        |options| options.max_radius = Some(2.0),
        |options| options.min_score = 1.5,
        |options| options.min_coverage = Some(-0.1),
        |options| options.min_distance = -1.0,
        |options| options.edge_threshold = Some(0.0),
    ];
    for fault in faults {
        assert!(matches!(
            detect(&samples(target().picture()), &options(fault)),
            Err(Error::Invalid(_))
        ));
    }
}

#[test]
fn a_least_radius_beyond_the_default_greatest_is_refused() {
    let found = detect(&samples(target().picture()), &options(|all| all.min_radius = 86.0));
    assert!(matches!(found, Err(Error::Invalid(_))));
}

#[test]
fn huge_limits_do_no_harm() {
    let keep = |set: fn(&mut Options)| circles_with(&target(), set).len();
    assert_eq!(keep(|options| options.max_radius = Some(f64::INFINITY)), 3);
    assert_eq!(keep(|all| (all.min_radius, all.max_radius) = (1e300, Some(1e301))), 0);
    assert_eq!(keep(|options| options.min_distance = f64::INFINITY), 1);
    assert_eq!(keep(|options| options.edge_threshold = Some(1e300)), 0);
}

fn target_with_holes() -> Samples {
    let mut picture = target().picture().mapv(f32::from);
    picture.slice_mut(s![..10, 120..]).fill(f32::NAN);
    (picture[(60, 105)], picture[(110, 160)]) = (f32::INFINITY, f32::MIN);
    samples(picture)
}

#[test]
fn values_that_are_not_numbers_hide_only_what_they_touch() {
    assert_finds(&detect(&target_with_holes(), &Options::default()).unwrap(), &TARGET, 0.05);
}

#[test]
fn dead_pixels_do_not_hide_a_large_disc() {
    let disc = [100.0, 100.0, 80.0];
    let mut picture = Scene::new(200, 200).disc(disc, DARK).picture().mapv(f64::from);
    picture.iter_mut().step_by(47).for_each(|sample| *sample = f64::NAN);
    assert_finds(&detect(&samples(picture), &Options::default()).unwrap(), &[disc], 0.05);
}

#[test]
fn blank_and_tiny_pictures_have_no_circles() {
    for shape in [(1, 1), (2, 500), (7, 7), (33, 64), (65, 8)] {
        for value in [0.0, 7.0, f64::NAN] {
            let picture = samples(Array2::from_elem(shape, value));
            assert_eq!(detect(&picture, &Options::default()).unwrap(), []);
        }
    }
    let empty = samples(Array2::<u8>::zeros((0, 4)));
    assert!(matches!(detect(&empty, &Options::default()), Err(Error::Shape(_))));
}

#[test]
fn the_thread_count_changes_nothing() {
    let picture = samples(scenes::sample());
    let [one, five] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| detect(&picture, &Options::default()).unwrap())
    });
    assert_eq!((one.len(), &one), (11, &five));
}

/// Twelve discs in a picture whose sides may be odd or even.
fn twelve_discs(seed: u64) -> (Scene, Vec<scenes::Circle>) {
    let size = [280 + seed as usize % 4, 210 + seed as usize / 4 % 4];
    let discs = scattered(size, [4, 3], [3.2, 30.0], seed);
    (Scene::new(size[0], size[1]).discs(&discs, 70.0).noise(3.0, 1, seed), discs)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn scattered_discs_are_all_found(seed: u64) {
        let (scene, discs) = twelve_discs(seed);
        assert_finds(&circles(&scene), &discs, 0.15);
    }

    #[test]
    fn mirroring_transposing_inverting_and_scaling_change_nothing(seed: u64) {
        let picture = twelve_discs(seed).0.picture();
        let find = |picture: Samples| detect(&picture, &Options::default()).unwrap();
        let plain: Vec<_> = find(samples(picture.clone())).iter().map(geometry).collect();
        let last = (picture.ncols() - 1) as f64;
        let mirrored: Vec<_> = plain.iter().map(|&[x, y, radius]| [last - x, y, radius]).collect();
        let transposed: Vec<_> = plain.iter().map(|&[x, y, radius]| [y, x, radius]).collect();

        assert_finds(&find(samples(picture.slice(s![.., ..;-1]).to_owned())), &mirrored, 0.02);
        assert_finds(&find(samples(picture.t().to_owned())), &transposed, 0.02);
        assert_finds(&find(samples(picture.mapv(|grey| 255 - grey))), &plain, 0.02);
        assert_finds(&find(samples(picture.mapv(|grey| u16::from(grey) * 16))), &plain, 0.0);
        assert_finds(&find(samples(picture.mapv(|grey| f64::from(grey) / 255.0))), &plain, 0.02);
    }

    #[test]
    fn polygons_are_not_circles(sides in 3..=8_u32, radius in 16.0..60.0, angle in 0.0..2.1, seed: u64) {
        let scene = Scene::new(140, 140).polygon([70.0, 70.0, radius], sides, angle, DARK);
        assert_finds(&circles(&scene.noise(3.0, 1, seed)), &[], 0.0);
    }

    #[test]
    fn long_ellipses_are_not_circles(radius in 20.0..65.0, ratio in 0.5..0.78, seed: u64) {
        let scene = Scene::new(140, 140).ellipse([70.0, 70.0, radius], ratio, DARK);
        assert_finds(&circles(&scene.noise(3.0, 1, seed)), &[], 0.0);
    }

    #[test]
    fn texture_has_no_circles(grain in 1..6_usize, seed: u64) {
        assert_finds(&circles(&Scene::new(256, 256).noise(20.0, grain, seed)), &[], 0.0);
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_finds_the_same_circles() {
    let sample = scenes::sample();
    let noise = Scene::new(480, 320).noise(6.0, 2, 1).picture();
    let crowd = Scene::new(301, 299).discs(&scattered([301, 299], [20, 20], [3.0, 3.0], 1), 70.0);
    let mut pictures = vec![
        samples(sample.mapv(|grey| -3 * i16::from(grey))),
        samples(sample.mapv(|grey| u64::from(grey) << 30)),
        samples(sample.mapv(|grey| f64::from(grey) / 255.0)),
        stack![Axis(2), sample, noise].into(),
        stack![Axis(2), noise, sample, sample.mapv(|grey| 255 - grey)].into(),
        samples(sample),
        samples(noise),
        samples(crowd.picture()),
        samples(
            Scene::new(900, 700).disc([400.0, 380.0, 330.0], 128.0).noise(12.0, 1, 1).picture(),
        ),
        samples(Array2::<u8>::zeros((1, 1))),
        samples(Array2::<u8>::zeros((7, 9))),
        samples(fine_target().0.picture()),
        target_with_holes(),
        mask(0.0..=9.0),
        mask(34.5..=35.5),
    ];
    pictures.extend((10..16).map(|twentieths| {
        let scene =
            Scene::new(140, 140).ellipse([70.0, 70.0, 40.0], f64::from(twentieths) / 20.0, DARK);
        samples(scene.noise(3.0, 1, 1).picture())
    }));
    pictures.extend((0..16).map(|seed| samples(twelve_discs(seed).0.picture())));

    let mut gpu = Detector::new(Device::Cuda(0)).unwrap();
    let narrow = options(|options| (options.min_radius, options.max_radius) = (14.0, Some(40.0)));
    // In noise this gives more centres than the first list has room for.
    let dense = options(|options| options.edge_threshold = Some(0.01));
    for (index, picture) in pictures.iter().enumerate() {
        for options in [&Options::default(), &narrow, &dense] {
            let expected = detect(picture, options).unwrap();
            assert_eq!(gpu.run(picture, options).unwrap().circles, expected, "picture {index}");
        }
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_on_a_tiny_job() {
    let (picture, options) = (samples(target().noise(3.0, 1, 1).picture()), Options::default());
    let found = Detector::new(Device::Cuda(0)).unwrap().run(&picture, &options).unwrap();
    assert_eq!(found.circles, detect(&picture, &options).unwrap());
}
