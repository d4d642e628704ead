//! The work on masks that are not of a road.

use std::time::Duration;

use gpuvision_lanecc::{Device, Labeler, LaneOptions, Options};
use gpuvision_synthetic::masks;
use ndarray::{Array2, Axis};
use rustix::time::{ClockId, clock_gettime};

/// Lanes are found on the calling thread, whose clock stands still while other work has the core.
fn thread_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap()
}

/// The best of several runs, since other work only ever adds to one.
fn time(mask: Array2<u8>) -> Duration {
    let mut options = Options::default();
    options.runs = true;
    let mask = mask.insert_axis(Axis(2)).into();
    let found = Labeler::new(Device::Cpu).unwrap().run(&mask, &options).unwrap();
    let once = |_| {
        let start = thread_time();
        found.lanes(&LaneOptions::default()).unwrap();
        thread_time() - start
    };
    (0..5).map(once).min().unwrap()
}

#[test]
fn time_is_in_proportion_to_a_tall_masks_height() {
    let noise = |width, density| move |height| masks::blocks(width, height, 1, density, 1);
    let dashes =
        |height| Array2::from_shape_fn((height, 40), |(y, x)| u8::from(y % 12 < 9 && x / 4 == 5));
    let kinds: [&dyn Fn(usize) -> Array2<u8>; 3] = [&noise(1, 0.7), &noise(16, 0.5), &dashes];
    for (kind, mask) in kinds.into_iter().enumerate() {
        // Its square would be 256 times as much.
        let [short, tall] = [4_000, 64_000].map(|height| time(mask(height)));
        assert!(tall < 64 * short + Duration::from_millis(20), "kind {kind}: {short:?}, {tall:?}");
    }
}
