//! From one frame's shapes to the next's.

mod change;

use self::change::{Pair, indices};
use crate::outline::Rect;
use crate::price::{Paint, Pixel};
use crate::round::{SETTLED, Shape};
use crate::search::Found;
use crate::{Drawing, Error, Task};

/// A frame that follows another takes the generations of a still over this.
const FEWER_GENERATIONS: u32 = 12;
const LEAST_GENERATIONS: u32 = 2;
/// A shape is bred again if so much of its box has changed.
const FREEING_SHARE: f32 = 0.2;
/// If the squared error has then grown by this factor, something new needs more shapes: the weakest
/// in so many are freed too.
const WORSENING: f32 = 1.3;
const ONE_FREED_IN: usize = 8;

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
    error: f32,
    frames: u64,
}

impl Film {
    pub(crate) fn advance(
        &mut self,
        frame: &Task,
        mut search: impl FnMut(&Task) -> Result<Found, Error>,
    ) -> Result<Found, Error> {
        let next = self.0.as_mut().and_then(|scene| Some((scene.next_task(frame)?, scene)));
        let Some((mut task, scene)) = next else {
            let found = search(frame)?;
            let (drawing, drawn) = (found.drawing.clone(), frame.target.pixels.clone());
            self.0 = Some(Scene { drawing, drawn, error: found.error, frames: 0 });
            return Ok(found);
        };
        let mut found = search(&task)?;
        if found.error > WORSENING * scene.error && free_the_weakest(&mut task.start.shapes) {
            found = search(&task)?;
        }
        (scene.drawing, scene.error) = (found.drawing.clone(), found.error);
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
        let changed = pair.changed_tiles();
        let stage = changed.iter().copied().reduce(Rect::around);
        let are_free: Vec<_> = last.shapes.iter().map(|it| is_free(it, whole, &changed)).collect();
        // By shapes and not by tiles, of which black bars may have most.
        let most_are_free = 2 * are_free.iter().filter(|&&is| is).count() >= are_free.len();
        let widespread = stage.filter(|_| most_are_free);
        let pan = widespread.map_or([0; 2], |part| pair.pan(part));
        if pan == [0; 2] && widespread.is_some_and(|part| pair.is_cut(part)) {
            return None;
        }
        changed
            .iter()
            .flat_map(|&tile| indices(tile, whole))
            .for_each(|at| self.drawn[at] = pixels[at]);
        self.frames += 1;

        let mut task = frame.clone();
        let carried = |(&shape, is_free): (&Shape, bool)| match is_free {
            true => Shape::given(shape.outline.moved(pan), shape.paint),
            false => Shape { depth: SETTLED, ..shape },
        };
        let shapes = last.shapes.iter().zip(are_free).map(carried);
        task.start.shapes = shapes.filter(|it| whole.with_overhang().contains(it.bounds)).collect();
        task.start.background = last.background;
        task.fits_background &= widespread.is_some();
        task.nursery = stage.unwrap_or(whole);

        let plan = &mut task.plan;
        let fewer = plan.generations.div_ceil(FEWER_GENERATIONS).max(LEAST_GENERATIONS);
        plan.generations = if changed.is_empty() { 0 } else { fewer.min(plan.generations) };
        (plan.resumed, plan.anneals) = (task.start.shapes.len() as u32, false);
        plan.seed = plan.seed.wrapping_add(self.frames);
        Some(task)
    }
}

/// Of the settled shapes. Says whether there were any.
fn free_the_weakest(shapes: &mut [Shape]) -> bool {
    let mut settled: Vec<_> = shapes.iter_mut().filter(|it| it.depth == SETTLED).collect();
    settled.sort_by(|a, b| a.gain.total_cmp(&b.gain));
    let count = settled.len().div_ceil(ONE_FREED_IN);
    settled.into_iter().take(count).for_each(|shape| shape.depth = 0);
    count > 0
}

fn is_free(shape: &Shape, whole: Rect, changed: &[Rect]) -> bool {
    let inside: i32 = changed.iter().map(|tile| tile.within(shape.bounds).area()).sum();
    inside as f32 > FREEING_SHARE * shape.bounds.within(whole).area() as f32
}
