//! Many pictures in one call, against each alone on the CPU.

use gpuvision_hough::{Detector, Device, Options, Rect, Samples, View};
use gpuvision_synthetic::scenes::{Scene, scattered};
use ndarray::{Axis, stack};

/// Frames that differ in contrast and noise. One is blank, and one has rings close together.
fn film(size: [usize; 2], is_colour: bool) -> Vec<Samples> {
    let empty = || Scene::new(size[0], size[1]);
    let discs = |(seed, (contrast, noise)): (u64, (f64, f64))| {
        empty().discs(&scattered(size, [3, 2], [6.0, 20.0], seed), contrast).noise(noise, 1, seed)
    };
    let mut scenes: Vec<_> =
        (0..).zip([(8.0, 0.3), (90.0, 14.0), (0.0, 0.0), (40.0, 0.0)]).map(discs).collect();
    scenes.insert(
        1,
        [54.0, 47.0, 40.0].iter().fold(empty(), |scene, &r| scene.ring([70.0, 60.0, r], 3.0, 20.0)),
    );
    let samples = |scene: &Scene| match scene.picture() {
        grey if is_colour => stack![Axis(2), grey, &grey / 2, 255 - &grey].into(),
        grey => grey.insert_axis(Axis(2)).into(),
    };
    scenes.iter().map(samples).collect()
}

fn assert_as_alone(device: Device, frames: &[Samples], options: &Options) {
    let views: Vec<_> = frames.iter().map(View::from).collect();
    let together = Detector::new(device).unwrap().run_frames(&views, options).unwrap();
    let alone = |frame| Detector::new(Device::Cpu).unwrap().run(frame, options).unwrap().circles;
    let expected: Vec<_> = frames.iter().map(alone).collect();
    assert!(expected.concat().len() > 2 * frames.len());
    assert_eq!(together.into_iter().map(|found| found.circles).collect::<Vec<_>>(), expected);
}

#[test]
fn frames_of_several_kinds_keep_their_order() {
    let frames = [film([161, 120], false), film([150, 121], true)].concat();
    assert_as_alone(Device::Cpu, &frames, &Options::default());
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_keeps_frames_apart_that_share_its_launches() {
    let frames =
        [film([161, 120], false), film([161, 120], true), film([640, 481], false)].concat();
    let mut options = Options::default();
    assert_as_alone(Device::Cuda(0), &frames, &options);
    options.roi = Some(Rect { x: 3, y: 2, width: 150, height: 117 });
    assert_as_alone(Device::Cuda(0), &frames[..10], &options);
    // In noise this gives more centres than the first list has room for.
    options.edge_threshold = Some(0.01);
    assert_as_alone(Device::Cuda(0), &frames[..10], &options);
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_on_a_tiny_film() {
    assert_as_alone(Device::Cuda(0), &film([161, 120], false)[..2], &Options::default());
}
