//! From one frame's shapes to the next's.

mod change;

use self::change::{Pair, indices};
use crate::outline::Rect;
use crate::price::{Paint, Pixel};
use crate::round::{SETTLED, Shape};
use crate::steps::Found;
use crate::{Drawing, Error, Task};

/// A frame that follows another takes the generations of a still over this.
const FEWER_GENERATIONS: u32 = 10;
const LEAST_GENERATIONS: u32 = 2;
/// A shape is free to change if so much of its box has, or if it is among the few with the most.
const FREEING_SHARE: f32 = 0.2;
const LEAST_FREE: usize = 8;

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
        let pair = Pair { before: &self.drawn, after: pixels, whole };
        let (changed, is_widespread) = pair.changed_tiles();
        let pan = if is_widespread { pair.pan() } else { [0; 2] };
        if is_widespread && pan == [0; 2] && pair.is_cut() {
            return None;
        }
        changed
            .iter()
            .flat_map(|&tile| indices(tile, whole))
            .for_each(|at| self.drawn[at] = pixels[at]);
        self.frames += 1;

        let mut task = frame.clone();
        let carried = |(shape, is_free): (&Shape, bool)| {
            let moved = Shape::given(shape.outline.moved(pan), shape.paint);
            if is_free || pan != [0; 2] { moved } else { Shape { gain: SETTLED, ..moved } }
        };
        let shapes = last.shapes.iter().zip(are_free(last, &changed)).map(carried);
        task.start.shapes = shapes.filter(|it| whole.with_overhang().contains(it.bounds)).collect();
        task.start.background = last.background;
        task.fits_background &= is_widespread;
        task.nursery = changed.iter().copied().reduce(Rect::around).unwrap_or(whole);

        let plan = &mut task.plan;
        let fewer = plan.generations.div_ceil(FEWER_GENERATIONS).max(LEAST_GENERATIONS);
        plan.generations = if changed.is_empty() { 0 } else { fewer.min(plan.generations) };
        (plan.resumed, plan.anneals) = (task.start.shapes.len() as u32, false);
        plan.seed = plan.seed.wrapping_add(self.frames);
        Some(task)
    }
}

/// Which shapes may change: those that lie well in the changed tiles, and enough to draw what is new.
fn are_free(drawing: &Drawing, changed: &[Rect]) -> Vec<bool> {
    let area =
        |rect: Rect| if rect.is_empty() { 0.0 } else { (rect.width() * rect.height()) as f32 };
    let share = |shape: &Shape| {
        let inside: f32 = changed.iter().map(|tile| area(tile.within(shape.bounds))).sum();
        inside / area(shape.bounds.within(drawing.frame)).max(1.0)
    };
    let shares: Vec<f32> = drawing.shapes.iter().map(share).collect();
    let mut falling = shares.clone();
    falling.sort_by(|a, b| b.total_cmp(a));
    let least = falling.get(LEAST_FREE - 1).map_or(0.0, |share| share.min(FREEING_SHARE));
    shares.into_iter().map(|share| share > 0.0 && share >= least).collect()
}
