//! Ellipses, outlines that are not exact, and whole things.

#[expect(dead_code, reason = "its checks are for circles")]
mod common;

use gpuvision_hough::{Circle, Detector, Device, Options, Polarity, Samples, Shape};
use gpuvision_synthetic::scenes::{self, BACKGROUND, Ellipse, Scene, flattened, scattered};
use ndarray::{Axis, s, stack};

use self::common::{detect, options, samples};

const BRIGHT: f64 = 200.0;
const DARK: f64 = 40.0;

fn asking(shape: Shape, tolerance: f64) -> Options {
    options(|all| (all.shape, all.tolerance) = (shape, tolerance))
}

fn find(scene: &Scene, options: &Options) -> Vec<Circle> {
    detect(&samples(scene.picture()), options).unwrap()
}

fn ellipses(scene: &Scene) -> Vec<Circle> {
    find(scene, &asking(Shape::Ellipse, 0.0))
}

fn geometry(found: &Circle) -> Ellipse {
    let [a, b] = found.half_axes();
    [found.x, found.y, a, b, found.angle()]
}

/// An angle counts by how far it moves the outline.
#[track_caller]
fn assert_finds(found: &[Circle], expected: &[Ellipse], tolerance: f64) {
    let found: Vec<_> = found.iter().map(geometry).collect();
    for true_one in expected {
        let is_near = |other: &Ellipse| {
            let swing = (true_one[4] - other[4]).to_radians().sin() * (true_one[2] - true_one[3]);
            (0..4).map(|i| true_one[i] - other[i]).chain([swing]).all(|it| it.abs() <= tolerance)
        };
        assert!(found.iter().any(is_near), "{true_one:?} is not among {found:?}");
    }
    assert_eq!(found.len(), expected.len(), "{found:?}");
}

fn twelve(least_ratio: f64, wobble: f64, seed: u64) -> (Scene, Vec<Ellipse>) {
    let size = [520 + seed as usize % 4, 390 + seed as usize / 4 % 4];
    let all = flattened(&scattered(size, [4, 3], [18.0, 54.0], seed), least_ratio, seed);
    (Scene::new(size[0], size[1]).ovals(&all, wobble, 70.0).noise(2.0, 1, seed), all)
}

#[test]
fn ellipses_down_to_one_to_four_are_measured_finely() {
    for (scene, all) in (0..12).map(|seed| twelve(0.25, 0.0, seed)) {
        let found = ellipses(&scene);
        assert_finds(&found, &all, 0.3);
        assert!(found.iter().all(|it| it.coverage > 0.9 && it.angle().abs() <= 90.0));
    }
}

#[test]
fn an_upright_ellipse_lies_at_90_degrees_and_has_its_mean() {
    let picture =
        samples(Scene::new(80, 120).oval([40.0, 60.0, 45.0, 15.0, 90.0], 0.0, DARK).picture());
    let [found] = detect(&picture, &asking(Shape::Ellipse, 0.0)).unwrap()[..] else { panic!() };
    assert!(found.angle() > 89.99 && (found.radius - 30.0).abs() < 0.1, "{found:?}");
    assert!((found.mean_inside(&picture)[0] - DARK).abs() < 1.0);
}

#[test]
fn an_ellipse_may_be_half_hidden_cut_by_the_frame_or_fainter_than_the_noise() {
    let [back, front] = [[90.0, 80.0, 60.0, 30.0, 15.0], [140.0, 95.0, 60.0, 45.0, -70.0]];
    let cut = [290.0, 90.0, 70.0, 40.0, 30.0];
    let scene = Scene::new(300, 190).ovals(&[back, front, cut], 0.0, 70.0).noise(2.0, 1, 1);
    assert_finds(&ellipses(&scene), &[back, front, cut], 0.7);

    let faint = [150.0, 140.0, 110.0, 60.0, -35.0];
    let scene = Scene::new(300, 300).oval(faint, 0.0, BACKGROUND + 10.0).noise(12.0, 1, 1);
    assert_finds(&ellipses(&scene), &[faint], 1.5);
}

#[test]
fn a_thin_stroke_is_one_ring() {
    let side = |by: f64| [80.0, 60.0, 60.0 + by, 35.0 + by, 20.0];
    let scene = Scene::new(160, 120).oval(side(1.2), 0.0, DARK).oval(side(-1.2), 0.0, BACKGROUND);
    let found = ellipses(&scene.noise(2.0, 1, 1));
    assert_finds(&found, &[side(0.0)], 0.2);
    assert_eq!(found[0].polarity, Polarity::Ring);
}

#[test]
fn polygons_and_texture_are_not_ellipses() {
    for (sides, radius) in (3..=6).flat_map(|sides| [20.0, 35.0, 60.0].map(|it| (sides, it))) {
        let scene = Scene::new(140, 140).polygon([70.0, 70.0, radius], sides, radius, DARK);
        assert_finds(&ellipses(&scene.noise(3.0, 1, 1)), &[], 0.0);
    }
    for (grain, tolerance) in [(1, 0.0), (3, 0.0), (5, 0.0), (1, 0.15), (2, 0.15)] {
        let texture = Scene::new(256, 256).noise(20.0, grain, 1);
        assert_finds(&find(&texture, &asking(Shape::Ellipse, tolerance)), &[], 0.0);
    }
}

#[test]
fn a_tolerance_finds_deformed_outlines_once_each() {
    for (scene, all) in (0..4).map(|seed| twelve(0.7, 0.1, seed)) {
        assert_finds(&find(&scene, &asking(Shape::Ellipse, 0.15)), &all, 2.5);
    }
    let blob = [70.0, 70.0, 45.0, 45.0, 0.0];
    let scene = Scene::new(140, 140).oval(blob, 0.11, DARK).noise(2.0, 1, 1);
    assert_finds(&find(&scene, &asking(Shape::Circle, 0.15)), &[blob], 1.5);
    assert!(find(&scene, &Options::default()).iter().all(|it| it.radius < 40.0));
}

#[test]
fn a_tolerance_leaves_the_axes_of_an_exact_ellipse_alone() {
    for (b, tolerance) in [(20.0, 0.15), (20.0, 0.2), (27.0, 0.3), (40.0, 0.5)] {
        let long = [110.0, 90.0, 80.0, b, 30.0];
        let scene = Scene::new(220, 180).oval(long, 0.0, DARK).noise(2.0, 1, 1);
        assert_finds(&find(&scene, &asking(Shape::Ellipse, tolerance)), &[long], 0.3);
    }
}

#[test]
fn a_loose_circle_is_neither_the_side_of_an_ellipse_nor_lost_to_one_that_the_radii_exclude() {
    let mut loose = asking(Shape::Circle, 0.15);
    let scene = Scene::new(200, 200).oval([100.0, 100.0, 60.0, 30.0, 30.0], 0.0, DARK);
    assert!(find(&scene.noise(2.0, 1, 1), &loose).iter().all(|it| it.coverage > 0.33));

    let steps = [50.0, 36.0].map(|radius| [70.0, 70.0, radius, radius, 0.0]);
    let scene = Scene::new(140, 140).oval(steps[0], 0.0, 160.0).oval(steps[1], 0.0, BRIGHT);
    loose.max_radius = Some(40.0);
    assert_finds(&find(&scene, &loose), &steps[1..], 0.2);
}

#[test]
fn a_gaussian_spot_of_any_width_is_an_ellipse() {
    for sigma in (5..=30).map(f64::from) {
        let noise = Scene::new(330, 330).noise(1.0, 1, 1).picture();
        let spot = ndarray::Array2::from_shape_fn(noise.dim(), |(y, x)| {
            let distance = (x as f64 - 164.3).hypot(y as f64 - 165.6) / sigma;
            1000.0 * (-0.5 * distance * distance).exp() + f64::from(noise[(y, x)])
        });
        let found = detect(&samples(spot), &asking(Shape::Ellipse, 0.0)).unwrap();
        assert_finds(&found, &[[164.3, 165.6, sigma, sigma, 0.0]], 0.1 * sigma);
    }
}

#[test]
fn outermost_drops_what_lies_inside_and_keeps_what_overlaps() {
    let things = [[110.0, 100.0, 90.0, 60.0, 0.0], [215.0, 100.0, 45.0, 40.0, 30.0]];
    let (rim, detail) = ([110.0, 100.0, 75.0, 46.0, 0.0], [80.0, 100.0, 16.0, 12.0, 50.0]);
    // Inside the first's longer half axis, but beside its outline.
    let beside = [110.0, 20.0, 14.0, 11.0, 10.0];
    let scene = Scene::new(280, 190).ovals(&[things[0], rim, detail, beside], 0.0, 70.0);
    let (scene, mut options) =
        (scene.oval(things[1], 0.0, BRIGHT + 50.0), asking(Shape::Ellipse, 0.0));
    assert_eq!(find(&scene, &options).len(), 5);
    options.outermost = true;
    assert_finds(&find(&scene, &options), &[things[0], things[1], beside], 0.5);
    options.max_radius = Some(30.0);
    assert_finds(&find(&scene, &options), &[detail, beside], 0.5);
}

#[test]
fn mirroring_transposing_inverting_and_threads_change_nothing() {
    let (picture, options) = (twelve(0.3, 0.0, 5).0.picture(), asking(Shape::Ellipse, 0.0));
    let find = |picture| detect(&samples(picture), &options).unwrap();
    let (plain, last) = (find(picture.clone()), (picture.ncols() - 1) as f64);
    let moved =
        |by: &dyn Fn(Ellipse) -> Ellipse| plain.iter().map(geometry).map(by).collect::<Vec<_>>();

    let mirrored = moved(&|[x, y, a, b, angle]| [last - x, y, a, b, -angle]);
    assert_finds(&find(picture.slice(s![.., ..;-1]).to_owned()), &mirrored, 0.05);
    let transposed = moved(&|[x, y, a, b, angle]| [y, x, a, b, 90.0 - angle]);
    assert_finds(&find(picture.t().to_owned()), &transposed, 0.05);
    assert_finds(&find(picture.mapv(|grey| 255 - grey)), &moved(&|same| same), 0.05);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    assert_eq!(pool.install(|| find(picture.clone())), plain);
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_finds_the_same_ellipses_alone_and_in_a_film() {
    let (sample, noise) = (scenes::sample(), Scene::new(480, 320).noise(6.0, 2, 1).picture());
    let mut pictures: Vec<Samples> = vec![stack![Axis(2), noise, sample, sample].into()];
    pictures.extend([sample, noise, ndarray::Array2::zeros((7, 9))].map(samples));
    // Seeds 16 apart give one size, and so share their launches.
    pictures.extend([1, 17, 33, 6, 22].map(|seed| samples(twelve(0.3, 0.02, seed).0.picture())));
    let views: Vec<_> = pictures.iter().map(Into::into).collect();

    let mut gpu = Detector::new(Device::Cuda(0)).unwrap();
    let mut dense = asking(Shape::Ellipse, 0.0);
    // In noise this gives more edges than the first list has room for.
    dense.edge_threshold = Some(0.01);
    let loose = [Shape::Circle, Shape::Ellipse].map(|shape| asking(shape, 0.15));
    for options in loose.iter().chain([&asking(Shape::Ellipse, 0.0), &dense]) {
        for (picture, found) in pictures.iter().zip(gpu.run_frames(&views, options).unwrap()) {
            assert_eq!(found.circles, detect(picture, options).unwrap());
        }
    }
}
