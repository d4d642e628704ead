//! The CPU's components against literal cases and a flood fill, and the GPU's against the CPU's.

use gpuvision_lanecc::{
    Connectivity, Device, Error, Foreground, Labeler, Labeling, Options, Rect, Run, Samples, Value,
};
use gpuvision_synthetic::masks;
use ndarray::{Array2, Array3, Axis, array};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const BOTH: [Connectivity; 2] = [Connectivity::Four, Connectivity::Eight];

fn options(connectivity: Connectivity, roi: Option<Rect>) -> Options {
    let mut options = Options::default();
    (options.connectivity, options.roi, options.labels) = (connectivity, roi, true);
    options
}

fn grey(mask: Array2<u8>) -> Samples {
    mask.insert_axis(Axis(2)).into()
}

fn label(mask: &Samples, connectivity: Connectivity) -> Labeling {
    Labeler::new(Device::Cpu).unwrap().run(mask, &options(connectivity, None)).unwrap()
}

fn label_with(mask: &Samples, set: impl FnOnce(&mut Options)) -> Labeling {
    let mut options = options(Connectivity::Eight, None);
    set(&mut options);
    Labeler::new(Device::Cpu).unwrap().run(mask, &options).unwrap()
}

/// The values 0 to 3 at random, in squares.
fn classes(width: usize, height: usize, block: usize, seed: u64) -> Array2<u8> {
    let bit = |seed| masks::blocks(width, height, block, 0.6, seed) / 255;
    2 * bit(seed) + bit(!seed)
}

/// The definition: flood equal values from each unlabelled foreground pixel in raster order.
fn flood_fill(mask: &Array2<u8>, connectivity: Connectivity) -> Array2<u32> {
    let (mut labels, mut count) = (Array2::zeros(mask.dim()), 0);
    for (start, &value) in mask.indexed_iter() {
        count += u32::from(value != 0 && labels[start] == 0);
        let mut stack = vec![start];
        while let Some((y, x)) = stack.pop() {
            if value != 0 && mask.get((y, x)) == Some(&value) && labels[(y, x)] == 0 {
                labels[(y, x)] = count;
                let steps = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (dy, dx)));
                let steps =
                    steps.filter(|(dy, dx)| connectivity == Connectivity::Eight || dy * dx == 0);
                stack.extend(
                    steps.map(|(dy, dx)| (y.wrapping_add_signed(dy), x.wrapping_add_signed(dx))),
                );
            }
        }
    }
    labels
}

/// Against sums over the pixels of each label.
fn assert_measures(found: &Labeling, expected: &Array2<u32>) {
    let mut members = vec![Vec::new(); found.components.len() + 1];
    expected
        .indexed_iter()
        .for_each(|((y, x), &label)| members[label as usize].push([x as u32, y as u32]));
    for (component, pixels) in found.components.iter().zip(&members[1..]) {
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            pixels.iter().map(|&[x, y]| of(x.into(), y.into())).sum::<f64>() / pixels.len() as f64
        };
        let (cx, cy, bounds, ellipse) =
            (mean(&|x, _| x), mean(&|_, y| y), component.bounds(), component.ellipse());
        assert_eq!((component.area() as usize, component.first_pixel()), (pixels.len(), pixels[0]));
        assert_eq!(component.centroid(), [cx, cy]);
        assert_eq!(pixels.iter().map(|pixel| pixel[0]).min(), Some(bounds.x));
        assert_eq!(pixels.iter().map(|pixel| pixel[0]).max(), Some(bounds.x + bounds.width - 1));
        assert_eq!(pixels[pixels.len() - 1][1], bounds.y + bounds.height - 1);
        let (sin, cos) = ellipse.orientation.to_radians().sin_cos();
        let along = mean(&|x, y| ((x - cx) * cos + (y - cy) * sin).powi(2));
        let across = mean(&|x, y| ((y - cy) * cos - (x - cx) * sin).powi(2));
        assert!((4.0 * along.sqrt() - ellipse.major_axis).abs() < 1e-6);
        assert!((4.0 * across.sqrt() - ellipse.minor_axis).abs() < 1e-6);
    }
}

#[test]
fn corners_join_with_eight_neighbours_only() {
    let mask = grey(array![[1, 0, 1], [0, 1, 0]]);
    assert_eq!(label(&mask, Connectivity::Four).labels.unwrap(), array![[1, 0, 2], [0, 3, 0]]);
    assert_eq!(label(&mask, Connectivity::Eight).labels.unwrap(), array![[1, 0, 1], [0, 1, 0]]);
}

#[test]
fn a_spiral_is_one_component() {
    assert_eq!(label(&grey(masks::spiral(1001)), Connectivity::Four).components.len(), 1);
}

#[test]
fn a_falling_diagonal_points_toward_positive_y() {
    let component = label(&grey(Array2::eye(3)), Connectivity::Eight).components[0];
    let ellipse = component.ellipse();
    assert_eq!(
        (component.centroid(), ellipse.orientation, ellipse.minor_axis),
        ([1.0, 1.0], 45.0, 0.0)
    );
    assert!((ellipse.major_axis - 4.0 * (4.0_f64 / 3.0).sqrt()).abs() < 1e-12);
}

#[test]
fn a_column_stands_at_plus_ninety_degrees() {
    assert_eq!(
        label(&grey(Array2::ones((5, 1))), Connectivity::Four).components[0].ellipse().orientation,
        90.0
    );
}

#[test]
fn moments_past_64_bits_are_kept() {
    let length = 5_000_000;
    let ellipse =
        label(&grey(Array2::ones((2, length))), Connectivity::Four).components[0].ellipse();
    assert!((ellipse.major_axis / (4.0 * length as f64 / 12_f64.sqrt()) - 1.0).abs() < 1e-12);
    assert!((ellipse.minor_axis - 2.0).abs() < 1e-12);
}

#[test]
fn black_transparent_and_nan_pixels_are_background() {
    let colours = array![[[0_u8, 0, 1, 255], [0, 0, 0, 255], [9, 0, 0, 1], [9, 9, 9, 0]]].into();
    assert_eq!(label(&colours, Connectivity::Four).labels.unwrap(), array![[1, 0, 2, 0]]);
    let floats = array![[[-0.5_f32], [f32::NAN], [1e-40], [-0.0]]].into();
    assert_eq!(label(&floats, Connectivity::Four).labels.unwrap(), array![[1, 0, 2, 0]]);
}

#[test]
fn the_background_and_ignored_values_are_left_out() {
    let set = |options: &mut Options| {
        options.foreground = Foreground::AllBut(Value::Grey(255.0));
        options.ignored = vec![Value::Grey(7.0)];
    };
    let greys = grey(array![[0, 255, 8, 7, 6]]);
    assert_eq!(label_with(&greys, set).labels.unwrap(), array![[1, 0, 2, 0, 3]]);
    let colours = array![[[0_u8, 0, 0], [255, 255, 255], [7, 7, 8], [7, 7, 7]]].into();
    assert_eq!(label_with(&colours, set).labels.unwrap(), array![[1, 0, 2, 0]]);
    let found = label_with(&colours, |all| all.ignored = vec![Value::Colour([7.0, 7.0, 8.0])]);
    assert_eq!((found.labels.unwrap(), found.foreground_share), (array![[0, 1, 0, 2]], 0.5));
}

#[test]
fn a_float_at_the_threshold_is_foreground() {
    let map = array![[[0.7_f32], [0.69], [f32::NAN], [1.0]]].into();
    let found = label_with(&map, |options| options.foreground = Foreground::AtLeast(0.7));
    assert_eq!(found.labels.unwrap(), array![[1, 0, 0, 2]]);
}

#[test]
fn values_too_close_for_a_double_do_not_join() {
    let ids = array![[[u64::MAX], [u64::MAX], [u64::MAX - 1]]].into();
    assert_eq!(label_with(&ids, |all| all.by_value = true).labels.unwrap(), array![[1, 1, 2]]);
}

#[test]
fn labels_count_what_the_drops_leave() {
    let mask = grey(array![[1, 0, 1, 1, 0, 1, 0, 0], [0, 0, 1, 1, 0, 0, 1, 1]]);
    let first_row = |area, extent| {
        let found = label_with(&mask, |all| (all.min_area, all.min_extent) = (area, extent));
        (found.components.len(), found.labels.unwrap().row(0).to_vec())
    };
    assert_eq!(first_row(3, 0), (2, vec![0, 0, 1, 1, 0, 2, 0, 0]));
    assert_eq!(first_row(4, 0), (1, vec![0, 0, 1, 1, 0, 0, 0, 0]));
    assert_eq!(first_row(0, 3), (1, vec![0, 0, 0, 0, 0, 1, 0, 0]));
}

#[test]
fn an_outline_spans_the_gaps_in_a_row() {
    let found = label_with(&grey(array![[1, 0, 1, 0, 1], [0, 1, 0, 0, 0]]), |all| all.runs = true);
    let Run { y, start, end, label, .. } = found.runs().unwrap()[2];
    assert_eq!((y, start..end, label), (0, 4..5, 2));
    let outlines = found.outlines().unwrap();
    assert_eq!(outlines.iter().collect::<Vec<_>>(), [&[[0, 2], [1, 1]][..], &[[4, 4]]]);
}

#[test]
fn a_region_keeps_whole_image_coordinates_and_must_lie_inside() {
    let (mask, mut labeler) = (grey(Array2::ones((2, 4))), Labeler::new(Device::Cpu).unwrap());
    let roi = Rect { x: 2, y: 1, width: 2, height: 1 };
    let found = labeler.run(&mask, &options(Connectivity::Four, Some(roi))).unwrap();
    assert_eq!((found.components[0].bounds(), found.components[0].centroid()), (roi, [2.5, 1.0]));
    assert_eq!(found.labels.unwrap(), array![[0, 0, 0, 0], [0, 0, 1, 1]]);
    for roi in [Rect { width: 3, ..roi }, Rect { height: 0, ..roi }, Rect { x: u32::MAX, ..roi }] {
        assert!(matches!(
            labeler.run(&mask, &options(Connectivity::Four, Some(roi))),
            Err(Error::Roi(_))
        ));
    }
}

#[test]
fn components_cross_the_seams_of_strips() {
    for (connectivity, density) in BOTH.into_iter().zip([0.59, 0.41]) {
        let mask = masks::blocks(4096, 200, 1, density, 1);
        assert!(
            label(&grey(mask.clone()), connectivity).labels.unwrap()
                == flood_fill(&mask, connectivity)
        );
    }
    let mask = classes(4096, 200, 1, 1);
    let found = label_with(&grey(mask.clone()), |options| options.by_value = true);
    assert!(found.labels.unwrap() == flood_fill(&mask, Connectivity::Eight));
}

#[test]
fn measurements_and_runs_cross_the_seams_of_strips() {
    let random = [0.3, 0.45, 0.6].map(|density| masks::blocks(4001, 133, 1, density, 2));
    let patterns = [masks::spiral(1001), masks::checkerboard(601), masks::dots(601)];
    for (mask, connectivity) in
        random.iter().chain(&patterns).flat_map(|mask| BOTH.map(|it| (mask, it)))
    {
        let expected = flood_fill(mask, connectivity);
        let found = label_with(&grey(mask.clone()), |all| {
            (all.connectivity, all.runs) = (connectivity, true)
        });
        assert!(found.labels.as_ref() == Some(&expected));
        assert_measures(&found, &expected);

        let mut runs =
            found.runs().unwrap().iter().map(|run| (run.y, run.start..run.end, run.label));
        for (row, y) in expected.as_slice().unwrap().chunks(mask.ncols()).zip(0..) {
            row.chunk_by(u32::eq).fold(0, |start, run| {
                let end = start + run.len() as u32;
                assert!(run[0] == 0 || runs.next() == Some((y, start..end, run[0])));
                end
            });
        }
        assert_eq!(runs.next(), None);
    }
}

#[test]
fn colours_join_by_value_whatever_their_alpha() {
    let (mask, alpha) = (classes(1500, 9, 1, 3), classes(1500, 9, 1, 4));
    let colours = Array3::from_shape_fn((9, 1500, 4), |(y, x, channel)| match channel {
        3 => 1 + u16::from(alpha[(y, x)]),
        _ => u16::from(usize::from(mask[(y, x)]) == channel + 1),
    });
    let found = label_with(&colours.into(), |options| options.by_value = true);
    assert!(found.labels.unwrap() == flood_fill(&mask, Connectivity::Eight));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn labels_by_value_are_those_of_a_flood_fill(
        width in 1..100_usize,
        height in 1..20_usize,
        block in 1..3_usize,
        seed: u64,
        which in 0..2_usize,
    ) {
        let mask = classes(width, height, block, seed);
        let set = |all: &mut Options| (all.by_value, all.connectivity) = (true, BOTH[which]);
        let expected = flood_fill(&mask, BOTH[which]);
        prop_assert_eq!(label_with(&grey(mask), set).labels, Some(expected));
    }

    #[test]
    fn labels_and_measurements_are_those_of_a_flood_fill(
        width in 1..200_usize,
        height in 1..20_usize,
        block in 1..4_usize,
        density in 0.0..1.0,
        seed: u64,
        which in 0..2_usize,
    ) {
        let mask = masks::blocks(width, height, block, density, seed);
        let (expected, found) = (flood_fill(&mask, BOTH[which]), label(&grey(mask), BOTH[which]));
        prop_assert_eq!(found.labels.as_ref(), Some(&expected));

        assert_measures(&found, &expected);
    }
}

/// With both connectivities, by value and not.
fn assert_devices_agree(masks: impl IntoIterator<Item = Samples>, set: impl Fn(&mut Options)) {
    let [mut cpu, mut gpu] =
        [Device::Cpu, Device::Cuda(0)].map(|device| Labeler::new(device).unwrap());
    for mask in masks {
        for (connectivity, by_value) in BOTH.into_iter().flat_map(|it| [(it, false), (it, true)]) {
            let mut options = options(connectivity, None);
            (options.by_value, options.runs) = (by_value, true);
            set(&mut options);
            let [expected, found] = [&mut cpu, &mut gpu].map(|on| on.run(&mask, &options).unwrap());
            let case = format!("{:?}, {options:?}", mask.dim());
            assert!(found.labels == expected.labels, "labels of {case}");
            assert!(found.runs() == expected.runs(), "runs of {case}");
            assert!(found.components == expected.components, "components of {case}");

            (options.skip_components, options.runs) = (true, false);
            let bare = gpu.run(&mask, &options).unwrap();
            assert!((bare.count, bare.labels) == (expected.count, expected.labels), "bare {case}");
        }
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_around_the_edges_of_words_and_tiles() {
    let sizes = [1, 31, 32, 33, 255, 256, 257, 513]
        .into_iter()
        .flat_map(|w| [1, 31, 32, 33, 65].map(|h| (w, h)));
    let masks = sizes.flat_map(|(w, h)| {
        let binary = [0.0, 0.4, 0.6, 0.9, 1.0].map(|density| masks::blocks(w, h, 1, density, 2));
        binary.into_iter().chain([1, 3].map(|block| classes(w, h, block, 2))).map(grey)
    });
    assert_devices_agree(masks, |_| {});
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_on_long_chains_crowded_tiles_and_extreme_shapes() {
    let random = [1, 4].map(|block| masks::blocks(3001, 2003, block, 0.5, 3));
    let patterns = [
        masks::spiral(2049),
        masks::checkerboard(1000),
        masks::dots(1000),
        classes(2048, 1000, 5, 3),
        1 + masks::checkerboard(600) / 255,
    ];
    let extremes = [Array2::ones((2, 5_000_000)), Array2::ones((5_000_000, 1))];
    assert_devices_agree(random.into_iter().chain(patterns).chain(extremes).map(grey), |_| {});
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_on_colours_types_and_regions() {
    let masks = (1..=4).flat_map(|channels| {
        let noise = masks::blocks(300 * channels, 70, 1, 0.45, 4);
        let set: Array3<u8> = noise.into_shape_with_order((70, 300, channels)).unwrap();
        let floats = set.mapv(|value| if value == 0 { f32::NAN } else { -1e-40 });
        [
            set.mapv(|value| u16::from(value) << 8).into(),
            set.mapv(|value| -i64::from(value)).into(),
            floats.into(),
        ]
    });
    assert_devices_agree(masks, |all| all.roi = Some(Rect { x: 7, y: 3, width: 290, height: 60 }));
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_on_every_foreground_and_drop() {
    let choices: [fn(&mut Options); 6] = [
        |all| all.foreground = Foreground::AllBut(Value::Grey(3.0)),
        |all| all.foreground = Foreground::AtLeast(1.5),
        |all| all.foreground = Foreground::AtLeast(300.0),
        |all| all.ignored = vec![Value::Grey(2.0), Value::Grey(-1.0)],
        |all| all.min_area = 5,
        |all| all.min_extent = 4,
    ];
    let colours = classes(3 * 90, 70, 2, 5).into_shape_with_order((70, 90, 3)).unwrap();
    let floats = classes(300, 70, 1, 5).mapv(f32::from).insert_axis(Axis(2));
    let masks =
        [grey(classes(320, 70, 1, 5)), grey(classes(321, 70, 1, 5)), colours.into(), floats.into()];
    for choice in choices {
        assert_devices_agree(masks.clone(), choice);
    }
    assert_devices_agree([masks[2].clone()], |all| {
        all.ignored = vec![Value::Colour([3.0, 3.0, 1.0])]
    });
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_on_a_tiny_job() {
    assert_devices_agree(
        [masks::blocks(257, 33, 1, 0.4, 2), classes(257, 33, 3, 2)].map(grey),
        |_| {},
    );
}
