//! The genome's shapes, and a round of visits to them. As in `round.cuh`.

use bytemuck::{Pod, Zeroable};

use crate::outline::{GRID, Outline, Rect};
use crate::price::{Paint, Pixel};
use crate::random::Random;

/// A newborn starts at the worst of this many pixels.
const FOCUS_TOURNAMENT: u32 = 6;

/// One gene. The genome lists them from the bottom up.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Shape {
    pub(crate) outline: Outline,
    pub(crate) bounds: Rect,
    pub(crate) paint: Paint,
    /// How much it lowered the squared error at its last visit.
    pub(crate) gain: f32,
    /// How many shapes lay below it at that visit.
    pub(crate) depth: u32,
}

/// What a device needs to know to draw the genome.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Scene {
    pub(crate) frame: Rect,
    pub(crate) background: Pixel,
    /// The length of the genome.
    pub(crate) living: u32,
}

/// Visits that run at once. Each sees the genome as it was before the round.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Round {
    pub(crate) random: Random,
    pub(crate) scene: Scene,
    pub(crate) visits: u32,
    /// Visit `i` is to shape `(first + i * stride) % living`. With a stride of 0, each is a birth.
    pub(crate) first: u32,
    pub(crate) stride: u32,
    pub(crate) broods: u32,
    pub(crate) population: u32,
    pub(crate) max_corners: u32,
    /// The scale of the luck that is added to each variant's gain.
    pub(crate) temperature: f32,
}

/// The breeding of one shape.
pub(crate) struct Visit {
    pub(crate) random: Random,
    /// Where the result goes. Newborns wait after the living.
    pub(crate) index: u32,
    pub(crate) depth: u32,
    pub(crate) ancestor: Outline,
    /// Where corners may go. It overhangs the frame, so that a shape can fill a corner.
    pub(crate) range: Rect,
    /// The part of `range` inside the frame.
    pub(crate) window: Rect,
    /// The longest move of a corner, in grid units.
    pub(crate) reach: i32,
}

impl Round {
    pub(crate) fn is_births(&self) -> bool {
        self.stride == 0
    }

    /// The visit with this number, given the genome and each pixel's squared error.
    pub(crate) fn visit(&self, number: u32, shapes: &[Shape], errors: &[i32]) -> Visit {
        let Scene { frame, living, .. } = self.scene;
        let mut random = self.random.fork(number);
        let (index, depth, ancestor, margin);
        if self.is_births() {
            let mut focus = 0;
            for entrant in 0..FOCUS_TOURNAMENT {
                let pixel = random.below(errors.len() as u32) as usize;
                if entrant == 0 || errors[pixel] > errors[focus] {
                    focus = pixel;
                }
            }
            let (x, y) = (focus as i32 % frame.right * GRID, focus as i32 / frame.right * GRID);
            let spacing = ((errors.len() as u32 / (living + 1)) as f32).sqrt() as u32;
            ancestor = Outline::triangle([x, y], [x + 2 * GRID, y], [x, y + 2 * GRID]);
            margin = (4 + spacing / 2 + random.below(2 * spacing)) as i32;
            (index, depth) = (living + number, random.below(2 * living + 1).min(living));
        } else {
            index = (self.first + number * self.stride) % living;
            let shape = &shapes[index as usize];
            (depth, ancestor) = (index, shape.outline);
            margin = 4 + (shape.bounds.width() + shape.bounds.height()) / 16;
        }
        let overhang = 2 + frame.right.max(frame.bottom) / 4;
        let range = ancestor.bounds().grown(margin).within(frame.grown(overhang));
        Visit {
            random,
            index,
            depth,
            ancestor,
            range,
            window: range.within(frame),
            reach: margin * GRID,
        }
    }
}
