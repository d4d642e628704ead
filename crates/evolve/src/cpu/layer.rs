//! The target and each shape's pixels, in blocks of eight.

use std::array::from_fn;
use std::ops::Range;

use super::simd::{LANES, Lanes};
use crate::outline::{Crossing, FULL_COVERAGE, Rect, SUBPIXELS, for_each_crossing};
use crate::price::Pixel;
use crate::round::Shape;
use crate::target::Target;

/// Eight pixels, channel by channel.
pub(super) type Block = [Lanes; 4];

/// The blocks that hold a rectangle's columns.
pub(super) fn blocks_of(rect: Rect) -> Range<usize> {
    rect.left as usize / LANES..(rect.right as usize).div_ceil(LANES)
}

/// The target's rows, in blocks with their emphases.
pub(super) struct Planes(pub(super) Vec<Vec<(Block, Lanes)>>);

impl Planes {
    pub(super) fn new(target: &Target) -> Self {
        let block = |(pixels, emphases): (&[Pixel], &[f32])| {
            let channel = |channel| {
                Lanes(from_fn(|lane| pixels.get(lane).map_or(0.0, |pixel| pixel[channel])))
            };
            (from_fn(channel), Lanes(from_fn(|lane| emphases.get(lane).map_or(0.0, |&it| it))))
        };
        let width = target.frame.right as usize;
        let rows = target.pixels.chunks(width).zip(target.emphases.chunks(width));
        Self(
            rows.map(|(pixels, emphases)| {
                pixels.chunks(LANES).zip(emphases.chunks(LANES)).map(block).collect()
            })
            .collect(),
        )
    }
}

/// A shape as pixels: in each row, the opacities of the blocks that it touches.
#[derive(Default)]
pub(super) struct Layer {
    colour: Pixel,
    top: i32,
    spans: Vec<Span>,
    opacities: Vec<Lanes>,
}

struct Span {
    blocks: Range<usize>,
    /// Where its opacities start.
    start: usize,
}

impl Layer {
    pub(super) fn new(shape: &Shape, frame: Rect) -> Self {
        let (bounds, [red, green, blue]) = (shape.bounds.within(frame), shape.paint.colour());
        let mut layer =
            Self { colour: [red, green, blue, 0.0], top: bounds.top, ..Self::default() };
        if bounds.is_empty() {
            return layer;
        }

        // How the coverage changes from each pixel to the next, and between which pixels it does.
        let origin = blocks_of(bounds).start * LANES;
        let stride = blocks_of(bounds).len() * LANES + 2;
        let mut changes = vec![0; stride * bounds.height() as usize];
        let mut extents = vec![(usize::MAX, 0); bounds.height() as usize];
        for side in shape.outline.drawn_sides() {
            for_each_crossing(side, bounds, |Crossing { row, x, weight }| {
                let (row, column) =
                    ((row - bounds.top) as usize, (x / SUBPIXELS) as usize - origin);
                changes[row * stride + column] -= weight * (SUBPIXELS - x % SUBPIXELS);
                changes[row * stride + column + 1] -= weight * (x % SUBPIXELS);
                extents[row] = (extents[row].0.min(column), extents[row].1.max(column + 1));
            });
        }

        let scale = shape.outline.thinness().ink * shape.paint.opacity() / FULL_COVERAGE as f32;
        for (changes, (left, right)) in changes.chunks(stride).zip(extents) {
            let end = right.div_ceil(LANES).min(stride / LANES);
            let first = (left / LANES).min(end);
            let blocks = origin / LANES + first..origin / LANES + end;
            layer.spans.push(Span { blocks, start: layer.opacities.len() });
            let mut coverage = 0;
            layer.opacities.extend(changes.as_chunks::<LANES>().0[first..end].iter().map(
                |changes| {
                    Lanes(changes.map(|change| {
                        coverage += change;
                        coverage.clamp(0, FULL_COVERAGE) as f32 * scale
                    }))
                },
            ));
        }
        layer
    }

    /// Visits the blocks that this layer touches in one row, with its opacities there.
    #[inline(always)]
    pub(super) fn touch(
        &self,
        row: i32,
        blocks: &Range<usize>,
        views: &mut [View],
        visit: impl Fn(&mut View, Lanes),
    ) {
        let Some(span) = self.spans.get((row - self.top) as usize) else { return };
        for block in span.blocks.start.max(blocks.start)..span.blocks.end.min(blocks.end) {
            visit(
                &mut views[block - blocks.start],
                self.opacities[span.start + block - span.blocks.start],
            );
        }
    }

    #[inline(always)]
    pub(super) fn blend(&self, block: &mut Block, opacity: Lanes) {
        for (channel, colour) in block.iter_mut().zip(self.colour) {
            *channel = *channel + opacity * (Lanes::splat(colour) - *channel);
        }
    }
}

/// What a shape at some depth has to work with, in one block.
#[derive(Clone, Copy, Default)]
pub(super) struct View {
    pub(super) below: Block,
    pub(super) transmittance: Lanes,
    pub(super) residual: Block,
}
