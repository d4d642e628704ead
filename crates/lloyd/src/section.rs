//! A plane section through a solid, as pixels.

use glam::DVec3;
use ndarray::Array2;
use rayon::prelude::*;

use crate::Solid;

pub(crate) struct Section {
    /// The centre of the top left pixel, and the steps to the right and down.
    corner: DVec3,
    right: DVec3,
    down: DVec3,
    inside: Array2<bool>,
}

impl Section {
    /// Of the planes along the axes through the middle of the box, or else through the largest tet,
    /// the one that cuts the most.
    pub(crate) fn through(solid: &Solid, pixels: usize) -> Self {
        let best_at = |point: DVec3| {
            let sections = [0, 1, 2]
                .into_par_iter()
                .map(|axis| Self::across(solid, axis, point[axis], pixels));
            sections.max_by(|a, b| a.area().total_cmp(&b.area())).expect("there are three axes")
        };
        let middle = best_at(solid.bounds.centre());
        if middle.area() == 0.0 { best_at(solid.inner_point()) } else { middle }
    }

    fn across(solid: &Solid, axis: usize, at: f64, pixels: usize) -> Self {
        let ([x, y], sides) =
            ([[1, 2], [0, 2], [0, 1]][axis], solid.bounds.high - solid.bounds.low);
        let pixel = sides[x].max(sides[y]) / pixels.max(1) as f64;
        let (height, width) =
            [y, x].map(|axis| ((sides[axis] / pixel).round() as usize).max(1)).into();
        let (right, down) = (DVec3::AXES[x] * pixel, DVec3::AXES[y] * -pixel);
        let mut corner = solid.bounds.centre()
            - right * ((width - 1) as f64 / 2.0)
            - down * ((height - 1) as f64 / 2.0);
        corner[axis] = at;

        let mut section = Self { corner, right, down, inside: Array2::default((height, width)) };
        for tet in &solid.tets.items {
            let bounds = tet.bounds().relative_to(corner);
            if bounds.low[axis] <= 0.0 && 0.0 <= bounds.high[axis] {
                let span = |from: f64, to: f64, count: usize| {
                    (from / pixel) as usize..count.min((to / pixel) as usize + 2)
                };
                for row in span(-bounds.high[y], -bounds.low[y], height) {
                    for column in span(bounds.low[x], bounds.high[x], width) {
                        section.inside[(row, column)] |=
                            tet.contains(corner, right * column as f64 + down * row as f64);
                    }
                }
            }
        }
        section
    }

    fn area(&self) -> f64 {
        self.inside.iter().filter(|&&inside| inside).count() as f64 * self.right.length_squared()
    }

    /// `label` of each pixel's centre inside the solid, and 0 outside.
    pub(crate) fn paint(&self, label: impl Fn(DVec3) -> u32 + Sync) -> Array2<u32> {
        let labels = (0..self.inside.len()).into_par_iter().map(|pixel| {
            let (row, column) = (pixel / self.inside.ncols(), pixel % self.inside.ncols());
            if self.inside[(row, column)] {
                label(self.corner + self.right * column as f64 + self.down * row as f64)
            } else {
                0
            }
        });
        Array2::from_shape_vec(self.inside.dim(), labels.collect()).expect("a label a pixel")
    }
}
