//! The genome's shapes, and a round of visits to them. As in `round.cuh`.

use bytemuck::{Pod, Zeroable};

use crate::outline::{GRID, Outline, Rect};
use crate::price::{Paint, Pixel};
use crate::random::Random;

/// A newborn starts at the worst of this many pixels.
const FOCUS_TOURNAMENT: u32 = 6;
/// How far corners may leave the frame, in pixels. Products of coordinates must fit in 32 bits.
const MAX_OVERHANG: i32 = 1024;

/// Less than any real gain.
pub(crate) const DOOMED: f32 = -1.0;

/// One gene. The genome lists them from the bottom up.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Shape {
    pub(crate) bounds: Rect,
    pub(crate) outline: Outline,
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

/// What the visits of a round breed. The last two leave newborns after the living, for selection.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Purpose(u32);

impl Purpose {
    /// A shape's successor, in its place.
    pub(crate) const REFINE: Self = Self(0);
    /// A new shape, at any depth, where the error is high.
    pub(crate) const BIRTH: Self = Self(1);
    /// A shape's rival at another depth. Whichever gains less gets a gain of [`DOOMED`].
    pub(crate) const MIGRATE: Self = Self(2);
}

/// Visits that run at once. Each sees the genome as it was before the round.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Round {
    pub(crate) random: Random,
    pub(crate) scene: Scene,
    pub(crate) visits: u32,
    pub(crate) purpose: Purpose,
    /// Unless it is a birth, visit `i` is to shape `(first + i * stride) % living`.
    pub(crate) first: u32,
    pub(crate) stride: u32,
    pub(crate) broods: u32,
    pub(crate) population: u32,
    pub(crate) max_corners: u32,
    /// The scale of the luck that is added to each variant's gain.
    pub(crate) temperature: f32,
    pub(crate) padding: u32,
}

/// The breeding of one shape.
pub(crate) struct Visit {
    pub(crate) random: Random,
    /// The shape that is bred anew, and so left out of the canvas. For a birth, none of the living.
    pub(crate) subject: u32,
    pub(crate) depth: u32,
    pub(crate) ancestor: Outline,
    /// Where corners may go. It overhangs the frame, so that a shape can fill a corner.
    pub(crate) range: Rect,
    /// The part of `range` inside the frame, or all zero.
    pub(crate) window: Rect,
    /// The longest move of a corner, in grid units.
    pub(crate) reach: i32,
}

impl Round {
    /// The visit with this number, given the genome and each pixel's squared error.
    pub(crate) fn visit(&self, number: u32, shapes: &[Shape], errors: &[i32]) -> Visit {
        let Scene { frame, living, .. } = self.scene;
        let mut random = self.random.fork(number);
        let (subject, depth, ancestor, margin);
        if self.purpose == Purpose::BIRTH {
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
            // Three in four go on top, where a new shape shows most.
            (subject, depth) = (living, random.below(4 * living + 1).min(living));
        } else {
            subject = (self.first + number * self.stride) % living;
            let shape = &shapes[subject as usize];
            depth =
                if self.purpose == Purpose::MIGRATE { random.below(living + 1) } else { subject };
            ancestor = shape.outline;
            margin = 4 + (shape.bounds.width() + shape.bounds.height()) / 16;
        }
        let overhang = frame.right.max(frame.bottom).clamp(2, MAX_OVERHANG);
        let range = ancestor.bounds().grown(margin).within(frame.grown(overhang));
        let window =
            if range.within(frame).is_empty() { Rect::default() } else { range.within(frame) };
        Visit { random, subject, depth, ancestor, range, window, reach: margin * GRID }
    }
}
