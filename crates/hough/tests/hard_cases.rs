//! The detector where its levels, its frame or the pixel grid get in the way.

mod common;

use gpuvision_hough::{Circle, Detector, Device, Options, Samples};
use gpuvision_synthetic::scenes::{self, Scene, scattered};
use ndarray::Array2;

use self::common::{assert_finds, detect, geometry, options, samples};

fn circles(picture: &Samples) -> Vec<Circle> {
    detect(picture, &Options::default()).unwrap()
}

/// A picture whose grey depends on the distance from a centre.
fn radial([width, height]: [usize; 2], [x, y]: [f64; 2], grey: impl Fn(f64) -> f64) -> Array2<f64> {
    let distance = |(row, column): (usize, usize)| (column as f64 - x).hypot(row as f64 - y);
    Array2::from_shape_fn((height, width), |pixel| grey(distance(pixel)))
}

fn with_noise(picture: Array2<f64>, seed: u64) -> Samples {
    let noise = Scene::new(picture.ncols(), picture.nrows()).noise(1.0, 1, seed).picture();
    samples(picture + noise.mapv(f64::from))
}

fn in_bytes(picture: Array2<f64>) -> Samples {
    samples(picture.mapv(|grey| grey.round() as u8))
}

/// How much of a pixel at this distance from its centre a disc covers.
fn cover(distance: f64, radius: f64) -> f64 {
    (radius + 0.5 - distance).clamp(0.0, 1.0)
}

fn spot(sigma: f64) -> (Samples, scenes::Circle) {
    let side = (10.0 * sigma).max(150.0);
    let [x, y] = [side / 2.0 + 0.3, side / 2.0 - 0.8];
    let grey = |distance: f64| 1000.0 * (-0.5 * (distance / sigma).powi(2)).exp();
    (with_noise(radial([side as usize; 2], [x, y], grey), side as u64), [x, y, sigma])
}

#[test]
fn a_gaussian_spot_of_any_width_is_found_where_it_is_steepest() {
    for sigma in (8..=60).map(|halves| f64::from(halves) / 2.0) {
        let (picture, circle) = spot(sigma);
        assert_finds(&circles(&picture), &[circle], 0.08 * sigma);
    }
}

#[test]
fn a_disc_is_found_at_any_blur() {
    let [x, y, radius] = [149.4, 150.2, 40.0];
    for halves in 2..=20 {
        // The logistic curve is as steep as a step under a Gaussian blur of this sigma.
        let sigma = f64::from(halves) / 2.0;
        let grey = |distance: f64| 190.0 / (1.0 + (1.6 * (distance - radius) / sigma).exp());
        let picture = with_noise(radial([300, 300], [x, y], grey), halves as u64);
        assert_finds(&circles(&picture), &[[x, y, radius]], 1.0);
    }
}

#[test]
fn a_lens_that_darkens_the_corners_to_a_tenth_makes_no_circle() {
    let grey = |distance: f64| 200.0 * (distance / 300.0).atan().cos().powi(4);
    assert_finds(&circles(&with_noise(radial([640, 480], [320.0, 240.0], grey), 1)), &[], 0.0);
}

fn hairlines(pitch: usize, [x, y]: [f64; 2]) -> (Samples, Vec<scenes::Circle>) {
    let lines: Vec<_> = (2 * pitch..=180).step_by(pitch).map(|it| [x, y, it as f64]).collect();
    let ink = |distance: f64| -> f64 {
        lines.iter().map(|line| (1.0 - (distance - line[2]).abs()).max(0.0)).sum()
    };
    (in_bytes(radial([400, 400], [x, y], |distance| 230.0 - 200.0 * ink(distance))), lines)
}

#[test]
fn close_hairlines_are_measured_on_the_lines() {
    for pitch in 6..=8 {
        for centre in [[200.3, 199.6], [199.0, 200.0], [200.9, 200.5]] {
            let (picture, lines) = hairlines(pitch, centre);
            assert_finds(&circles(&picture), &lines, 0.5);
        }
    }
}

/// So many dots along each side, and a narrow margin.
fn grid(dots: usize, pitch: usize, radius: f64) -> (Samples, Vec<scenes::Circle>) {
    let middle = (pitch / 2) as f64;
    let cell = radial([pitch; 2], [middle; 2], |distance| 20.0 + 200.0 * cover(distance, radius));
    let tiles = Array2::from_shape_fn([dots * pitch; 2], |(y, x)| cell[(y % pitch, x % pitch)]);
    let mut picture = Array2::from_elem([dots * pitch + 4; 2], 20.0);
    picture.slice_mut(ndarray::s![2..2 + dots * pitch, 2..2 + dots * pitch]).assign(&tiles);
    let place = |index: usize| 2.0 + middle + (index * pitch) as f64;
    let all = (0..dots * dots).map(|dot| [place(dot % dots), place(dot / dots), radius]);
    (in_bytes(picture), all.collect())
}

#[test]
fn a_grid_gives_its_dots_and_nothing_else() {
    for (pitch, radius) in [(12, 5.0), (14, 4.0), (16, 7.0), (18, 8.0), (22, 10.0)] {
        let (picture, dots) = grid(20, pitch, radius);
        assert_finds(&circles(&picture), &dots, 0.3);
    }
}

fn stepped([x, y, radius]: scenes::Circle) -> Samples {
    in_bytes(radial([400, 400], [x, y], |distance| if distance < radius { 100.0 } else { 200.0 }))
}

#[test]
fn a_disc_with_stepped_edges_is_found_from_half_its_outline() {
    for radius in [15.0, 25.0, 40.0, 60.0, 96.0, 150.0] {
        for disc in [[0.0, 203.4, radius], [187.7, 399.0, radius]] {
            assert_finds(&circles(&stepped(disc)), &[disc], 0.5);
        }
    }
    let in_a_corner = [66.25, 51.75, 96.0];
    assert_finds(&circles(&stepped(in_a_corner)), &[in_a_corner], 0.5);
}

#[test]
fn a_field_of_view_may_overflow_the_frame() {
    let any_radius = options(|options| options.max_radius = Some(1000.0));
    for (size, radii) in
        [([640, 480], 250..=315), ([500, 500], 240..=265), ([1000, 1000], 500..=530)]
    {
        let [x, y] = size.map(|side| (side - 1) as f64 / 2.0);
        for radius in radii.step_by(5).map(f64::from) {
            let picture = in_bytes(radial(size, [x, y], |it| 200.0 * cover(it, radius)));
            assert_finds(&detect(&picture, &any_radius).unwrap(), &[[x, y, radius]], 0.5);
        }
    }
}

#[test]
fn transposing_changes_no_circle_at_the_limit_of_the_noise() {
    for seed in 0..20 {
        let discs = scattered([400, 300], [4, 3], [10.0, 45.0], seed);
        let picture = Scene::new(400, 300).discs(&discs, 12.0).noise(11.0, 1, seed).picture();
        let found = circles(&samples(picture.clone()));
        let transposed: Vec<_> = found.iter().map(geometry).map(|[x, y, r]| [y, x, r]).collect();
        assert!(found.len() >= 4);
        assert_finds(&circles(&samples(picture.t().to_owned())), &transposed, 0.05);
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_finds_the_same_circles() {
    let mut pictures = vec![hairlines(6, [200.3, 199.6]).0, grid(20, 12, 5.0).0];
    pictures.extend([4.0, 7.0, 13.0, 30.0].map(|sigma| spot(sigma).0));
    pictures.extend([[0.0, 203.4, 60.0], [199.5, 199.5, 210.0]].map(stepped));
    let (mut gpu, options) =
        (Detector::new(Device::Cuda(0)).unwrap(), options(|all| all.max_radius = Some(1000.0)));
    for (index, picture) in pictures.iter().enumerate() {
        let expected = detect(picture, &options).unwrap();
        assert_eq!(gpu.run(picture, &options).unwrap().circles, expected, "picture {index}");
    }
}
