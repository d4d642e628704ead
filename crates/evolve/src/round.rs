//! The genome's shapes, and a round of visits to them. As in `round.cuh`.

use bytemuck::{Pod, Zeroable};

use crate::outline::{Form, GRID, Outline, Point, Rect};
use crate::price::{Paint, Paints, Pixel};
use crate::random::Random;

/// A newborn starts at the worst of this many pixels.
const FOCUS_TOURNAMENT: u32 = 6;
/// How far corners may leave the frame, in pixels. Products of coordinates must fit in 32 bits.
const MIN_OVERHANG: i32 = 4;
const MAX_OVERHANG: i32 = 1024;

/// Less than any real gain.
pub(crate) const DOOMED: f32 = f32::MIN;
/// The depth of a shape that is neither bred nor dropped, since a film's picture has not changed there.
pub(crate) const SETTLED: u32 = u32::MAX;

/// One gene. The genome lists them from the bottom up.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Shape {
    pub(crate) bounds: Rect,
    pub(crate) outline: Outline,
    pub(crate) paint: Paint,
    /// How much it lowered the squared error at its last visit.
    pub(crate) gain: f32,
    /// How many shapes lay below it at that visit, or [`SETTLED`].
    pub(crate) depth: u32,
}

impl Shape {
    /// One that no visit has priced, and that no selection may drop until one has.
    pub(crate) fn given(outline: Outline, paint: Paint) -> Self {
        Self { bounds: outline.bounds(), outline, paint, gain: f32::MAX, depth: 0 }
    }
}

impl Rect {
    /// Where the shapes of this frame may lie.
    pub(crate) fn with_overhang(self) -> Self {
        self.grown(self.right.max(self.bottom).clamp(MIN_OVERHANG, MAX_OVERHANG))
    }
}

/// What a device knows of one picture beside its pixels and its genome.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Scene {
    pub(crate) frame: Rect,
    /// Where shapes are born.
    pub(crate) nursery: Rect,
    /// A stroke's least and greatest width.
    pub(crate) widths: [i32; 2],
    pub(crate) background: Pixel,
    /// The squared error at the last measurement.
    pub(crate) error: f32,
    /// 1 if that is the least so far, else 0.
    pub(crate) is_best: u32,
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

/// Visits that run at once. Each sees the genome as it was before the round. Pictures that are
/// searched together have the same rounds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Round {
    pub(crate) random: Random,
    /// The length of the genome.
    pub(crate) living: u32,
    pub(crate) visits: u32,
    pub(crate) purpose: Purpose,
    /// Unless it is a birth, visit `i` is to shape `(first + i * stride) % living`.
    pub(crate) first: u32,
    pub(crate) stride: u32,
    pub(crate) broods: u32,
    pub(crate) population: u32,
    /// The broods from this one on have crosses. The one before it must be of mutants.
    pub(crate) first_crossed_brood: u32,
    /// A newborn's [`Form`] is one of `form_count` from `first_form` on.
    pub(crate) first_form: u32,
    pub(crate) form_count: u32,
    pub(crate) max_corners: u32,
    pub(crate) paints: Paints,
    /// The scale of the luck that is added to each variant's gain, as a share of the scene's error.
    pub(crate) heat: f32,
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
    /// The part of `range` inside the frame, or all zero, as it is for a shape that is settled.
    pub(crate) window: Rect,
    /// The longest move of a corner, in grid units.
    pub(crate) reach: i32,
    pub(crate) widths: [i32; 2],
}

impl Round {
    /// The visit with this number, given the genome and each pixel's squared error.
    pub(crate) fn visit(
        &self,
        number: u32,
        &Scene { frame, nursery, widths, .. }: &Scene,
        shapes: &[Shape],
        errors: &[i32],
    ) -> Visit {
        let living = self.living;
        let mut random = self.random.fork(number);
        let (subject, depth, ancestor, margin);
        if self.purpose == Purpose::BIRTH {
            let (mut focus, mut worst) = ([0; 2], -1);
            for _ in 0..FOCUS_TOURNAMENT {
                let pixel = random.below(nursery.area() as u32) as i32;
                let (x, y) =
                    (nursery.left + pixel % nursery.width(), nursery.top + pixel / nursery.width());
                let error = errors[(y * frame.right + x) as usize];
                if error > worst {
                    (focus, worst) = ([x * GRID, y * GRID], error);
                }
            }
            let spacing = ((errors.len() as u32 / (living + 1)) as f32).sqrt() as u32;
            let form = Form((self.first_form + random.below(self.form_count)) as u8);
            ancestor = speck(form, focus, widths[0]);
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
        let range = ancestor.bounds().grown(margin).within(frame.with_overhang());
        let is_settled = subject < living && shapes[subject as usize].depth == SETTLED;
        let window = Some(range.within(frame))
            .filter(|it| !it.is_empty() && !is_settled)
            .unwrap_or_default();
        Visit { random, subject, depth, ancestor, range, window, reach: margin * GRID, widths }
    }
}

/// What a newborn descends from.
fn speck(form: Form, [x, y]: Point, width: i32) -> Outline {
    match form.is_stroke() {
        true => Outline::stroke(form, [[x, y], [x + 2 * GRID, y]], [x + GRID, y], width),
        false => Outline::with_axes(form, [x, y], [[2 * GRID, 0], [0, 2 * GRID]]),
    }
}
