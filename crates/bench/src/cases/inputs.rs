//! The volumes that many cases take, each made once.

use std::sync::LazyLock;

use gpuvision_synthetic::volumes;
use ndarray::Array3;

pub(super) const SIDE: usize = 512;
pub(super) const CUBE: (usize, usize, usize) = (SIDE, SIDE, SIDE);

/// Smoothed noise.
pub(super) fn field() -> Array3<u16> {
    static FIELD: LazyLock<Array3<u16>> = LazyLock::new(|| volumes::field(CUBE, 1));
    FIELD.clone()
}

pub(super) fn packed_balls() -> Array3<u16> {
    static BALLS: LazyLock<Array3<u16>> =
        LazyLock::new(|| volumes::packed_balls(CUBE, 12.0, 255, 1));
    BALLS.clone()
}

pub(super) fn markers() -> Array3<u16> {
    volumes::scattered_markers(CUBE, 1000, 1)
}

/// A name, and what makes it.
pub(super) type Named<T> = (&'static str, fn() -> T);

pub(super) const MASKS: [Named<Array3<u8>>; 2] = [
    ("the field above its mean", || {
        let field = field();
        let mean = field.iter().map(|&it| u64::from(it)).sum::<u64>() / field.len() as u64;
        field.mapv(|it| u8::from(u64::from(it) > mean))
    }),
    ("30% noise", || volumes::noise(CUBE, 10, 1).mapv(|it| u8::from(it < 3))),
];
