//! Mutation and crossover of outlines. As in `variation.cuh`.

use crate::outline::{GRID, Outline, Point};
use crate::random::Random;
use crate::round::Visit;

/// Moves are up to the visit's reach, or a half, a quarter... of it, on this many scales.
const SCALES: u32 = 4;

impl Visit {
    /// A point moved, but not out of range.
    fn moved(&self, [x, y]: Point, [across, down]: Point) -> Point {
        [
            (x + across).clamp(self.range.left * GRID, self.range.right * GRID - 1),
            (y + down).clamp(self.range.top * GRID, self.range.bottom * GRID - 1),
        ]
    }

    /// A figure that leaves the range cannot be priced, so `otherwise` takes its place.
    fn fitting(&self, centre: Point, axes: [Point; 2], otherwise: &Outline) -> Outline {
        let figure = Outline::figure(otherwise.form, centre, axes);
        if self.range.contains(figure.bounds()) { figure } else { *otherwise }
    }

    /// A triangle or a figure of any size near the ancestor.
    pub(crate) fn spawn(&self, random: &mut Random) -> Outline {
        let (focus, reach) = (self.ancestor.corners[0], self.reach >> random.below(3));
        if !self.ancestor.is_polygon() {
            let [shift, u, v] = [(); 3].map(|()| random.offset(reach / 2));
            return self.fitting(self.moved(focus, shift), [u, v], &self.ancestor);
        }
        let [a, b, c] = [(); 3].map(|()| self.moved(focus, random.offset(reach)));
        Outline::triangle(a, b, c)
    }

    /// The parent moved, or turned or stretched: about its centre, or by one end.
    fn mutate_figure(&self, parent: &Outline, random: &mut Random) -> Outline {
        let (mut axes, which) = (parent.axes(), random.below(2) as usize);
        let reach = (self.reach >> (1 + random.below(SCALES))).max(1);
        let mut step = random.offset(reach);
        if random.below(2) == 0 {
            let length = axes[which][0].abs().max(axes[which][1].abs()).max(1);
            step = axes[which].map(|value| value * step[0] / length);
        }
        let (shift, stretch) = match random.below(6) {
            0 => (1, 0),
            1 => (0, 1),
            2 | 3 => (1, 1),
            _ => (-1, 1),
        };
        axes[which] = [0, 1].map(|axis| axes[which][axis] + stretch * step[axis]);
        self.fitting(self.moved(parent.corners[0], step.map(|value| shift * value)), axes, parent)
    }

    /// The parent with a corner moved, slid along a side, or added; or with a side moved.
    pub(crate) fn mutate(
        &self,
        parent: &Outline,
        max_corners: u32,
        random: &mut Random,
    ) -> Outline {
        if !parent.is_polygon() {
            return self.mutate_figure(parent, random);
        }
        let mut child = *parent;
        let corner = random.below(parent.count.into()) as usize;
        let (next, [from, to]) = (parent.after(corner), parent.side(corner));
        let reach = (self.reach >> random.below(SCALES)).max(2);
        let offset = random.offset(reach);
        let length = (to[0] - from[0]).abs().max((to[1] - from[1]).abs()).max(1);
        let along = |distance: i32| [0, 1].map(|axis| (to[axis] - from[axis]) * distance / length);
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
        if parent.is_polygon() {
            child
        } else {
            self.fitting(child.corners[0], child.axes(), parent)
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
