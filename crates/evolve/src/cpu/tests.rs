//! Prices from the tables against really drawing the shape.

use std::num::NonZeroU8;

use gpuvision_samples::Samples;
use ndarray::Array3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::tabulate::{self, Table};
use super::*;
use crate::outline::{FULL_COVERAGE, Form, GRID, Outline, Point, Rect};
use crate::price::{FIXED_ONE, Paint, Paints, Sums, price};
use crate::random::Random;
use crate::round::Visit;
use crate::target::Target;

const FRAME: Rect = Rect { left: 0, top: 0, right: 21, bottom: 13 };
const BACKGROUND: Paint = Paint([40, 120, 200, 255]);

fn noise(seed: u64) -> Target {
    let mut random = Random::new(seed);
    let dim = (FRAME.bottom as usize, FRAME.right as usize, 4);
    let mut noise = || Samples::from(Array3::from_shape_simple_fn(dim, || random.below(256)));
    let mut target = Target::new(&(&noise()).into(), 255.0, 256);
    // Seed 0 leaves every pixel its full weight.
    if seed != 0 {
        target.weigh(&noise()).unwrap();
    }
    target
}

/// The sums inside an outline at this depth among the layers.
fn sums(target: &Target, layers: &[(Outline, Paint)], depth: usize, outline: Outline) -> Sums {
    let shapes: Vec<_> =
        layers.iter().map(|&(outline, paint)| Shape::given(outline, paint)).collect();
    let mut picture = Picture::new(target, &shapes);
    picture.scene.background = BACKGROUND.as_background();
    let (living, range) = (layers.len() as u32, outline.bounds());
    let (random, depth, window) = (Random::new(0), depth as u32, range.within(FRAME));
    let visit = Visit {
        random,
        subject: living,
        depth,
        ancestor: outline,
        range,
        window,
        reach: 0,
        widths: [0; 2],
    };
    let mut table = Table::default();
    tabulate::tabulate(&mut table, &picture, &visit);
    std::array::from_fn(|moment| outline.sides().map(|side| table.sum_along(side)[moment]).sum())
}

/// Whether a ray from a point, in pixels, crosses the outline an odd number of times.
fn contains(outline: &Outline, x: f64, y: f64) -> bool {
    let crosses = |side: &[Point; 2]| {
        let [[x0, y0], [x1, y1]] =
            side.map(|end| end.map(|value| f64::from(value) / f64::from(GRID)));
        (y0 < y) != (y1 < y) && x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)
    };
    outline.sides().filter(crosses).count() % 2 == 1
}

/// The squared error of the layers, painted on the pixels whose centres they contain.
fn drawn_error(target: &Target, layers: &[(Outline, Paint)]) -> f64 {
    let mut error = 0.0;
    for (index, wanted) in (0..).zip(target.levels()) {
        let (x, y) = (f64::from(index % FRAME.right) + 0.5, f64::from(index / FRAME.right) + 0.5);
        for (channel, wanted) in wanted.into_iter().enumerate() {
            let mut level = f64::from(BACKGROUND.0[channel]);
            for (_, Paint(rgba)) in layers.iter().filter(|(outline, _)| contains(outline, x, y)) {
                let colour = if channel < 3 { f64::from(rgba[channel]) } else { 255.0 };
                level += (colour - level) * f64::from(rgba[3]) / 255.0;
            }
            error += (f64::from(target.emphases[index as usize]) * (f64::from(wanted) - level)
                / 255.0)
                .powi(2);
        }
    }
    error
}

/// An L of whole pixels, which has a dent and may overhang the frame.
fn ell() -> impl Strategy<Value = Outline> {
    (-1..19, -1..11, [1..8, 1..8, 1..8, 1..8]).prop_map(|(x, y, [a, b, c, d])| {
        let corners = [[0, 0], [a + b, 0], [a + b, c], [a, c], [a, c + d], [0, c + d]];
        Outline::new(
            Form::POLYGON,
            &corners.map(|[across, down]| [(x + across) * GRID, (y + down) * GRID]),
        )
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(100) })]

    #[test]
    fn the_gain_is_what_drawing_gains_and_no_nearby_paint_gains_more(
        seed: u64,
        layers in prop::collection::vec((ell(), any::<[u8; 4]>().prop_map(Paint)), 6),
        depth in 0..=6_usize,
        outline in ell(),
    ) {
        let target = noise(seed);
        let drawn_gain = |paint| {
            let with_it = [&layers[..depth], &[(outline, paint)], &layers[depth..]].concat();
            drawn_error(&target, &layers) - drawn_error(&target, &with_it)
        };
        let sums = sums(&target, &layers, depth, outline);
        let priced = |alpha, palette: &[[u8; 3]]| {
            price(&sums, &Paints::new(NonZeroU8::new(alpha), palette), outline.thinness())
        };
        let (paint, gain) = priced(200, &[]);
        prop_assert!(paint.0[3] == 200 && (drawn_gain(paint) - f64::from(gain)).abs() < 1e-3);
        let palette: Vec<_> = layers.iter().map(|&(_, Paint([red, green, blue, _]))| [red, green, blue]).collect();
        let gains = palette.iter().map(|&[red, green, blue]| drawn_gain(Paint([red, green, blue, 200])));
        prop_assert!((drawn_gain(priced(200, &palette).0) - gains.fold(f64::MIN, f64::max)).abs() < 2e-3);
        let (paint, gain) = priced(0, &[]);
        prop_assert!((drawn_gain(paint) - f64::from(gain)).abs() < 1e-3);
        for (channel, step) in (0..4).flat_map(|channel| [(channel, -20), (channel, 20)]) {
            let mut other = paint;
            other.0[channel] = other.0[channel].saturating_add_signed(step);
            prop_assert!(drawn_gain(other) < 1.02 * f64::from(gain) + 1e-3);
        }
    }

    #[test]
    fn slanted_sides_enclose_the_area_that_sampling_finds(
        [a, b, c] in prop::array::uniform3([0..FRAME.right * GRID, 0..FRAME.bottom * GRID]),
    ) {
        let outline = Outline::triangle(a, b, c);
        // With nothing above, T² is 1.
        let area = sums(&noise(0), &[], 0, outline)[3] as f32 / (FIXED_ONE * FULL_COVERAGE as f32);
        let samples = |pixels: i32| (0..16 * pixels).map(|sample| (f64::from(sample) + 0.5) / 16.0);
        let inside = |y| samples(FRAME.right).filter(|&x| contains(&outline, x, y)).count();
        let sampled = samples(FRAME.bottom).map(inside).sum::<usize>() as f32 / 256.0;
        prop_assert!((area - sampled).abs() < 0.3, "{area} and {sampled}");
    }
}
