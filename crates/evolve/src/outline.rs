//! Simple polygons on a grid of quarter pixels, and how they cover pixels. As in `outline.cuh`.

use bytemuck::{Pod, Zeroable};

/// Corners lie on a grid this much finer than the pixels. Its rows are the scanlines.
pub(crate) const GRID: i32 = 4;
/// Where an edge crosses a scanline is known to this fraction of a pixel.
pub(crate) const SUBPIXELS: i32 = 256;
/// The coverage of a pixel that lies wholly inside.
pub(crate) const FULL_COVERAGE: i32 = GRID * SUBPIXELS;
pub(crate) const MAX_CORNERS: usize = 6;

const SLOPE_BITS: i32 = 10;

pub(crate) type Point = [i32; 2];

/// The pixels `left..right` of the rows `top..bottom`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Rect {
    pub(crate) left: i32,
    pub(crate) top: i32,
    pub(crate) right: i32,
    pub(crate) bottom: i32,
}

impl Rect {
    pub(crate) fn of_size([right, bottom]: [i32; 2]) -> Self {
        Self { left: 0, top: 0, right, bottom }
    }

    pub(crate) fn grown(self, margin: i32) -> Self {
        let Self { left, top, right, bottom } = self;
        Self {
            left: left - margin,
            top: top - margin,
            right: right + margin,
            bottom: bottom + margin,
        }
    }

    pub(crate) fn within(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        other.within(self) == other
    }

    pub(crate) fn width(self) -> i32 {
        self.right - self.left
    }

    pub(crate) fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub(crate) fn is_empty(self) -> bool {
        self.width() <= 0 || self.height() <= 0
    }
}

/// What an outline's points stand for.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Form(pub(crate) u16);

impl Form {
    pub(crate) const POLYGON: Self = Self(0);
    pub(crate) const RECTANGLE: Self = Self(1);
    pub(crate) const ELLIPSE: Self = Self(2);
}

/// The first `count` corners, clockwise on the screen. A figure, which is a rectangle or an
/// ellipse, has three: its centre and the tips of its two half axes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Outline {
    pub(crate) corners: [Point; MAX_CORNERS],
    pub(crate) count: u16,
    pub(crate) form: Form,
}

/// Twice the signed area of a triangle.
fn turn(a: Point, b: Point, c: Point) -> i32 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// Whether `a` and `b` are not strictly on one side of the line.
fn straddles([a, b]: [Point; 2], [from, to]: [Point; 2]) -> bool {
    i64::from(turn(from, to, a)) * i64::from(turn(from, to, b)) <= 0
}

impl Outline {
    pub(crate) fn triangle(a: Point, b: Point, c: Point) -> Self {
        let (b, c) = if turn(a, b, c) < 0 { (c, b) } else { (b, c) };
        Self { corners: [a, b, c, [0; 2], [0; 2], [0; 2]], count: 3, form: Form::POLYGON }
    }

    pub(crate) fn is_polygon(&self) -> bool {
        self.form == Form::POLYGON
    }

    pub(crate) fn corners(&self) -> &[Point] {
        &self.corners[..self.count as usize]
    }

    pub(crate) fn after(&self, corner: usize) -> usize {
        if corner + 1 == self.count as usize { 0 } else { corner + 1 }
    }

    /// The ends of the side that starts at this corner.
    pub(crate) fn side(&self, corner: usize) -> [Point; 2] {
        [self.corners[corner], self.corners[self.after(corner)]]
    }

    pub(crate) fn sides(&self) -> impl Iterator<Item = [Point; 2]> {
        (0..self.count as usize).map(|corner| self.side(corner))
    }

    /// The sides that cover pixels: a figure's are those of the polygon that stands in for it.
    pub(crate) fn drawn_sides(&self) -> impl Iterator<Item = [Point; 2]> {
        let count = if self.is_polygon() { self.count.into() } else { self.rim_count() };
        (0..count).map(|at| {
            if self.is_polygon() { self.side(at) } else { [self.rim(at), self.rim(at + 1)] }
        })
    }

    pub(crate) fn twice_area(&self) -> i32 {
        // The sum fits in 32 bits unless the outline crosses itself, but a part of it may not.
        self.sides().map(|[from, to]| turn(self.corners[0], from, to)).fold(0, i32::wrapping_add)
    }

    /// Whether it runs clockwise round a pixel's area or so, and does not touch itself.
    pub(crate) fn is_valid(&self) -> bool {
        let count = self.count as usize;
        let meet = |a, b| straddles(a, b) && straddles(b, a);
        let meets_later_side = |first: usize| {
            (first + 2..count - usize::from(first == 0))
                .any(|second| meet(self.side(first), self.side(second)))
        };
        let least = if self.is_polygon() { 2 * GRID * GRID } else { GRID * GRID / 2 };
        self.twice_area() >= least && !(0..count - 2).any(meets_later_side)
    }

    /// The pixels that it can touch.
    pub(crate) fn bounds(&self) -> Rect {
        let (mut low, mut high) = (self.corners[0], self.corners[0]);
        for &[x, y] in self.corners() {
            (low, high) = ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]);
        }
        if !self.is_polygon() {
            [low, high] = self.extremes();
        }
        let [left, top] = low.map(|value| value.div_euclid(GRID));
        let [right, bottom] = high.map(|value| value.div_euclid(GRID) + 1);
        Rect { left, top, right, bottom }
    }
}

/// A short piece of an edge, taken as upright. It adds `weight` scanlines of coverage to all that
/// lies left of `x` in its row; the pieces of a closed outline cancel outside it.
pub(crate) struct Crossing {
    pub(crate) row: i32,
    /// In subpixels.
    pub(crate) x: i32,
    pub(crate) weight: i32,
}

/// Visits the pieces of one side that lie in a window's rows, with `x` clamped to the window.
#[inline(always)]
pub(crate) fn for_each_crossing(
    [from, to]: [Point; 2],
    window: Rect,
    mut visit: impl FnMut(Crossing),
) {
    let (sign, [top_x, top], [bottom_x, bottom]) =
        if from[1] < to[1] { (1, from, to) } else { (-1, to, from) };
    let (across, down) = (bottom_x - top_x, bottom - top);
    let slope = across * ((SUBPIXELS / GRID / 2) << SLOPE_BITS) / down.max(1);
    // A flatter side is cut finer, so that a piece stays about a pixel or two wide.
    let scanlines =
        GRID >> (i32::from(across.abs() > 2 * down) + i32::from(across.abs() > 5 * down));

    let (mut start, last) = (top.max(window.top * GRID), bottom.min(window.bottom * GRID));
    while start < last {
        let end = ((start | (scanlines - 1)) + 1).min(last);
        let x = top_x * (SUBPIXELS / GRID) + ((slope * (start + end - 2 * top)) >> SLOPE_BITS);
        let x = x.max(window.left * SUBPIXELS).min(window.right * SUBPIXELS);
        visit(Crossing { row: start.div_euclid(GRID), x, weight: sign * (end - start) });
        start = end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quadrilateral([a, b, c, d]: [Point; 4]) -> Outline {
        Outline { corners: [a, b, c, d, [0; 2], [0; 2]], count: 4, form: Form::POLYGON }
    }

    #[test]
    fn a_dent_is_valid() {
        assert!(quadrilateral([[0, 0], [40, 0], [10, 10], [0, 40]]).is_valid());
    }

    #[test]
    fn a_bow_tie_is_not_valid() {
        let bow_tie = quadrilateral([[0, 0], [80, 0], [30, 40], [50, 40]]);
        assert!(bow_tie.twice_area() > 1000 && !bow_tie.is_valid());
    }

    #[test]
    fn a_triangle_is_turned_clockwise_and_needs_an_area() {
        assert!(Outline::triangle([0, 0], [0, 8], [8, 0]).is_valid());
        assert!(!Outline::triangle([0, 0], [4, 4], [80, 80]).is_valid());
    }
}
