//! Pictures together against alone, and the GPU against the CPU.

use std::num::NonZeroU8;
use std::ops::ControlFlow;

use gpuvision_evolve::{Background, Device, Evolver, Options, Samples, ShapeKind, Task};

use crate::films::{filmed, panning, rolling};
use crate::{KINDS, attempt, evolve, options, rings, svg};

/// Pictures of several sizes, and one whose options differ.
fn assert_together_is_as_alone(device: Device) {
    let usual = options(9, ShapeKind::Mixed, 5);
    let sizes = [(40, 30, 3), (17, 70, 4), (90, 8, 1), (2, 2, 3), (33, 33, 3), (33, 34, 3)];
    let tasks =
        sizes.map(|(x, y, channels)| Task::new(&rings(x, y, channels), 255.0, &usual).unwrap());
    let go_on = |_| ControlFlow::Continue(());
    let together = Evolver::new(device).unwrap().run_all(&tasks.each_ref(), go_on).unwrap();
    let alone = tasks.map(|task| svg(&Evolver::new(Device::Cpu).unwrap().run(&task).unwrap()));
    assert_eq!(together.iter().map(svg).collect::<Vec<_>>(), alone);
}

#[test]
fn pictures_searched_together_are_as_they_are_alone() {
    assert_together_is_as_alone(Device::Cpu);
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_on_pictures_searched_together() {
    assert_together_is_as_alone(Device::Cuda(0));
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_on_every_kind_and_option() {
    let picture = rings(150, 110, 4);
    for kind in KINDS {
        let mut options = options(30, kind, 8);
        assert_devices_agree(&picture, &options);
        options.resume_from(evolve(&picture, &options).drawing);
        (options.alpha, options.background) =
            (NonZeroU8::new(99), Background::Colour([9, 99, 200]));
        (options.importance, options.crossover, options.size) = (Some(rings(7, 9, 1)), false, 100);
        for shapes in [7, 45] {
            options.shapes = shapes;
            assert_devices_agree(&picture, &options);
        }
        options.palette = vec![[0; 3], [250, 40, 0], [90, 200, 255]];
        for (alpha, pen) in [(255, 0.4), (0, 9.0)] {
            (options.alpha, options.stroke_width) = (NonZeroU8::new(alpha), Some(pen));
            assert_devices_agree(&picture, &options);
        }
    }
}

fn assert_devices_agree(picture: &Samples, options: &Options) {
    let [cpu, gpu] = [Device::Cpu, Device::Cuda(0)]
        .map(|device| svg(&attempt(device, picture, options).unwrap()));
    assert!(cpu == gpu, "{:?}, {options:?}", picture.dim());
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_at_any_size_with_or_without_alpha() {
    for (width, height) in [(1, 1), (1, 300), (31, 2), (33, 65), (600, 270)] {
        for (channels, kind) in
            [(3, ShapeKind::Triangle), (4, ShapeKind::Mixed), (3, ShapeKind::Curve)]
        {
            let mut options = options(12, kind, 4);
            options.size = 600;
            assert_devices_agree(&rings(width, height, channels), &options);
        }
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_with_any_population_and_a_long_genome() {
    for (shapes, population) in [(1, 1), (20, 31), (20, 33), (20, 128), (700, 8)] {
        let mut options = options(shapes, ShapeKind::Polygon, 4);
        options.population = population;
        assert_devices_agree(&rings(100, 80, 3), &options);
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_on_a_tiny_job() {
    // Two warps of variants, and rows of three warps.
    [ShapeKind::Mixed, ShapeKind::Curve].into_iter().for_each(assert_tiny_jobs_agree);
}

fn assert_tiny_jobs_agree(kind: ShapeKind) {
    let mut options = options(2, kind, 2);
    options.population = 34;
    let task = Task::new(&rings(70, 3, 4), 255.0, &options).unwrap();
    let expected = svg(&Evolver::new(Device::Cpu).unwrap().run(&task).unwrap());
    for tasks in [&[&task][..], &[&task, &task]] {
        let mut gpu = Evolver::new(Device::Cuda(0)).unwrap();
        let found = gpu.run_all(tasks, |_| ControlFlow::Continue(())).unwrap();
        assert_eq!(found.iter().map(svg).collect::<Vec<_>>(), vec![&*expected; tasks.len()]);
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_where_more_shapes_overlap_than_a_block_has_threads() {
    for kind in [ShapeKind::Polygon, ShapeKind::Curve] {
        assert_devices_agree(&rings(250, 6, 3), &options(1200, kind, 2));
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_on_a_film() {
    let frames = [rolling(0), rolling(1), rolling(1), panning(0), panning(3)];
    let [cpu, gpu] = [Device::Cpu, Device::Cuda(0)]
        .map(|device| Vec::from_iter(filmed(device, &frames).iter().map(svg)));
    assert_eq!(cpu, gpu);
}
