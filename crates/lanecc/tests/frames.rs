//! Many masks in one call, against each alone on the CPU.

use gpuvision_lanecc::{Device, Foreground, Labeler, Labeling, Options, Rect, Samples, View};
use gpuvision_synthetic::masks;
use ndarray::{Array2, Axis, s};

/// Frames of the values 0 to 3, among them empty ones at both ends, and full ones in a row.
fn film(width: usize, height: usize) -> Vec<Samples> {
    let frame = |(seed, density): (u64, f64)| {
        let bit = |seed| masks::blocks(width, height, 2, density, seed) / 255;
        let mut frame: Array2<u8> = 2 * bit(seed) + bit(!seed);
        frame.slice_mut(s![0, ..;3]).fill(u8::from(density > 0.0));
        frame.insert_axis(Axis(2)).into()
    };
    (0..).zip([0.0, 0.2, 1.0, 1.0, 0.0, 0.0, 0.3, 0.05, 0.25, 0.0]).map(frame).collect()
}

fn assert_as_alone(device: Device, frames: &[Samples], set: fn(&mut Options)) {
    let mut options = Options::default();
    (options.labels, options.runs) = (true, true);
    set(&mut options);
    let views: Vec<_> = frames.iter().map(View::from).collect();
    let together = Labeler::new(device).unwrap().run_frames(&views, &options).unwrap();
    assert_eq!(together.len(), frames.len());
    for (number, (found, frame)) in together.into_iter().zip(frames).enumerate() {
        let alone = Labeler::new(Device::Cpu).unwrap().run(frame, &options).unwrap();
        let all = |it: Labeling| {
            (it.runs().map(<[_]>::to_vec), it.count, it.components, it.labels, it.foreground_share)
        };
        assert!(
            all(found.download().unwrap()) == all(alone),
            "frame {number} of {:?}",
            frame.dim()
        );
    }
}

const CHOICES: [fn(&mut Options); 7] = [
    |_| {},
    |all| all.by_value = true,
    |all| all.foreground = Foreground::AtLeast(2.0),
    |all| all.min_area = 9,
    |all| (all.largest, all.min_extent) = (Some(2), 3),
    |all| (all.roi, all.largest) = (Some(Rect { x: 3, y: 2, width: 20, height: 4 }), Some(3)),
    |all| (all.runs, all.skip_components) = (false, true),
];

#[test]
fn frames_of_several_sizes_keep_their_order() {
    assert_as_alone(Device::Cpu, &[film(33, 9), film(64, 7)].concat(), |_| {});
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_keeps_frames_apart_that_share_its_launches() {
    let frames =
        [(33, 9), (64, 32), (257, 33), (24, 6), (1280, 720)].map(|(w, h)| film(w, h)).concat();
    CHOICES.into_iter().for_each(|choice| assert_as_alone(Device::Cuda(0), &frames, choice));
    let many: Vec<_> = film(5, 1).into_iter().cycle().take(9000).collect();
    assert_as_alone(Device::Cuda(0), &many, |_| {});
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_agrees_on_a_tiny_film() {
    assert_as_alone(Device::Cuda(0), &film(33, 9), CHOICES[5]);
}
