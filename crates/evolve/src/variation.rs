//! Mutation and crossover of outlines. As in `variation.cuh`.

use crate::figure::squared_length;
use crate::outline::{Form, GRID, Outline, Point};
use crate::random::Random;
use crate::round::Visit;
use crate::stroke::WIDTH_STEP;

/// Moves are up to the visit's reach, or a half, a quarter... of it, on this many scales.
const SCALES: u32 = 4;

fn plus([x, y]: Point, [across, down]: Point) -> Point {
    [x + across, y + down]
}

/// By its longer axis, and at least 1.
fn length_of([from, to]: [Point; 2]) -> i32 {
    (to[0] - from[0]).abs().max((to[1] - from[1]).abs()).max(1)
}

/// A step of that length in a side's direction.
fn along(side @ [from, to]: [Point; 2], distance: i32) -> Point {
    [0, 1].map(|axis| (to[axis] - from[axis]) * distance / length_of(side))
}

impl Visit {
    /// A point moved, but not out of range.
    fn moved(&self, [x, y]: Point, [across, down]: Point) -> Point {
        [
            (x + across).clamp(self.range.left * GRID, self.range.right * GRID - 1),
            (y + down).clamp(self.range.top * GRID, self.range.bottom * GRID - 1),
        ]
    }

    /// A figure or a stroke that leaves the range cannot be priced, so `otherwise` takes its place.
    fn fitting(&self, outline: Outline, otherwise: &Outline) -> Outline {
        if self.range.contains(outline.bounds()) { outline } else { *otherwise }
    }

    /// A triangle, a figure or a stroke of any size near the ancestor.
    pub(crate) fn spawn(&self, random: &mut Random) -> Outline {
        let Outline { form, corners: [focus, ..], .. } = self.ancestor;
        let reach = self.reach >> random.below(3);
        if form == Form::POLYGON {
            let [a, b, c] = [(); 3].map(|()| self.moved(focus, random.offset(reach)));
            return Outline::triangle(a, b, c);
        }
        let [shift, u, v] = [(); 3].map(|()| random.offset(reach / 2));
        let (centre, [least, most]) = (self.moved(focus, shift), self.widths);
        let outline = if form.is_stroke() {
            let width =
                least + WIDTH_STEP * random.below(((most - least) / WIDTH_STEP + 1) as u32) as i32;
            let ends = [plus(centre, u.map(|it| -it)), plus(centre, u)];
            Outline::stroke(form, ends, plus(centre, v.map(|it| it / 2)), width)
        } else {
            Outline::figure(form, centre, [u, v])
        };
        self.fitting(outline, &self.ancestor)
    }

    /// The parent with an end moved or drawn out; or all of it moved, or bent, or in another width.
    fn mutate_stroke(&self, parent: &Outline, random: &mut Random) -> Outline {
        let [from, to, mut control, ..] = parent.corners;
        let (mut ends, mut width, end) =
            ([from, to], i32::from(parent.width), random.below(2) as usize);
        let reach = (self.reach >> random.below(SCALES)).max(2);
        let step = random.offset(reach);
        let (is_curve, [least, most]) = (parent.form == Form::CURVE, self.widths);
        match random.below(if is_curve { 10 } else { 8 }) {
            0 | 1 => ends[end] = plus(ends[end], step),
            2 | 3 => {
                let toward = if is_curve { control } else { ends[1 - end] };
                ends[end] = plus(ends[end], along([ends[end], toward], step[0]));
            }
            4 => {
                (ends[end], control) = (plus(ends[end], step), plus(control, step.map(|it| it / 2)))
            }
            5 | 6 if least < most => {
                width += WIDTH_STEP * random.offset(1 + width / (3 * WIDTH_STEP))[0];
                width = width.clamp(least, most);
            }
            5..8 => {
                let step = step.map(|it| it / 2);
                (ends, control) = (ends.map(|end| plus(end, step)), plus(control, step));
            }
            _ => control = plus(control, step),
        }
        self.fitting(Outline::stroke(parent.form, ends, control, width), parent)
    }

    /// The parent moved, or grown or shrunk: about its centre, or about a point of its rim.
    fn mutate_circle(&self, parent: &Outline, random: &mut Random) -> Outline {
        let reach = (self.reach >> (1 + random.below(SCALES))).max(1);
        let step = random.offset(reach);
        let length = (squared_length(step) as f32).sqrt().round_ties_even() as i32;
        let (shift, growth) = match random.below(6) {
            0 => (step, 0),
            1 => ([0; 2], step[0]),
            2 | 3 => (step, length),
            _ => (step, -length),
        };
        let radius = (parent.axes()[0][0] + growth).max(0);
        self.fitting(Outline::circle(self.moved(parent.corners[0], shift), radius), parent)
    }

    /// The parent moved, or turned or stretched: about its centre, or by one end.
    fn mutate_figure(&self, parent: &Outline, random: &mut Random) -> Outline {
        let (mut axes, which) = (parent.axes(), random.below(2) as usize);
        let reach = (self.reach >> (1 + random.below(SCALES))).max(1);
        let mut step = random.offset(reach);
        if random.below(2) == 0 {
            step = along([[0; 2], axes[which]], step[0]);
        }
        let (shift, stretch) = match random.below(6) {
            0 => (1, 0),
            1 => (0, 1),
            2 | 3 => (1, 1),
            _ => (-1, 1),
        };
        axes[which] = [0, 1].map(|axis| axes[which][axis] + stretch * step[axis]);
        let centre = self.moved(parent.corners[0], step.map(|value| shift * value));
        self.fitting(Outline::figure(parent.form, centre, axes), parent)
    }

    /// The parent with a corner moved, slid along a side, or added; or with a side moved.
    pub(crate) fn mutate(
        &self,
        parent: &Outline,
        max_corners: u32,
        random: &mut Random,
    ) -> Outline {
        match parent.form {
            Form::POLYGON => {}
            Form::CIRCLE => return self.mutate_circle(parent, random),
            form if form.is_stroke() => return self.mutate_stroke(parent, random),
            _ => return self.mutate_figure(parent, random),
        }
        let mut child = *parent;
        let corner = random.below(parent.count.into()) as usize;
        let (next, [from, to]) = (parent.after(corner), parent.side(corner));
        let reach = (self.reach >> random.below(SCALES)).max(2);
        let offset = random.offset(reach);
        let (length, along) = (length_of([from, to]), |distance| along([from, to], distance));
        match random.below(if max_corners > 3 { 10 } else { 8 }) {
            0..3 => child.corners[corner] = self.moved(from, offset),
            3..5 => child.corners[corner] = self.moved(from, along(2 * offset[0])),
            5..7 => child.corners[next] = self.moved(to, along(2 * offset[0])),
            7 => {
                (child.corners[corner], child.corners[next]) =
                    (self.moved(from, offset), self.moved(to, offset))
            }
            _ => {
                let on_side = self.moved(from, along(random.below(length as u32) as i32));
                child.insert(corner + 1, self.moved(on_side, offset), max_corners, random);
            }
        }
        child
    }

    /// The parent, changed as the donor was changed from its own parent, `origin`. Two good
    /// mutations of one brood are joined this way, and the best one is tried twice over.
    pub(crate) fn cross(&self, parent: &Outline, donor: &Outline, origin: &Outline) -> Outline {
        let mut child = *parent;
        for corner in 0..parent.count as usize {
            let change =
                [0, 1].map(|axis| donor.corners[corner][axis] - origin.corners[corner][axis]);
            child.corners[corner] = self.moved(parent.corners[corner], change);
        }
        match child.form {
            Form::POLYGON => child,
            form if form.is_stroke() => self.fitting(child, parent),
            form => self.fitting(Outline::figure(form, child.corners[0], child.axes()), parent),
        }
    }
}

impl Outline {
    /// Adds a corner before the one at `place`. A full outline first gives up one at random.
    fn insert(&mut self, mut place: usize, corner: Point, max_corners: u32, random: &mut Random) {
        if u32::from(self.count) == max_corners {
            let lost = random.below(self.count.into()) as usize;
            self.corners.copy_within(lost + 1.., lost);
            self.count -= 1;
            place -= usize::from(lost < place);
        }
        self.corners.copy_within(place..self.count as usize, place + 1);
        self.corners[place] = corner;
        self.count += 1;
    }
}
