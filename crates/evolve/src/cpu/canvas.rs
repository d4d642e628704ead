//! Draws the genome a row at a time, in blocks of eight pixels.

use std::ops::Range;

use super::Picture;
use super::layer::{Block, Layer, Planes, View, blocks_of};
use super::simd::Lanes;
use crate::outline::Rect;

/// The layers that reach into a window, parted at one depth.
pub(super) struct Canvas<'a> {
    target: &'a Planes,
    background: Block,
    below: Vec<&'a Layer>,
    above: Vec<&'a Layer>,
    blocks: Range<usize>,
    views: Vec<View>,
}

impl<'a> Canvas<'a> {
    /// The genome without the shape `absent`, if that is a living one, seen from `depth`.
    pub(super) fn new(picture: &'a Picture, window: Rect, depth: u32, absent: u32) -> Self {
        let is_inside =
            |depth: u32| !picture.shapes[depth as usize].bounds.within(window).is_empty();
        let layers = |depths: Range<u32>| {
            let inside = depths.filter(|&depth| depth != absent && is_inside(depth));
            inside.map(|depth| &picture.layers[depth as usize]).collect()
        };
        Self {
            target: &picture.target,
            background: picture.scene.background.map(Lanes::splat),
            below: layers(0..depth),
            above: layers(depth..picture.shapes.len() as u32),
            blocks: blocks_of(window),
            views: vec![View::default(); blocks_of(window).len()],
        }
    }

    #[inline(always)]
    pub(super) fn view(&mut self, row: i32) -> &[View] {
        let (views, blocks) = (&mut self.views[..], &self.blocks);
        for view in views.iter_mut() {
            view.below = self.background;
        }
        for layer in &self.below {
            layer.touch(
                row,
                blocks,
                views,
                #[inline(always)]
                |view, opacity| layer.blend(&mut view.below, opacity),
            );
        }
        // `residual` holds the picture until the target is taken from it.
        let target = &self.target.0[row as usize][blocks.clone()];
        for (view, &(_, emphasis)) in views.iter_mut().zip(target) {
            (view.residual, view.transmittance) = (view.below, emphasis);
        }
        for layer in &self.above {
            layer.touch(
                row,
                blocks,
                views,
                #[inline(always)]
                |view, opacity| {
                    layer.blend(&mut view.residual, opacity);
                    view.transmittance = view.transmittance - opacity * view.transmittance;
                },
            );
        }
        for (view, (wanted, emphasis)) in views.iter_mut().zip(target) {
            for (channel, &wanted) in view.residual.iter_mut().zip(wanted) {
                *channel = *emphasis * (wanted - *channel);
            }
        }
        views
    }
}
