//! The components of volumes against a flood fill, and the GPU's against the CPU's.

use gpuvision_lanecc::VolumeConnectivity::{self, Corners, Edges, Faces};
use gpuvision_lanecc::{Body, Device, Error, Foreground, Labeler, Options};
use gpuvision_synthetic::volumes;
use ndarray::{Array3, Axis, array};

const CONNECTIVITIES: [VolumeConnectivity; 3] = [Faces, Edges, Corners];
const ODD_SHAPES: [(usize, usize, usize); 8] = [
    (1, 1, 1),
    (300, 1, 1),
    (70, 40, 1),
    (50, 1, 70),
    (2, 2, 2),
    (5, 33, 64),
    (9, 7, 290),
    (40, 37, 65),
];

fn options(set: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    options.labels = true;
    set(&mut options);
    options
}

fn label(device: Device, volume: &Array3<u8>, options: &Options) -> (Array3<u32>, Vec<Body>) {
    let found = Labeler::new(device).unwrap().run_volume(&volume.view().into(), options).unwrap();
    assert_eq!(found.bodies.len(), found.count as usize);
    (found.labels.unwrap().download().unwrap(), found.bodies)
}

/// The definition: flood from each unlabelled foreground voxel in raster order.
fn flood_fill(volume: &Array3<u8>, connectivity: VolumeConnectivity) -> Array3<u32> {
    let most_axes = 1 + CONNECTIVITIES.iter().position(|&it| it == connectivity).unwrap();
    let (mut labels, mut count) = (Array3::zeros(volume.dim()), 0);
    for (start, &value) in volume.indexed_iter().filter(|&(_, &value)| value != 0) {
        count += u32::from(labels[start] == 0);
        let mut stack = vec![start];
        while let Some(voxel @ (z, y, x)) = stack.pop() {
            if volume.get(voxel) == Some(&value) && labels[voxel] == 0 {
                labels[voxel] = count;
                for (dz, dy, dx) in ndarray::indices((3, 3, 3)) {
                    if dz.abs_diff(1) + dy.abs_diff(1) + dx.abs_diff(1) <= most_axes {
                        stack.push((
                            (z + dz).wrapping_sub(1),
                            (y + dy).wrapping_sub(1),
                            (x + dx).wrapping_sub(1),
                        ));
                    }
                }
            }
        }
    }
    labels
}

/// Sparse, near the onset of one giant component, and dense; then classes, which need `by_value`.
fn cases() -> impl Iterator<Item = (Array3<u8>, Options)> {
    let volumes = ODD_SHAPES.into_iter().zip(1..).flat_map(|(shape, seed)| {
        let noise = volumes::noise(shape, 100, seed);
        let binary = [10, 30, 80].map(|percent| (noise.mapv(|it| u8::from(it < percent)), false));
        binary
            .into_iter()
            .chain([3, 8].map(|classes| (noise.mapv(|it| (it % classes) as u8), true)))
    });
    volumes.flat_map(|(volume, by_value)| {
        CONNECTIVITIES.map(|it| {
            (volume.clone(), options(|o| (o.volume_connectivity, o.by_value) = (it, by_value)))
        })
    })
}

#[test]
fn labels_are_those_of_a_flood_fill() {
    for (volume, options) in cases() {
        let expected = flood_fill(&volume, options.volume_connectivity);
        assert!(
            label(Device::Cpu, &volume, &options).0 == expected,
            "{:?} {options:?}",
            volume.dim()
        );
    }
}

#[test]
fn strips_join_wherever_their_seams_fall() {
    let volume = volumes::noise((7, 301, 500), 9, 1).mapv(|it| u8::from(it == 0));
    let expected = flood_fill(&volume, Corners);
    for threads in [1, 3, 16] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(|| label(Device::Cpu, &volume, &options(|_| ())).0) == expected);
    }
}

#[test]
fn a_body_has_its_size_and_place() {
    let volume = array![[[0, 0, 1], [0, 0, 0]], [[0, 0, 0], [1, 1, 0]]];
    let [body] = label(Device::Cpu, &volume, &options(|_| ())).1[..] else { panic!() };
    assert_eq!(
        (body.voxels, body.first_voxel, body.lower, body.upper),
        (3, [2, 0, 0], [0; 3], [2, 1, 1])
    );
    assert_eq!(body.centroid, [1.0, 2.0 / 3.0, 2.0 / 3.0]);
}

#[test]
fn the_largest_are_kept_and_the_first_among_equals() {
    let row = array![1, 0, 1, 1, 0, 1, 0, 1, 1, 1, 0, 1, 1];
    for (largest, min_area, expected) in [
        (1, 0, [0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0, 0, 0]),
        (2, 0, [0, 0, 1, 1, 0, 0, 0, 2, 2, 2, 0, 0, 0]),
        (3, 0, [0, 0, 1, 1, 0, 0, 0, 2, 2, 2, 0, 3, 3]),
        (4, 0, [1, 0, 2, 2, 0, 0, 0, 3, 3, 3, 0, 4, 4]),
        (9, 3, [0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0, 0, 0]),
    ] {
        let options = options(|o| (o.largest, o.min_area) = (Some(largest), min_area));
        let column = row.clone().insert_axis(Axis(1)).insert_axis(Axis(2));
        assert_eq!(label(Device::Cpu, &column, &options).0.as_slice().unwrap(), expected);
        let picture = Labeler::new(Device::Cpu).unwrap().run(&column.into(), &options).unwrap();
        assert_eq!(picture.labels.unwrap().as_slice().unwrap(), expected);
        assert_eq!(Some(picture.components.len() as u32), expected.into_iter().max());
    }
}

#[test]
fn what_is_for_pictures_is_refused() {
    let volume = Array3::<u8>::ones((2, 2, 2));
    let found = Labeler::new(Device::Cpu)
        .unwrap()
        .run_volume(&volume.view().into(), &options(|o| o.runs = true));
    assert!(matches!(found, Err(Error::Volume(_))));
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_on_odd_sizes() {
    for (volume, options) in cases() {
        let [cpu, gpu] =
            [Device::Cpu, Device::Cuda(0)].map(|device| label(device, &volume, &options));
        assert!(cpu == gpu, "{:?} {options:?}", volume.dim());
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_on_smooth_bodies_and_every_drop() {
    let volume = volumes::field((61, 70, 131), 1).mapv(|it| (it >> 8) as u8);
    let choices: [fn(&mut Options); 5] = [
        |_| (),
        |o| o.largest = Some(7),
        |o| (o.min_area, o.largest) = (30, Some(999)),
        |o| o.min_extent = 9,
        |o| (o.by_value, o.largest) = (true, Some(500)),
    ];
    for choose in choices {
        let mut options = options(choose);
        options.foreground = Foreground::AtLeast(150.0);
        assert!(
            label(Device::Cpu, &volume, &options) == label(Device::Cuda(0), &volume, &options),
            "{options:?}"
        );

        let picture = volume.clone().into_shape_with_order((61 * 70, 131, 1)).unwrap().into();
        let [cpu, gpu] = [Device::Cpu, Device::Cuda(0)]
            .map(|it| Labeler::new(it).unwrap().run(&picture, &options).unwrap());
        assert!(cpu.labels == gpu.labels && cpu.components == gpu.components, "{options:?}");
    }
}
