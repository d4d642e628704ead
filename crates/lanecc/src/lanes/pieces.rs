//! Components cut into pieces with one span a row, wherever they fork, join or are crossed.

use std::ops::Range;

use super::fit::{LineFit, Section};
use super::scale::Scale;
use super::spans::{Span, contacts};

const NONE: u32 = u32::MAX;

/// Spans of consecutive rows that belong to one line, or to two that have merged.
pub(super) struct Piece {
    /// Its place in [`Pieces::sections`], from the top down.
    rows: Range<u32>,
    pub(super) label: u32,
    /// Pieces of different classes never join.
    pub(super) class: u32,
    /// Whether two branches leave one of its ends.
    pub(super) is_trunk: bool,
}

pub(super) struct Pieces {
    pub(super) all: Vec<Piece>,
    /// The piece of each span.
    pub(super) of_span: Vec<u32>,
    sections: Vec<Section>,
}

/// How a span goes on in one direction, up or down.
#[derive(Clone, Copy)]
struct Onward {
    /// The neighbour that leads farthest.
    next: u32,
    /// The rows that can be reached, with the span's own.
    depth: u32,
    /// The neighbours that lead farther than a ragged edge's spurs do.
    branches: u32,
}

/// Each `[span, neighbour]` must come after those of the neighbour itself.
fn follow(spans: &[Span], contacts: impl Iterator<Item = [u32; 2]>, spur: u32) -> Vec<Onward> {
    let mut onward = vec![Onward { next: NONE, depth: 1, branches: 0 }; spans.len()];
    for [span, neighbour] in contacts {
        let rank = |at: u32| (onward[at as usize].depth.min(spur + 1), spans[at as usize].width());
        let (mut way, depth) = (onward[span as usize], onward[neighbour as usize].depth);
        if way.next == NONE || rank(neighbour) > rank(way.next) {
            way.next = neighbour;
        }
        way.depth = way.depth.max(depth + 1);
        way.branches += u32::from(depth > spur);
        onward[span as usize] = way;
    }
    onward
}

impl Pieces {
    /// The spurs of a ragged edge do not cut the piece that they leave.
    pub(super) fn cut(spans: &[Span], classes: Option<&[u32]>, scale: Scale) -> Self {
        let spur = scale.spur();
        let contacts = contacts(spans);
        let up = follow(spans, contacts.iter().map(|&[upper, lower]| [lower, upper]), spur);
        let down = follow(spans, contacts.iter().rev().copied(), spur);
        let below = |&span: &usize| {
            let Onward { next, branches, .. } = down[span];
            let back = up.get(next as usize)?;
            let [upper, lower] = [span, next as usize].map(|at| f64::from(spans[at].width()));
            let goes_on = back.next as usize == span
                && branches.max(back.branches) < 2
                && !scale.is_crossbar(upper.max(lower), upper.min(lower));
            goes_on.then_some(next as usize)
        };

        let mut pieces = Self {
            all: Vec::new(),
            of_span: vec![NONE; spans.len()],
            sections: Vec::with_capacity(spans.len()),
        };
        let mut members = Vec::new();
        for top in 0..spans.len() {
            if pieces.of_span[top] != NONE {
                continue;
            }
            let (first, mut bottom) = (pieces.sections.len() as u32, top);
            members.clear();
            for span in std::iter::successors(Some(top), below) {
                pieces.of_span[span] = pieces.all.len() as u32;
                members.push(spans[span]);
                bottom = span;
            }
            pieces.sections.extend(sections(&members, scale));
            pieces.all.push(Piece {
                rows: first..pieces.sections.len() as u32,
                label: spans[top].label,
                class: classes.map_or(0, |classes| classes[spans[top].label as usize - 1]),
                is_trunk: up[top].branches.max(down[bottom].branches) > 1,
            });
        }
        pieces
    }

    /// A piece's cross-sections, from the top down.
    pub(super) fn sections(&self, piece: usize) -> &[Section] {
        let rows = &self.all[piece].rows;
        &self.sections[rows.start as usize..rows.end as usize]
    }

    /// The distance between a piece's ends.
    pub(super) fn chord(&self, piece: usize) -> f64 {
        let sections = self.sections(piece);
        (sections[sections.len() - 1].x - sections[0].x).hypot(sections.len() as f64)
    }

    /// A piece's length along its own direction, and its thickness across it.
    pub(super) fn size(&self, piece: usize) -> (f64, f64) {
        let sections = self.sections(piece);
        let fit: LineFit = sections.iter().collect();
        let stretch = fit.line().stretch();
        (sections.len() as f64 * stretch, fit.width() / stretch)
    }
}

/// Where the side of the image cuts a line, its centre is found from its other edge.
fn sections(spans: &[Span], scale: Scale) -> impl Iterator<Item = Section> {
    const ROWS_FOR_WIDTH: usize = 5;
    let Scale { left, right, .. } = scale;
    let is_whole = move |span: &&Span| span.start > left && span.end < right;
    let lowest_whole = spans.iter().rev().filter(is_whole).take(ROWS_FOR_WIDTH);
    let (sum, count) = lowest_whole
        .fold((0.0, 0.0), |(sum, count), span| (sum + f64::from(span.width()), count + 1.0));
    let whole_width = sum / f64::max(count, 1.0);
    spans.iter().map(move |span| {
        let width = f64::from(span.width());
        let hidden = (whole_width - width).max(0.0);
        let side = f64::from(span.end == right) - f64::from(span.start == left);
        Section {
            y: span.y,
            x: span.centre() + side * hidden / 2.0,
            width: width + side.abs() * hidden,
        }
    })
}
