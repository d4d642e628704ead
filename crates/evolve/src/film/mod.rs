//! From one frame's shapes to the next's.

mod change;

use self::change::{Pair, indices};
use crate::outline::Rect;
use crate::price::{Paint, Pixel};
use crate::round::{SETTLED, Shape};
use crate::steps::Found;
use crate::{Drawing, Error, Task};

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
        let carried = |shape: &Shape| {
            let moved = Shape::given(shape.outline.moved(pan), shape.paint);
            let is_touched = changed.iter().any(|tile| !tile.within(shape.bounds).is_empty());
            if is_touched || pan != [0; 2] { moved } else { Shape { gain: SETTLED, ..moved } }
        };
        let shapes = last.shapes.iter().map(carried);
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
