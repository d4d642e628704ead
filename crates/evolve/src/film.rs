//! From one frame's shapes to the next's.

use crate::outline::Rect;
use crate::price::{Paint, Pixel};
use crate::round::{SETTLED, Shape};
use crate::steps::Found;
use crate::{Drawing, Error, Task};

/// Change is judged in squares of this side, so that noise evens out.
const TILE: i32 = 4;
/// A tile has changed once its pixels are this far from those that it was drawn from, as a root mean
/// square. That is over the noise of most video.
const CHANGE: f32 = 3.0 / 255.0;
/// Cuts are judged by the mean colours of this many parts along each side, which motion changes little.
const PARTS: i32 = 8;
/// In a cut, their squared differences are over this share of what unrelated pictures have.
const CUT: f32 = 0.3;
/// A frame that follows another takes the generations of a still over this.
const FEWER_GENERATIONS: u32 = 8;
const LEAST_GENERATIONS: u32 = 2;

/// What [`Evolver::run_film`](crate::Evolver::run_film) keeps from one frame for the next. The default
/// is before the first.
#[derive(Clone, Debug, Default)]
pub struct Film(Option<Scene>);

/// The frames since a cut.
#[derive(Clone, Debug)]
struct Scene {
    drawing: Drawing,
    /// Each tile as it was when it last changed, so that slow changes add up.
    drawn: Vec<Pixel>,
    frames: u64,
}

impl Film {
    pub(crate) fn advance(
        &mut self,
        frame: &Task,
        search: impl FnOnce(&Task) -> Result<Found, Error>,
    ) -> Result<Found, Error> {
        let next = self.0.as_mut().and_then(|scene| Some((scene.next_task(frame)?, scene)));
        let Some((task, scene)) = next else {
            let found = search(frame)?;
            let (drawing, drawn) = (found.drawing.clone(), frame.target.pixels.clone());
            self.0 = Some(Scene { drawing, drawn, frames: 0 });
            return Ok(found);
        };
        let found = search(&task)?;
        scene.drawing = found.drawing.clone();
        Ok(found)
    }
}

impl Scene {
    /// The frame's task, to go on from the last one's shapes. After a cut there is none.
    fn next_task(&mut self, frame: &Task) -> Option<Task> {
        let (whole, pixels, last) = (frame.target.frame, &frame.target.pixels, &self.drawing);
        let is_clear = |drawing: &Drawing| drawing.background == Paint::CLEAR;
        if last.size != frame.start.size
            || last.frame != whole
            || is_clear(last) != is_clear(&frame.start)
        {
            return None;
        }
        let tiles = cells(whole, [TILE; 2]);
        let has_changed = |&&tile: &&Rect| {
            let squares =
                indices(tile, whole).map(|at| squared_distance(self.drawn[at], pixels[at]));
            squares.sum::<f32>() > 3.0 * CHANGE * CHANGE * (tile.width() * tile.height()) as f32
        };
        let changed: Vec<Rect> = tiles.iter().filter(has_changed).copied().collect();
        let is_widespread = 2 * changed.len() > tiles.len();
        if is_widespread && are_unrelated(&self.drawn, pixels, whole) {
            return None;
        }
        changed
            .iter()
            .flat_map(|&tile| indices(tile, whole))
            .for_each(|at| self.drawn[at] = pixels[at]);
        self.frames += 1;

        let mut task = frame.clone();
        let carried = |shape: &Shape| {
            let is_touched = changed.iter().any(|tile| !tile.within(shape.bounds).is_empty());
            let given = Shape::given(shape.outline, shape.paint);
            if is_touched { given } else { Shape { gain: SETTLED, ..given } }
        };
        task.start.shapes = last.shapes.iter().map(carried).collect();
        task.start.background = last.background;
        task.fits_background &= is_widespread;
        task.nursery = changed.iter().copied().reduce(Rect::around).unwrap_or(whole);

        let plan = &mut task.plan;
        let fewer = plan.generations.div_ceil(FEWER_GENERATIONS).max(LEAST_GENERATIONS);
        plan.generations = if changed.is_empty() { 0 } else { fewer.min(plan.generations) };
        (plan.resumed, plan.anneals) = (last.shapes.len() as u32, false);
        plan.seed = plan.seed.wrapping_add(self.frames);
        Some(task)
    }
}

fn are_unrelated(first: &[Pixel], second: &[Pixel], whole: Rect) -> bool {
    let parts = cells(whole, [whole.right, whole.bottom].map(|side| (side + PARTS - 1) / PARTS));
    let [first, second] = [first, second].map(|pixels| -> Vec<_> {
        parts.iter().map(|&part| mean(indices(part, whole).map(|at| pixels[at]))).collect()
    });
    let spread = |means: &[Pixel]| -> f32 {
        let middle = mean(means.iter().copied());
        means.iter().map(|&it| squared_distance(it, middle)).sum()
    };
    let difference: f32 = first.iter().zip(&second).map(|(&a, &b)| squared_distance(a, b)).sum();
    difference > CUT * (spread(&first) + spread(&second))
}

/// The rectangles of this size that cover a frame.
fn cells(whole: Rect, [width, height]: [i32; 2]) -> Vec<Rect> {
    let row = |top| {
        let cell = move |left| Rect { left, top, right: left + width, bottom: top + height };
        (0..whole.right).step_by(width as usize).map(move |left| cell(left).within(whole))
    };
    (0..whole.bottom).step_by(height as usize).flat_map(row).collect()
}

fn indices(part: Rect, whole: Rect) -> impl Iterator<Item = usize> {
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
