//! The CPU's tables against literal cases and geometry, and the GPU's against the CPU's.

use std::f64::consts::PI;

use gpuvision_measure::{
    Channel, Columns, Device, Error, Labelled, Measurements, Measurer, Options, Values, View,
};
use gpuvision_synthetic::volumes;
use ndarray::{Array3, array};

fn attempt(
    device: Device,
    labels: View,
    images: &[View],
    spacing: [f64; 3],
    columns: Option<&[&str]>,
) -> Result<Measurements, Error> {
    let channels: Vec<_> = images.iter().cloned().map(Channel::new).collect();
    let (mut input, mut options) = (Labelled::new(&labels), Options::default());
    (input.channels, input.spacing) = (&channels, spacing);
    options.columns = columns.map(|names| names.iter().map(|&name| name.to_owned()).collect());
    options.contacts = true;
    Measurer::new(device)?.run(&input, &options)
}

fn measure(labels: &Array3<u32>, images: &[View], spacing: [f64; 3]) -> Measurements {
    attempt(Device::Cpu, labels.view().into(), images, spacing, None).unwrap()
}

fn column(table: &Columns, name: &str) -> Vec<f64> {
    match table.get(name).expect(name) {
        Values::Integers(values) => values.iter().map(|&it| it as f64).collect(),
        Values::Bools(values) => values.iter().map(|&it| it.into()).collect(),
        Values::Floats(values) => values.clone(),
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn assert_near(table: &Columns, name: &str, expected: &[f64], tolerance: f64) {
    let found = column(table, name);
    let is_near =
        |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * b.abs() || (a.is_nan() && b.is_nan());
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_near),
        "{name}: {found:?}"
    );
}

/// A ball or a disc, off the centres of the voxels.
fn ball(shape: (usize, usize, usize), spacing: [f64; 3], radius: f64) -> Array3<u32> {
    Array3::from_shape_fn(shape, |(z, y, x)| {
        let offset =
            |at: usize, length: usize, step: f64| (at as f64 - 0.493 * (length - 1) as f64) * step;
        let offsets = [
            offset(x, shape.2, spacing[0]),
            offset(y, shape.1, spacing[1]),
            offset(z, shape.0, spacing[2]),
        ];
        u32::from(offsets.iter().map(|it| it * it).sum::<f64>() < radius * radius)
    })
}

#[test]
fn a_picture_has_its_sizes_places_and_contacts() {
    let labels =
        array![[[0, 0, 0, 0, 0], [0, 9, 9, u32::MAX, 4], [0, 9, 9, u32::MAX, 0], [0, 0, 0, 0, 0]]];
    let Measurements { regions, contacts, .. } = measure(&labels, &[], [2.0, 3.0, 7.0]);
    let nan = f64::NAN;
    for (name, expected) in [
        ("label", [4.0, 9.0, u32::MAX.into()]),
        ("volume", [6.0, 24.0, 12.0]),
        ("centroid_x", [4.0, 1.5, 3.0]),
        ("max_y", [1.0, 2.0, 2.0]),
        ("touches_border", [1.0, 0.0, 0.0]),
        ("world_x", [nan; 3]),
        ("major_axis", [0.0, 6.0, 6.0]),
        ("middle_axis", [nan; 3]),
        ("minor_axis", [0.0, 4.0, 0.0]),
        ("inscribed_radius", [3.0; 3]),
        ("neighbors", [1.0, 1.0, 2.0]),
    ] {
        assert_near(&regions, name, &expected, 1e-15);
    }
    for (name, expected) in [
        ("label", [4.0, 9.0]),
        ("neighbor", [u32::MAX.into(); 2]),
        ("faces", [1.0, 2.0]),
        ("area", [3.0, 6.0]),
        ("centroid_x", [3.5, 2.5]),
        ("centroid_y", [1.0, 1.5]),
        ("throat_radius", [3.0, 3.0]),
    ] {
        assert_near(contacts.as_ref().unwrap(), name, &expected, 1e-15);
    }
}

#[test]
fn a_ball_and_a_disc_measure_as_geometry_says_at_any_spacing() {
    for spacing in [[1.0; 3], [1.0, 1.0, 3.0], [0.7, 2.0, 1.0]] {
        let of_ball = measure(&ball((70, 70, 99), spacing, 30.0), &[], spacing).regions;
        assert_near(&of_ball, "surface", &[4.0 * PI * 900.0], 0.01);
        let of_disc = measure(&ball((1, 70, 99), spacing, 30.0), &[], spacing).regions;
        assert_near(&of_disc, "surface", &[2.0 * PI * 30.0], 0.02);
        for table in [&of_ball, &of_disc] {
            assert_near(table, "sphericity", &[1.0], 0.02);
            assert_near(table, "inscribed_radius", &[30.0], 0.03);
            ["diameter", "major_axis", "minor_axis"]
                .iter()
                .for_each(|name| assert_near(table, name, &[60.0], 0.01));
        }
    }
}

#[test]
fn a_slanted_line_has_one_axis_and_moments_past_64_bits_are_kept() {
    let diagonal = Array3::from_shape_fn((5, 5, 5), |(z, y, x)| u32::from(z == y && y == 4 - x));
    let table = measure(&diagonal, &[], [1.0; 3]).regions;
    assert_near(&table, "major_axis", &[(20.0_f64 * 6.0).sqrt()], 1e-14);
    assert!(column(&table, "middle_axis")[0] < 1e-6);

    let table = measure(&Array3::ones((1, 1, 5_000_000)), &[], [1.0; 3]).regions;
    assert_near(&table, "major_axis", &[4.0 * 5e6 / 12_f64.sqrt()], 1e-12);
}

#[test]
fn values_leave_out_nan_and_keep_their_spread_on_a_high_floor() {
    let (labels, nan) = (array![[[1, 1, 1, 2, 3, 3]]], f64::NAN);
    let (holed, high) = (
        array![[[-1.0, nan, 3.0, nan, 1.0, f64::INFINITY]]],
        array![[[0, 1, 2, 0, 7, 7]]] + 4_000_000_000_u32,
    );
    let table = measure(&labels, &[holed.view().into(), high.view().into()], [1.0; 3]).regions;
    for (name, expected) in [
        ("mean_0", [1.0, nan, nan]),
        ("std_0", [2.0, nan, nan]),
        ("min_0", [-1.0, nan, 1.0]),
        ("sum_0", [2.0, 0.0, nan]),
        ("std_1", [(2.0_f64 / 3.0).sqrt(), 0.0, 0.0]),
        ("sum_1", [12e9 + 3.0, 4e9, 8e9 + 14.0]),
    ] {
        assert_near(&table, name, &expected, 1e-15);
    }
}

#[test]
fn with_no_background_there_are_no_radii_and_with_nothing_else_no_rows() {
    let full = measure(&array![[[1, 2]]], &[], [1.0; 3]);
    assert_near(&full.regions, "inscribed_radius", &[f64::NAN; 2], 0.0);
    assert_near(&full.contacts.unwrap(), "throat_radius", &[f64::NAN], 0.0);
    let empty = measure(&array![[[0, 0]]], &[], [1.0; 3]);
    assert!(empty.regions.is_empty() && empty.contacts.unwrap().is_empty());
}

#[test]
fn any_column_alone_is_that_of_the_whole_table() {
    let labels = volumes::field((9, 20, 30), 1).mapv(|it| u32::from(it) / 20_000);
    let view = View::from(labels.view());
    let images = [view.clone()];
    for (name, values) in measure(&labels, &images, [1.0; 3]).regions.into_vec() {
        let alone = attempt(Device::Cpu, view.clone(), &images, [1.0; 3], Some(&[&name]))
            .unwrap()
            .regions
            .into_vec();
        assert_eq!(format!("{:?}", alone.last().unwrap()), format!("{:?}", (name, values)));
    }
}

#[test]
fn what_cannot_be_measured_is_named() {
    let (labels, halves, longer) = (array![[[1, 2]]], array![[[1.0, 2.5]]], array![[[1, 2, 3]]]);
    let refusal = |labels: View, images: &[View], columns| {
        attempt(Device::Cpu, labels, images, [1.0; 3], columns).unwrap_err()
    };
    assert!(
        matches!(refusal(halves.view().into(), &[], None), Error::Labels(cause) if cause.ends_with("2.5"))
    );
    let images = [halves.view().into(), longer.view().into()];
    assert!(matches!(refusal(labels.view().into(), &images, None), Error::Channel(1, _)));
    for name in [&["girth"], &["mean_1"]] {
        assert!(
            refusal(labels.view().into(), &images[..1], Some(name)).to_string().contains(name[0])
        );
    }
}

/// As text, since a cell may be NaN.
fn assert_devices_agree(labels: &Array3<u32>) {
    let noise = volumes::noise(labels.dim(), 1000, 7);
    let wild = noise.mapv(|it| {
        if it < 50 { f64::NAN } else { (f64::from(it) / 30.0).exp() * (f64::from(it % 3) - 1.0) }
    });
    let images = [noise.view().into(), wild.view().into()];
    let [cpu, gpu] = [Device::Cpu, Device::Cuda(0)].map(|device| {
        let found = attempt(device, labels.view().into(), &images, [0.3, 0.5, 1.1], None).unwrap();
        [found.regions.into_vec(), found.contacts.unwrap().into_vec()].concat()
    });
    for (cpu, gpu) in cpu.iter().zip(gpu) {
        assert!(format!("{cpu:?}") == format!("{gpu:?}"), "{} of {:?}", cpu.0, labels.dim());
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_on_odd_sizes_and_sparse_labels() {
    for shape in
        [(1, 1, 1), (1, 1, 700), (1, 300, 1), (300, 1, 1), (1, 67, 290), (7, 33, 31), (19, 65, 41)]
    {
        let smooth = volumes::field(shape, 1).mapv(|it| u32::from(it) / 9000);
        assert_devices_agree(&smooth.mapv(|it| it.saturating_sub(2)));
        assert_devices_agree(
            &smooth.mapv(|it| if it == 3 { 0 } else { u32::MAX - 500_000_000 * it }),
        );
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_on_a_label_for_every_voxel_and_on_labels_that_all_touch() {
    assert_devices_agree(&Array3::from_shape_fn((17, 35, 43), |(z, y, x)| {
        (1 + z + 17 * (x + 43 * y)) as u32
    }));
    assert_devices_agree(&volumes::noise((17, 35, 43), 300, 1).mapv(u32::from));
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_on_a_tiny_job() {
    assert_devices_agree(&volumes::noise((9, 5, 7), 4, 1).mapv(u32::from));
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_keeps_moments_past_64_bits() {
    let line = Array3::<u8>::ones((1, 1, 5_000_000));
    let found =
        attempt(Device::Cuda(0), line.view().into(), &[], [1.0; 3], Some(&["major_axis"])).unwrap();
    assert_near(&found.regions, "major_axis", &[4.0 * 5e6 / 12_f64.sqrt()], 1e-12);
}
