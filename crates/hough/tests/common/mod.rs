//! What the tests of the detector share.

use gpuvision_hough::{Circle, Detector, Device, Error, Options, Samples};
use gpuvision_samples::Sample;
use gpuvision_synthetic::scenes;
use ndarray::{Array2, Axis};

pub(crate) fn samples<T: Sample>(picture: Array2<T>) -> Samples {
    picture.insert_axis(Axis(2)).into()
}

pub(crate) fn options(set: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    set(&mut options);
    options
}

pub(crate) fn detect(picture: &Samples, options: &Options) -> Result<Vec<Circle>, Error> {
    Ok(Detector::new(Device::Cpu)?.run(picture, options)?.circles)
}

pub(crate) fn geometry(circle: &Circle) -> scenes::Circle {
    [circle.x, circle.y, circle.radius]
}

#[track_caller]
pub(crate) fn assert_finds(found: &[Circle], expected: &[scenes::Circle], tolerance: f64) {
    let found: Vec<_> = found.iter().map(geometry).collect();
    for circle in expected {
        let is_near =
            |other: &scenes::Circle| (0..3).all(|i| (circle[i] - other[i]).abs() <= tolerance);
        assert!(found.iter().any(is_near), "{circle:?} is not among {found:?}");
    }
    assert_eq!(found.len(), expected.len(), "{found:?}");
}
