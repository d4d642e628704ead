//! Simple polygons on a grid of quarter pixels, and how they cover pixels. As in `outline.cuh`.

use bytemuck::{Pod, Zeroable};

/// Corners lie on a grid this much finer than the pixels. Its rows are the scanlines.
pub(crate) const GRID: i32 = 4;
/// Where an edge crosses a scanline is known to this fraction of a pixel.
pub(crate) const SUBPIXELS: i32 = 256;
/// The coverage of a pixel that lies wholly inside.
pub(crate) const FULL_COVERAGE: i32 = GRID * SUBPIXELS;
pub(crate) const MAX_CORNERS: usize = 6;
/// An ellipse, a circle or a curve is priced as a polygon with this many sides.
pub(crate) const ROUND_SIDES: usize = 32;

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

    pub(crate) fn around(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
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

    pub(crate) fn area(self) -> i32 {
        self.width().max(0) * self.height().max(0)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.width() <= 0 || self.height() <= 0
    }
}

/// What an outline's points stand for.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Form(pub(crate) u8);

impl Form {
    pub(crate) const POLYGON: Self = Self(0);
    pub(crate) const RECTANGLE: Self = Self(1);
    pub(crate) const ELLIPSE: Self = Self(2);
    pub(crate) const CIRCLE: Self = Self(3);
    pub(crate) const LINE: Self = Self(4);
    pub(crate) const CURVE: Self = Self(5);

    pub(crate) fn is_stroke(self) -> bool {
        self.0 >= Self::LINE.0
    }
}

/// The first `count` corners, clockwise on the screen. A figure, which is a rectangle, an ellipse
/// or a circle, has three: its centre and the tips of its two half axes. A stroke has its two ends,
/// and a curve then its control point.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Outline {
    pub(crate) corners: [Point; MAX_CORNERS],
    pub(crate) count: u8,
    pub(crate) form: Form,
    /// A stroke's, in subpixels.
    pub(crate) width: u16,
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
    pub(crate) fn new(form: Form, points: &[Point]) -> Self {
        let corners = std::array::from_fn(|at| points.get(at).copied().unwrap_or_default());
        Self { corners, count: points.len() as u8, form, width: 0 }
    }

    pub(crate) fn triangle(a: Point, b: Point, c: Point) -> Self {
        let (b, c) = if turn(a, b, c) < 0 { (c, b) } else { (b, c) };
        Self::new(Form::POLYGON, &[a, b, c])
    }

    pub(crate) fn moved(mut self, [across, down]: Point) -> Self {
        let corners = &mut self.corners[..self.count as usize];
        corners.iter_mut().for_each(|[x, y]| (*x, *y) = (*x + across, *y + down));
        self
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

    /// The sides that cover pixels: those of the polygon that stands in for a figure or a stroke.
    pub(crate) fn drawn_sides(&self) -> impl Iterator<Item = [Point; 2]> {
        let count = match self.form {
            Form::POLYGON => self.count.into(),
            Form::RECTANGLE | Form::LINE => 4,
            _ => ROUND_SIDES,
        };
        let corner = |at: usize| match self.form {
            Form::POLYGON => self.corners[at],
            form if form.is_stroke() => self.rim_of_stroke(at),
            _ => self.rim_of_figure(at),
        };
        let (first, mut from) = (corner(0), corner(0));
        (1..=count).map(move |at| {
            let to = if at < count { corner(at) } else { first };
            [std::mem::replace(&mut from, to), to]
        })
    }

    pub(crate) fn twice_area(&self) -> i32 {
        // The sum fits in 32 bits unless the outline crosses itself, but a part of it may not.
        self.sides().map(|[from, to]| turn(self.corners[0], from, to)).fold(0, i32::wrapping_add)
    }

    /// Whether it runs clockwise round a pixel's area or so, and does not touch itself.
    pub(crate) fn is_valid(&self) -> bool {
        if self.form.is_stroke() {
            return self.is_valid_stroke();
        }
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
        let [low, high] = match self.form {
            Form::POLYGON => extremes(self.corners()),
            form if form.is_stroke() => self.extremes_of_stroke(),
            _ => self.extremes_of_figure(),
        };
        let [left, top] = low.map(|value| value.div_euclid(GRID));
        let [right, bottom] = high.map(|value| value.div_euclid(GRID) + 1);
        Rect { left, top, right, bottom }
    }
}

/// The top left and bottom right of the box around some points.
pub(crate) fn extremes(points: &[Point]) -> [Point; 2] {
    points.iter().fold([points[0]; 2], |[low, high], &[x, y]| {
        [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
    })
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

    fn quadrilateral(corners: [Point; 4]) -> Outline {
        Outline::new(Form::POLYGON, &corners)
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
