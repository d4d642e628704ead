//! Masks indexed `(y, x)`: 255 is foreground and 0 background.

use ndarray::Array2;
use rand::RngExt;

use crate::seeded;

fn mask(width: usize, height: usize, is_set: impl Fn(usize, usize) -> bool) -> Array2<u8> {
    Array2::from_shape_fn((height, width), |(y, x)| if is_set(x, y) { 255 } else { 0 })
}

/// Squares of side `block`, each set with probability `density`.
pub fn blocks(width: usize, height: usize, block: usize, density: f64, seed: u64) -> Array2<u8> {
    let mut random = seeded(seed);
    let set = Array2::from_shape_simple_fn((height.div_ceil(block), width.div_ceil(block)), || {
        random.random_bool(density)
    });
    mask(width, height, |x, y| set[(y / block, x / block)])
}

/// One line, a pixel wide, that winds from the top left corner to the middle.
pub fn spiral(side: usize) -> Array2<u8> {
    mask(side, side, |x, y| {
        let ring = x.min(y).min(side - 1 - x).min(side - 1 - y);
        // Flipping the pixel under each ring's corner opens a ring and bridges a gap to the next.
        (ring % 2 == 0) != (x == ring && y == ring + 1)
    })
}

/// Pixels that touch at their corners only.
pub fn checkerboard(side: usize) -> Array2<u8> {
    mask(side, side, |x, y| (x + y) % 2 == 0)
}

/// As many separate pixels as fit.
pub fn dots(side: usize) -> Array2<u8> {
    mask(side, side, |x, y| x % 2 == 0 && y % 2 == 0)
}

/// A bending road as a camera sees it: two dashed lines between two solid ones.
pub fn road(width: usize, height: usize, seed: u64) -> Array2<u8> {
    let mut random = seeded(seed);
    let (horizon, bend, phase) =
        (random.random_range(0.3..0.4), random.random_range(-0.008..0.008), random.random::<f64>());
    mask(width, height, |x, y| {
        let nearness = (y as f64 / height as f64 - horizon) / (1.0 - horizon);
        let lanes_from_car = (x as f64 / width as f64 - 0.5 - bend / nearness) / (0.55 * nearness);
        let on_line =
            |offset: f64| (lanes_from_car.abs() - offset).abs() < 0.012 + 0.003 / nearness;
        nearness > 0.08 && (on_line(1.5) || on_line(0.5) && (0.9 / nearness + phase).fract() < 0.55)
    })
}
