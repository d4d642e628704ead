//! How one frame's pixels differ from another's.

use crate::outline::{GRID, Point, Rect};
use crate::price::Pixel;

/// Change is judged in squares of this side, so that noise evens out.
const TILE: i32 = 4;
/// A tile has changed once its pixels are this far from those that it was drawn from, as a root mean
/// square. That is over the noise of most video.
const CHANGE: f32 = 3.0 / 255.0;
/// Cuts are judged by the mean colours of this many parts along each side, which motion changes little.
const PARTS: i32 = 8;
/// In a cut, their squared differences are over this share of what unrelated pictures have.
const CUT: f32 = 0.3;
/// A pan is sought in steps of so many pixels, on one pixel in so many each way.
const PAN_STEPS: [i32; 3] = [4, 2, 1];
const PAN_SAMPLING: usize = 3;
/// It must leave no more than this share of the difference.
const PAN_REMAINDER: f32 = 0.5;

pub(super) struct Pair<'a> {
    pub(super) before: &'a [Pixel],
    pub(super) after: &'a [Pixel],
    pub(super) whole: Rect,
}

impl Pair<'_> {
    pub(super) fn changed_tiles(&self) -> Vec<Rect> {
        let mut tiles = cells(self.whole, [TILE; 2]);
        tiles.retain(|&tile| {
            let squares = indices(tile, self.whole)
                .map(|at| squared_distance(self.before[at], self.after[at]));
            squares.sum::<f32>() > 3.0 * CHANGE * CHANGE * tile.area() as f32
        });
        tiles
    }

    pub(super) fn is_cut(&self, part: Rect) -> bool {
        let Self { before, after, whole } = *self;
        let parts =
            cells(part, [part.width(), part.height()].map(|side| (side + PARTS - 1) / PARTS));
        let [first, second] = [before, after].map(|pixels| -> Vec<_> {
            parts.iter().map(|&part| mean(indices(part, whole).map(|at| pixels[at]))).collect()
        });
        let spread = |means: &[Pixel]| -> f32 {
            let middle = mean(means.iter().copied());
            means.iter().map(|&it| squared_distance(it, middle)).sum()
        };
        let difference: f32 =
            first.iter().zip(&second).map(|(&a, &b)| squared_distance(a, b)).sum();
        difference > CUT * (spread(&first) + spread(&second))
    }

    /// How far a part of the picture has moved, in units of the grid, if that explains most of the change.
    pub(super) fn pan(&self, part: Rect) -> Point {
        let still = self.difference(part, [0; 2]);
        let mut best = (still, [0; 2]);
        for step in PAN_STEPS {
            let around = |[x, y]: Point| {
                (0..9).map(move |near| [x + step * (near % 3 - 1), y + step * (near / 3 - 1)])
            };
            let tried = |shift| (self.difference(part, shift), shift);
            while let Some(better) = around(best.1)
                .map(tried)
                .filter(|it| it.0 < best.0)
                .min_by(|a, b| a.0.total_cmp(&b.0))
            {
                best = better;
            }
        }
        let (least, shift) = best;
        if least >= PAN_REMAINDER * still {
            return [0; 2];
        }
        // A parabola through the differences on either side gives the fraction of a pixel.
        [0, 1].map(|axis| {
            let [back, on] = [-1, 1].map(|step| {
                let mut beside = shift;
                beside[axis] += step;
                self.difference(part, beside)
            });
            let fraction = (back - on) / (2.0 * (back + on - 2.0 * least));
            // At the end of the range it is NaN, which becomes 0.
            shift[axis] * GRID + (fraction * GRID as f32).round() as i32
        })
    }

    /// The mean squared difference after a shift, which may be up to a quarter of each side.
    fn difference(&self, part: Rect, [across, down]: Point) -> f32 {
        let (Rect { left, top, right, bottom }, width) = (part, self.whole.right);
        if 4 * across.abs() > part.width() || 4 * down.abs() > part.height() {
            return f32::INFINITY;
        }
        let (mut sum, mut count) = (0.0, 0.0);
        for y in (top + down.max(0)..bottom + down.min(0)).step_by(PAN_SAMPLING) {
            for x in (left + across.max(0)..right + across.min(0)).step_by(PAN_SAMPLING) {
                let (at, from) = (y * width + x, (y - down) * width + x - across);
                sum += squared_distance(self.before[from as usize], self.after[at as usize]);
                count += 1.0;
            }
        }
        sum / count
    }
}

/// The rectangles of this size that cover another.
fn cells(whole: Rect, [width, height]: [i32; 2]) -> Vec<Rect> {
    let row = |top| {
        let cell = move |left| Rect { left, top, right: left + width, bottom: top + height };
        (whole.left..whole.right).step_by(width as usize).map(move |left| cell(left).within(whole))
    };
    (whole.top..whole.bottom).step_by(height as usize).flat_map(row).collect()
}

pub(super) fn indices(part: Rect, whole: Rect) -> impl Iterator<Item = usize> {
    let row = move |y| (part.left..part.right).map(move |x| (y * whole.right + x) as usize);
    (part.top..part.bottom).flat_map(row)
}

fn squared_distance(a: Pixel, b: Pixel) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

fn mean(pixels: impl Iterator<Item = Pixel>) -> Pixel {
    let add = |(sum, count): (Pixel, f32), pixel: Pixel| {
        (std::array::from_fn(|channel| sum[channel] + pixel[channel]), count + 1.0)
    };
    let (sum, count) = pixels.fold(([0.0; 4], 0.0), add);
    sum.map(|it| it / count)
}
