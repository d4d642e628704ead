//! The GPU's labels and measurements against the CPU's.

use std::ops::ControlFlow;

use gpuvision_synthetic::volumes;
use gpuvision_watershed::{
    Auto, Device, Minima, Options, Relief, Samples, Segmentation, Segmenter, Stream, Threshold,
    View, Volume,
};
use ndarray::{Array3, Zip, array};

use crate::{CONNECTIVITIES, options};

const ODD_SHAPES: [(usize, usize, usize); 10] = [
    (1, 1, 1),
    (1, 1, 300),
    (1, 300, 1),
    (300, 1, 1),
    (2, 2, 2),
    (1, 37, 65),
    (7, 9, 31),
    (19, 33, 41),
    (8, 32, 32),
    (2, 33, 257),
];

struct Devices([Segmenter; 2]);

impl Devices {
    fn open() -> Self {
        Self([Device::Cpu, Device::Cuda(0)].map(|device| Segmenter::new(device).unwrap()))
    }

    fn assert_agree(&mut self, volume: &Volume, options: &Options) {
        // As text, since a mean may be NaN.
        let rest = |found: &Segmentation| {
            format!(
                "{:?}",
                (found.regions, found.sources, found.threshold, found.choices, &found.measurements)
            )
        };
        let [cpu, gpu] = self.0.each_mut().map(|segmenter| segmenter.run(volume, options).unwrap());
        let case = format!(
            "{:?}, markers: {}, {options:?}",
            volume.samples.dim(),
            volume.markers.is_some()
        );
        assert!(cpu.labels == gpu.labels, "labels of {case}");
        assert!(rest(&cpu) == rest(&gpu), "measurements of {case}");
    }

    fn assert_every_flood_agrees(&mut self, samples: &Samples, markers: &Samples, depth: f64) {
        let mut volume = Volume::new(samples);
        for connectivity in CONNECTIVITIES {
            for (markers, minima) in [
                (Some(markers), Minima::All),
                (None, Minima::All),
                (None, Minima::DeeperThan(depth)),
                (None, Minima::Deepest(7)),
            ] {
                volume.markers = markers;
                self.assert_agree(
                    &volume,
                    &options(|o| (o.minima, o.connectivity) = (minima, connectivity)),
                );
            }
        }
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn floods_agree_on_odd_sizes_full_of_ties() {
    let mut devices = Devices::open();
    for (shape, seed) in ODD_SHAPES.into_iter().zip(0..) {
        for levels in [1, 2, 4, 50] {
            devices.assert_every_flood_agrees(
                &volumes::noise(shape, levels, seed).into(),
                &volumes::scattered_markers(shape, 9, 99).into(),
                1.0,
            );
        }
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn floods_agree_on_wide_plateaus_and_long_chains() {
    let (mut devices, shape) = (Devices::open(), (61, 83, 131));
    let (field, markers) =
        (volumes::field(shape, 1), volumes::scattered_markers(shape, 20, 1).into());
    let terraces = field.mapv(|value| value >> 12);
    for (relief, depth) in [
        (field, 2000.0),
        (terraces, 1.0),
        (Array3::zeros(shape), 1.0),
        (volumes::staircase(shape, 1), 1.0),
        (volumes::staircase(shape, 7), 1.0),
        (volumes::furrows(shape), 1.0),
    ] {
        devices.assert_every_flood_agrees(&relief.into(), &markers, depth);
    }
    let rough_foot = Zip::from(&volumes::staircase(shape, 2))
        .and(&volumes::noise(shape, 3, 1))
        .map_collect(|&slope, &rough| if slope < 3 { rough } else { slope });
    devices.assert_every_flood_agrees(&rough_foot.into(), &markers, 1.0);
    // In the widest, the frontier goes to and fro between one block and many.
    for width in [1, 4, 10] {
        let (walls, ends) = volumes::corridor(40, width);
        devices.assert_every_flood_agrees(&walls.into(), &ends.into(), 0.0);
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn floods_agree_where_each_basin_touches_hundreds() {
    // Ditches along x in the first plane and along y in the last, with a rough floor between them.
    let shape = (3, 400, 400);
    let mut relief = volumes::noise(shape, 500, 1) + 1000;
    for ((z, y, x), height) in relief.indexed_iter_mut() {
        match (z, y % 2, x % 2) {
            (0, 0, _) => *height = x as u16,
            (2, _, 0) => *height = y as u16,
            _ => {}
        }
    }
    let markers = volumes::scattered_markers(shape, 20, 1).into();
    Devices::open().assert_every_flood_agrees(&relief.into(), &markers, 800.0);
}

#[test]
#[ignore = "needs a CUDA device"]
fn floods_agree_where_one_launch_is_not_enough() {
    // Water enters it from a pit, so that each voxel's link waits for the last one's.
    let (mut corridor, ends) = volumes::corridor(160, 1);
    Zip::from(&mut corridor).and(&ends).for_each(|height, &end| *height += u16::from(end == 0));
    Devices::open().assert_agree(&Volume::new(&corridor.into()), &Options::default());
}

#[test]
#[ignore = "needs a CUDA device"]
fn lines_and_otsu_agree_on_tiny_regions_and_values_on_edges() {
    let mut devices = Devices::open();
    let sawtooth = Array3::from_shape_fn((1, 1, 301), |(_, _, x)| [300 - x as u16, 999][x % 2]);
    for levels in ODD_SHAPES.map(|shape| volumes::noise(shape, 7, 6)).into_iter().chain([sawtooth])
    {
        let tenths = levels.mapv(|level| f64::from(level + 2) / 10.0);
        for samples in [tenths.mapv(|value| value as f32).into(), Samples::from(tenths)] {
            for threshold in [None, Some(Threshold::Otsu)] {
                let options = options(|o| (o.lines, o.threshold) = (true, threshold));
                devices.assert_agree(&Volume::new(&samples), &options);
            }
        }
    }
}

/// Every option of the chain, alone and together.
fn every_option(depth: f64) -> Vec<Options> {
    let changes: [&dyn Fn(&mut Options); 13] = [
        &|o| o.relief = Relief::Inverted,
        &|o| o.relief = Relief::Gradient,
        &|o| o.relief = Relief::Distance,
        &|o| o.sigma = 0.6,
        &|o| o.threshold = Some(Threshold::Value(40.0)),
        &|o| (o.threshold, o.dark) = (Some(Threshold::Otsu), true),
        &|o| (o.threshold, o.fill_holes) = (Some(Threshold::Otsu), true),
        &|o| o.minima = Minima::Deepest(30),
        &|o| o.minima = Minima::DeeperThan(depth),
        &|o| o.min_voxels = 40,
        &|o| o.clear_border = true,
        &|o| o.lines = true,
        &|o| o.connectivity = CONNECTIVITIES[0],
    ];
    let measured = |set: &dyn Fn(&mut Options)| {
        let mut options = options(set);
        options.measure = true;
        options
    };
    let together = (2..=changes.len())
        .map(|count| measured(&|o| changes[..count].iter().for_each(|change| change(o))));
    changes.iter().map(|change| measured(change)).chain(together).collect()
}

#[test]
#[ignore = "needs a CUDA device"]
fn every_option_agrees_on_every_type() {
    let (mut devices, shape) = (Devices::open(), (13, 35, 47));
    let values = Zip::from(&volumes::field(shape, 2))
        .and(&volumes::noise(shape, 20, 2))
        .map_collect(|smooth, rough| (smooth / 640 + rough) as u8);
    let odd = |value: u8| match value {
        30 => f64::NAN,
        31 => f64::INFINITY,
        32 => f64::NEG_INFINITY,
        _ => f64::from(value) * 1.1 - 44.0,
    };
    let types: [Samples; 10] =
        [
            values.clone().into(),
            values.mapv(|value| value as i8 - 20).into(),
            values.mapv(|value| u16::from(value) * 500).into(),
            values.mapv(|value| i16::from(value) - 20).into(),
            values
                .mapv(|value| {
                    if value > 100 { u32::MAX } else { u32::from(value / 2) - u32::from(value > 1) }
                })
                .into(),
            values.mapv(|value| i32::from(value) * 9999 - 99999).into(),
            values.mapv(|value| u64::from(value) << 56).into(),
            values.mapv(|value| (i64::from(value) - 50) << 40).into(),
            values.mapv(|value| odd(value) as f32).into(),
            values.mapv(odd).into(),
        ];
    for samples in &types {
        every_option(2.0)
            .iter()
            .for_each(|options| devices.assert_agree(&Volume::new(samples), options));
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn every_option_agrees_with_a_mask_markers_spacing_and_scale() {
    let mut devices = Devices::open();
    for shape in ODD_SHAPES {
        let [samples, mask, markers] = [
            volumes::noise(shape, 60, 3),
            volumes::noise(shape, 9, 4),
            volumes::scattered_markers(shape, 40, 5) * 7,
        ]
        .map(Samples::from);
        let mut volume = Volume::new(&samples);
        (volume.mask, volume.spacing, volume.slope, volume.intercept) =
            (Some(&mask), [0.7, 0.9, 2.3], -1.5, 90.0);
        for options in every_option(0.5) {
            for markers in
                [None].into_iter().chain((options.minima == Minima::All).then_some(Some(&markers)))
            {
                volume.markers = markers;
                devices.assert_agree(&volume, &options);
            }
        }
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn a_tiny_job_agrees() {
    let (mut devices, (walls, ends)) = (Devices::open(), volumes::corridor(12, 3));
    devices.assert_every_flood_agrees(&walls.into(), &ends.into(), 0.0);
    let all_together = every_option(2.0).pop().unwrap();
    devices.assert_agree(&Volume::new(&volumes::field((7, 19, 31), 1).into()), &all_together);
}

#[test]
#[ignore = "needs a CUDA device"]
fn markers_of_any_size_are_kept_and_the_first_that_is_no_label_is_named() {
    let (mut devices, samples) = (Devices::open(), array![[[0_u8, 4, 9, 1, 0]]].into());
    let mut volume = Volume::new(&samples);
    let huge = array![[[f64::from(u32::MAX), 0.0, 31.0, 32.0, 3e9]]].into();
    volume.markers = Some(&huge);
    devices.assert_agree(&volume, &options(|o| o.measure = true));

    let wrong = [-1.0, 0.5, 2_f64.powi(32)].map(|it| array![[[1.0, 0.0, it, -7.0, 2.0]]].into());
    for markers in &wrong {
        volume.markers = Some(markers);
        let [cpu, gpu] = devices.0.each_mut().map(|on| on.run(&volume, &Options::default()));
        assert_eq!(gpu.unwrap_err().to_string(), cpu.unwrap_err().to_string());
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn labels_on_the_gpu_serve_as_markers_on_either_device() {
    let (first, second) = (volumes::field((9, 40, 50), 1), volumes::field((9, 40, 50), 2));
    let flood = |on: &mut Segmenter, samples: &Array3<u16>, markers: Option<&View>| {
        let (samples, options) = (samples.view().into(), options(|o| o.lines = true));
        let mut volume = Volume::of_view(&samples);
        volume.markers = markers;
        on.run_view(&volume, &options, |_| ControlFlow::Continue(())).unwrap().labels
    };
    // SAFETY: the default stream always exists.
    let stream = unsafe { Stream::from_raw(0, std::ptr::null_mut()) }.unwrap();
    let Devices([mut cpu, mut gpu]) = Devices::open();
    let on_host = flood(&mut cpu, &first, None);
    let expected = flood(&mut cpu, &second, Some(&on_host.view())).download().unwrap();

    let on_gpu = flood(&mut gpu, &first, None);
    assert_eq!(on_gpu.device(), Device::Cuda(0));
    for on in [&mut cpu, &mut gpu, &mut Segmenter::on_stream(&stream)] {
        assert!(flood(on, &second, Some(&on_gpu.view())).download().unwrap() == expected);
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn auto_makes_the_same_choices() {
    let mut devices = Devices::open();
    let mut holed = crate::auto::pairs(1, 11.0, 90.0, 15);
    holed.iter_mut().step_by(97).for_each(|value| *value = f64::NAN);
    let odd = ODD_SHAPES.map(|shape| Samples::from(volumes::field(shape, 1)));
    for samples in
        [holed.into(), (-crate::auto::pairs(25, 8.0, 30.0, 120)).into()].iter().chain(&odd)
    {
        let mut volume = Volume::new(samples);
        volume.spacing = [0.5, 0.6, 0.9];
        devices.assert_agree(
            &volume,
            &options(|o| (o.auto, o.measure) = (Some(Auto::default()), true)),
        );
    }
}
