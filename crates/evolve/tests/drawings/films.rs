//! Frames that start from the last one's shapes.

use std::ops::ControlFlow;

use gpuvision_evolve::{Device, Evolution, Evolver, Film, Look, Options, Samples, ShapeKind, Task};
use ndarray::{Array3, s};

use crate::{evolve, options, pixels, rings, svg};

fn usual() -> Options {
    options(60, ShapeKind::Polygon, 30)
}

fn hills(x: usize, y: usize, channel: usize) -> u8 {
    let (x, y) = (x as f64, y as f64);
    (128.0 + 60.0 * (x / 7.0 + channel as f64).sin() + 60.0 * (y / 5.0 + (x / 11.0).sin()).cos())
        as u8
}

pub(crate) fn panning(step: usize) -> Samples {
    Array3::from_shape_fn((48, 96, 3), |(y, x, channel)| hills(x + step, y, channel)).into()
}

/// A white square goes down the right side.
pub(crate) fn rolling(step: usize) -> Samples {
    let is_in_it = |x, y| (84..92).contains(&x) && y / 8 == step;
    let level = |(y, x, channel)| if is_in_it(x, y) { 255 } else { 255 - hills(x, y, channel) };
    Array3::from_shape_fn((48, 96, 3), level).into()
}

pub(crate) fn filmed(device: Device, frames: &[Samples]) -> Vec<Evolution> {
    let (mut evolver, mut film) = (Evolver::new(device).unwrap(), Film::default());
    let next = |frame| {
        let task = Task::new(frame, 255.0, &usual()).unwrap();
        evolver.run_film(&mut film, &[&task], |_| ControlFlow::Continue(())).unwrap().remove(0)
    };
    frames.iter().map(next).collect()
}

#[test]
fn noise_changes_no_shape_but_a_slow_fade_is_followed() {
    let Samples::U8(first) = panning(0) else { unreachable!() };
    let frames: Vec<_> =
        (0..8).map(|step| first.mapv(|it| it.saturating_add(2 * step)).into()).collect();
    let film = filmed(Device::Cpu, &frames);
    assert_eq!(svg(&film[1]), svg(&film[0]));
    assert!(film[7].rmse < 1.1 * film[0].rmse, "{} after {}", film[7].rmse, film[0].rmse);
}

#[test]
fn only_the_shapes_near_a_change_move() {
    let film = filmed(Device::Cpu, &[rolling(1), rolling(3)]);
    let [before, after] = [0, 1].map(|frame| pixels(&film[frame].drawing, Look::default()));
    assert_eq!(before.slice(s![.., ..24, ..]), after.slice(s![.., ..24, ..]));
    assert!(after.slice(s![26..30, 86..90, ..]).iter().all(|&level| level > 200));
}

#[test]
fn a_quick_pan_is_drawn_nearly_as_well_as_a_still() {
    let film = filmed(Device::Cpu, &[0, 6, 12].map(panning));
    let still = evolve(&panning(12), &usual());
    assert!(film[2].rmse < 1.3 * still.rmse && 5 * film[2].candidates < still.candidates);
}

#[test]
fn after_a_cut_or_in_another_size_a_frame_is_a_still() {
    let frames = [rolling(0), rings(96, 48, 3), rings(90, 48, 3)];
    for (found, frame) in filmed(Device::Cpu, &frames).iter().zip(&frames) {
        assert_eq!(svg(found), svg(&evolve(frame, &usual())));
    }
}

/// A frame with a flat bar over its left two thirds, and perhaps a black square in that.
fn barred(frame: Samples, has_square: bool) -> Samples {
    let Samples::U8(mut frame) = frame else { unreachable!() };
    frame.slice_mut(s![.., ..64, ..]).fill(200);
    frame.slice_mut(s![16..28, 12..24, ..]).fill(if has_square { 0 } else { 200 });
    frame.into()
}

#[test]
fn what_enters_a_flat_area_is_drawn() {
    let film = filmed(Device::Cpu, &[false, true].map(|has_square| barred(panning(0), has_square)));
    let drawn = pixels(&film[1].drawing, Look::default());
    assert!(drawn.slice(s![18..26, 14..22, ..]).iter().all(|&level| level < 40));
}

#[test]
fn a_cut_is_seen_beside_a_bar() {
    let frames = [panning(0), rings(96, 48, 3)].map(|frame| barred(frame, false));
    assert_eq!(svg(&filmed(Device::Cpu, &frames)[1]), svg(&evolve(&frames[1], &usual())));
}
