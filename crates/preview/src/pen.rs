//! Lines that show on any colour.

use ndarray::Array3;

const BLACK: [u8; 3] = [0; 3];

/// Draws a line through `[x, y]` points. What lies outside the picture is left out.
pub fn polyline(canvas: &mut Array3<u8>, points: &[[f64; 2]], colour: [u8; 3]) {
    let spacing = half_width(canvas) / 2.0;
    let along = |ends: &[[f64; 2]]| {
        let ([x, y], [dx, dy]) = (ends[0], [0, 1].map(|axis| ends[1][axis] - ends[0][axis]));
        let dabs = (dx.hypot(dy) / spacing).ceil().max(1.0);
        (0..=dabs as u32)
            .map(move |dab| [x + dx * f64::from(dab) / dabs, y + dy * f64::from(dab) / dabs])
    };
    trace(canvas, points.windows(2).flat_map(along), colour);
}

pub(crate) fn half_width(canvas: &Array3<u8>) -> f64 {
    (canvas.dim().0.max(canvas.dim().1) as f64 / 2000.0).max(0.75)
}

/// Dabs each point, over a dark rim.
pub(crate) fn trace(
    canvas: &mut Array3<u8>,
    points: impl Iterator<Item = [f64; 2]> + Clone,
    colour: [u8; 3],
) {
    let pen = half_width(canvas);
    points.clone().for_each(|point| dab(canvas, point, pen + 0.7, BLACK));
    points.for_each(|point| dab(canvas, point, pen, colour));
}

/// Paints a small disc with a soft rim.
fn dab(canvas: &mut Array3<u8>, [x, y]: [f64; 2], radius: f64, colour: [u8; 3]) {
    let (height, width, _) = canvas.dim();
    let span = |middle: f64, size: usize| {
        (middle - radius) as usize..((middle + radius + 2.0) as usize).min(size)
    };
    for row in span(y, height) {
        for column in span(x, width) {
            let cover = (radius + 0.3 - (column as f64 - x).hypot(row as f64 - y)).clamp(0.0, 1.0);
            for (channel, ink) in colour.into_iter().enumerate() {
                let old = &mut canvas[(row, column, channel)];
                *old = (f64::from(*old) * (1.0 - cover) + f64::from(ink) * cover).round() as u8;
            }
        }
    }
}
