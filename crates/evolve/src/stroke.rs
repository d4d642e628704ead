//! Lines and quadratic Bézier curves with square ends, as the band that they cover. As in
//! `stroke.cuh`.

use crate::outline::{Form, GRID, Outline, Point, ROUND_SIDES, SUBPIXELS, extremes};

/// Widths that evolve go in steps of one unit of the grid.
pub(crate) const WIDTH_STEP: i32 = SUBPIXELS / GRID;
/// Each side of a curve's band has this many, and each end one.
const CURVE_SEGMENTS: usize = ROUND_SIDES / 2 - 1;

type Vector = [f32; 2];

fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1]
}

fn rounded(value: f32) -> i32 {
    value.round_ties_even() as i32
}

/// How an outline's paint differs from that of whole pixels.
#[derive(Clone, Copy)]
pub(crate) struct Thinness {
    /// The share of a stroke's band that it covers.
    pub(crate) ink: f32,
    /// The mean coverage of the pixels under its paint. A thin black line is a grey one.
    pub(crate) strength: f32,
}

impl Outline {
    /// A line has no use for `control`.
    pub(crate) fn stroke(form: Form, [from, to]: [Point; 2], control: Point, width: i32) -> Self {
        let points = &[from, to, control][..if form == Form::CURVE { 3 } else { 2 }];
        Self { width: width as u16, ..Self::new(form, points) }
    }

    pub(crate) fn thinness(&self) -> Thinness {
        let pixels = f32::from(self.width) / SUBPIXELS as f32;
        match self.form.is_stroke() {
            false => Thinness { ink: 1.0, strength: 1.0 },
            true if pixels < 1.0 => {
                Thinness { ink: pixels, strength: pixels * (1.0 - pixels / 3.0) }
            }
            true => Thinness { ink: 1.0, strength: 1.0 - 1.0 / (3.0 * pixels) },
        }
    }

    /// In units of the grid, which cannot draw one much thinner than a pixel.
    fn band(&self) -> f32 {
        i32::from(self.width).max(SUBPIXELS) as f32 / WIDTH_STEP as f32
    }

    /// From the start to the control point, and from there to the end.
    fn legs(&self) -> [Vector; 2] {
        let [from, to, control, ..] = self.corners;
        let between = |a: Point, b: Point| [0, 1].map(|axis| (b[axis] - a[axis]) as f32);
        match self.form {
            Form::CURVE => [between(from, control), between(control, to)],
            _ => [between(from, to).map(|it| it * 0.5); 2],
        }
    }

    /// Whether it is a pixel long, turns by a right angle at most, and nowhere so tightly that its
    /// band would fold.
    pub(crate) fn is_valid_stroke(&self) -> bool {
        let [a, b] = self.legs();
        let shorter = dot(a, a).min(dot(b, b));
        let bend = (a[0] * b[1] - a[1] * b[0]).abs();
        shorter >= (GRID * GRID / 4) as f32
            && dot(a, b) >= 0.0
            && shorter * (2.0 * shorter).sqrt() >= self.band() * bend
    }

    /// A curve that is not valid is straightened until it is, or is a line.
    pub(crate) fn unfolded(mut self) -> Self {
        let [from, to, ..] = self.corners;
        let middle = [0, 1].map(|axis| (from[axis] + to[axis]) >> 1);
        while self.form == Form::CURVE && !self.is_valid_stroke() && self.corners[2] != middle {
            let control = self.corners[2];
            self.corners[2] =
                [0, 1].map(|axis| middle[axis] + (control[axis] - middle[axis]) * 3 / 4);
        }
        self
    }

    /// A corner of its band: out along the left side, and back along the right.
    pub(crate) fn rim_of_stroke(&self, at: usize) -> Point {
        let segments = if self.form == Form::CURVE { CURVE_SEGMENTS } else { 1 };
        let (is_back, [a, b]) = (at > segments, self.legs());
        let t = if is_back { 2 * segments + 1 - at } else { at } as f32 / segments as f32;
        let heading = [0, 1].map(|axis| a[axis] + t * (b[axis] - a[axis]));
        let scale = self.band() / dot(heading, heading).sqrt();
        let across = [heading[1] * scale, -heading[0] * scale];
        // The right side is found from the left, so that the width is rounded only once.
        [0, 1].map(|axis| {
            let left = rounded(t * (a[axis] + heading[axis]) + 0.5 * across[axis]);
            self.corners[0][axis] + left - if is_back { rounded(across[axis]) } else { 0 }
        })
    }

    /// A curve lies within its ends and the middles of its legs.
    pub(crate) fn extremes_of_stroke(&self) -> [Point; 2] {
        let [from, to, control, ..] = self.corners;
        let control = if self.form == Form::CURVE { control } else { from };
        let middle = |end: Point| [0, 1].map(|axis| (end[axis] + control[axis]) >> 1);
        let [low, high] = extremes(&[from, to, middle(from), middle(to)]);
        let margin = (0.5 * self.band()) as i32 + 3;
        [low.map(|it| it - margin), high.map(|it| it + margin)]
    }
}

#[test]
fn the_band_has_the_strokes_area_and_stays_in_its_box() {
    // The length of the parabola y = x² / 400 from -200 to 200.
    let bent = 200.0 * (2_f64.sqrt() + 1_f64.asinh());
    for (form, length) in [(Form::LINE, 400.0), (Form::CURVE, bent)] {
        let stroke = Outline::stroke(form, [[-200, 100], [200, 100]], [0, -100], 40 * WIDTH_STEP);
        let ([low, high], mut twice_area) = (stroke.extremes_of_stroke(), 0.0);
        for [from, to] in stroke.drawn_sides() {
            assert!([0, 1].iter().all(|&axis| (low[axis]..=high[axis]).contains(&to[axis])));
            twice_area += f64::from(from[0] * to[1] - from[1] * to[0]);
        }
        assert!(stroke.is_valid() && (twice_area / (2.0 * 40.0 * length) - 1.0).abs() < 0.01);
    }
    assert!(!Outline::stroke(Form::CURVE, [[0, 0], [20, 20]], [20, 0], 40 * WIDTH_STEP).is_valid());
}
