//! Grey pictures of known shapes, indexed `(y, x)`, with pixel centres at integers.

use std::f64::consts::TAU;

use ndarray::{Array2, Axis};
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::seeded;

/// The grey of an empty scene.
pub const BACKGROUND: f64 = 120.0;

/// The pixels over which an edge goes from one grey to the other.
const EDGE_WIDTH: f64 = 2.0;

/// A circle as `[x, y, radius]`.
pub type Circle = [f64; 3];

/// An ellipse as `[x, y, a, b, angle]`, where `a` is the longer half axis and lies at `angle` degrees.
pub type Ellipse = [f64; 5];

/// A picture that shapes are painted on, each over the earlier ones.
pub struct Scene {
    greys: Array2<f64>,
}

impl Scene {
    /// An empty scene.
    pub fn new(width: usize, height: usize) -> Self {
        Self { greys: Array2::from_elem((height, width), BACKGROUND) }
    }

    /// Paints a disc.
    pub fn disc(self, circle: Circle, grey: f64) -> Self {
        self.paint(circle, grey, |x, y| x.hypot(y) - circle[2])
    }

    /// Paints a stroke of this width along a circle.
    pub fn ring(self, [x, y, radius]: Circle, stroke: f64, grey: f64) -> Self {
        self.paint([x, y, radius + stroke], grey, |x, y| (x.hypot(y) - radius).abs() - stroke / 2.0)
    }

    /// Paints an upright ellipse whose height is `ratio` times that of the circle around it.
    pub fn ellipse(self, [x, y, radius]: Circle, ratio: f64, grey: f64) -> Self {
        self.oval([x, y, radius, radius * ratio, 0.0], 0.0, grey)
    }

    /// Paints an ellipse whose outline has three lobes, which stray by the share `wobble`.
    pub fn oval(self, [x, y, a, b, angle]: Ellipse, wobble: f64, grey: f64) -> Self {
        let ((sin, cos), ratio) = (angle.to_radians().sin_cos(), b / a);
        self.paint([x, y, a * (1.0 + wobble)], grey, |x, y| {
            let (along, across) = (cos * x + sin * y, (cos * y - sin * x) / ratio);
            let (length, lobe) = (along.hypot(across), (3.0 * across.atan2(along)).cos());
            (length - a * (1.0 + wobble * lobe)) * (length / along.hypot(across / ratio)).min(1.0)
        })
    }

    /// Paints ovals that are bright and dark in turn.
    pub fn ovals(self, ellipses: &[Ellipse], wobble: f64, contrast: f64) -> Self {
        let greys = [BACKGROUND + contrast, BACKGROUND - contrast].into_iter().cycle();
        ellipses.iter().zip(greys).fold(self, |scene, (&it, grey)| scene.oval(it, wobble, grey))
    }

    /// Paints the regular polygon inside a circle, turned by `angle`.
    pub fn polygon(self, circle: Circle, sides: u32, angle: f64, grey: f64) -> Self {
        let step = TAU / f64::from(sides);
        self.paint(circle, grey, |x, y| {
            let from_side = (y.atan2(x) - angle).rem_euclid(step) - step / 2.0;
            x.hypot(y) * from_side.cos() - circle[2] * (step / 2.0).cos()
        })
    }

    /// Paints discs that are bright and dark in turn.
    pub fn discs(self, circles: &[Circle], contrast: f64) -> Self {
        let greys = [BACKGROUND + contrast, BACKGROUND - contrast].into_iter().cycle();
        circles.iter().zip(greys).fold(self, |scene, (&circle, grey)| scene.disc(circle, grey))
    }

    /// Adds Gaussian noise of this deviation, averaged over squares of side `grain`.
    pub fn noise(mut self, deviation: f64, grain: usize, seed: u64) -> Self {
        let ((height, width), mut random) = (self.greys.dim(), seeded(seed));
        let white = Array2::from_shape_simple_fn((height + grain - 1, width + grain - 1), || {
            random.sample::<f64, _>(StandardNormal)
        });
        for shifted in white.windows((height, width)) {
            self.greys.scaled_add(deviation / grain as f64, &shifted);
        }
        self
    }

    /// The picture in 8 bits.
    pub fn picture(&self) -> Array2<u8> {
        self.greys.mapv(|grey| grey.round() as u8)
    }

    /// Paints the shape inside `bounds` whose signed distance, from the bounds' centre, is given.
    fn paint(mut self, bounds: Circle, grey: f64, distance: impl Fn(f64, f64) -> f64) -> Self {
        let ([x, y, _], reach) = (bounds, bounds[2] + EDGE_WIDTH);
        let [rows, columns] = [(y, 0), (x, 1)].map(|(middle, axis)| {
            (middle - reach) as usize
                ..((middle + reach) as usize + 1).min(self.greys.len_of(Axis(axis)))
        });
        for row in rows {
            for column in columns.clone() {
                let outside = distance(column as f64 - x, row as f64 - y);
                let depth = (0.5 - outside / EDGE_WIDTH).clamp(0.0, 1.0);
                let old = &mut self.greys[(row, column)];
                *old += depth * depth * (3.0 - 2.0 * depth) * (grey - *old);
            }
        }
        self
    }
}

/// A circle at random in each of `columns` by `rows` cells of a picture. No two touch.
pub fn scattered(
    [width, height]: [usize; 2],
    [columns, rows]: [usize; 2],
    [min_radius, max_radius]: [f64; 2],
    seed: u64,
) -> Vec<Circle> {
    const MARGIN: f64 = 4.0;

    let (sides, mut random) = ([width / columns, height / rows], seeded(seed));
    let place = |cell: usize| {
        let radius = random.random_range(min_radius..=max_radius);
        let [x, y] =
            [(cell % columns, sides[0]), (cell / columns, sides[1])].map(|(index, side)| {
                let room = side as f64 - 2.0 * (radius + MARGIN);
                (index * side) as f64 + radius + MARGIN + room * random.random::<f64>()
            });
        [x, y, radius]
    };
    (0..columns * rows).map(place).collect()
}

/// An ellipse inside each circle, at any angle, whose axes are as `least_ratio` to 1 or plumper.
pub fn flattened(circles: &[Circle], least_ratio: f64, seed: u64) -> Vec<Ellipse> {
    let mut random = seeded(seed);
    let flatten = |&[x, y, a]: &Circle| {
        [x, y, a, a * random.random_range(least_ratio..0.95), random.random_range(-89.0..89.0)]
    };
    circles.iter().map(flatten).collect()
}

/// Eleven circles of every kind, among three shapes that are none.
pub fn sample() -> Array2<u8> {
    Scene::new(480, 320)
        .disc([80.3, 80.6, 55.0], 215.0)
        .disc([80.3, 80.6, 30.0], 60.0)
        .ring([215.5, 70.2, 42.0], 2.0, 30.0)
        .disc([330.0, 85.0, 45.0], 50.0)
        .disc([385.7, 70.1, 38.0], 200.0)
        .disc([60.0, 235.0, 36.0], 132.0)
        .disc([485.0, 230.0, 60.0], 190.0)
        .discs(&[[150.2, 165.4, 3.5], [175.6, 160.1, 5.0], [205.0, 165.8, 8.0]], 85.0)
        .disc([250.4, 165.0, 14.0], 40.0)
        .polygon([165.0, 255.0, 42.0], 6, 0.2, 205.0)
        .ellipse([290.0, 260.0, 60.0], 0.55, 55.0)
        .polygon([355.0, 180.0, 36.0], 4, 0.4, 180.0)
        .noise(2.0, 1, 1)
        .picture()
}
