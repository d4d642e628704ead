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

    /// A triangle of any size near the ancestor.
    pub(crate) fn spawn(&self, random: &mut Random) -> Outline {
        let (focus, reach) = (self.ancestor.corners[0], self.reach >> random.below(3));
        let [a, b, c] = [(); 3].map(|()| self.moved(focus, random.offset(reach)));
        Outline::triangle(a, b, c)
    }

    /// The parent with a corner moved, slid along a side, or added; or with a side moved.
    pub(crate) fn mutate(
        &self,
        parent: &Outline,
        max_corners: u32,
        random: &mut Random,
    ) -> Outline {
        let mut child = *parent;
        let corner = random.below(parent.count) as usize;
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
        child
    }
}

impl Outline {
    /// Adds a corner before the one at `place`. A full outline first gives up one at random.
    fn insert(&mut self, mut place: usize, corner: Point, max_corners: u32, random: &mut Random) {
        if self.count == max_corners {
            let lost = random.below(self.count) as usize;
            self.corners.copy_within(lost + 1.., lost);
            self.count -= 1;
            place -= usize::from(lost < place);
        }
        self.corners.copy_within(place..self.count as usize, place + 1);
        self.corners[place] = corner;
        self.count += 1;
    }
}
