//! One cell's planes and points, and on which side of a plane a point lies, exactly.

use std::cell::OnceCell;

use glam::DVec3;
use num_bigint::{BigInt, Sign};

use super::formulas::{Cutter, Formulas, Homogeneous, Plane, Recipe};
use super::number::{Number, Rounded, Vector, quotient};
use super::scene::Scene;
use crate::geometry;

/// A position is found again exactly if it may be off by this share of the solid's size, or by this
/// share of its distance from the site.
const ACCURACY: [f64; 2] = [1e-13, 1e-9];

pub(super) struct Space<'a> {
    scene: &'a Scene<'a>,
    rank: usize,
    rounded: Formulas<'a, Rounded>,
    exact: OnceCell<Formulas<'a, BigInt>>,
    planes: Vec<PlaneEntry>,
    points: Vec<Point>,
}

struct PlaneEntry {
    cutter: Cutter,
    rounded: Plane<Rounded>,
    exact: OnceCell<Box<Plane<BigInt>>>,
    plain: geometry::Plane,
    /// A height's error for each unit of a point's error and of its size, and in any case.
    errors: DVec3,
}

struct Point {
    recipe: Recipe,
    position: DVec3,
    /// The most by which a coordinate is off, and the most that their sizes sum to; then 1.
    bounds: DVec3,
    exact: Option<Box<Homogeneous<BigInt>>>,
}

impl Point {
    fn place(&mut self, position: DVec3, error: f64) {
        let error = error + 8.0 * f64::EPSILON * position.abs().max_element();
        self.position = position;
        self.bounds = DVec3::new(error, position.abs().element_sum() + 3.0 * error, 1.0);
    }
}

impl<'a> Space<'a> {
    pub(super) fn new(scene: &'a Scene, rank: usize) -> Self {
        let (planes, points) = (Vec::with_capacity(32), Vec::with_capacity(128));
        Self {
            scene,
            rank,
            rounded: Formulas::new(scene, rank),
            exact: OnceCell::new(),
            planes,
            points,
        }
    }

    pub(super) fn add_plane(&mut self, cutter: Cutter) -> u32 {
        let rounded = self.rounded.plane(cutter);
        let ((normal, normal_error), offset) = (split(&rounded.normal), rounded.offset);
        let errors = DVec3::new(
            normal.abs().element_sum(),
            normal_error + 4.0 * f64::EPSILON * normal.abs().max_element(),
            offset.error + f64::EPSILON * offset.value.abs(),
        );
        let plain = geometry::Plane { normal, offset: offset.value };
        self.planes.push(PlaneEntry { cutter, rounded, exact: OnceCell::new(), plain, errors });
        self.planes.len() as u32 - 1
    }

    pub(super) fn add_point(&mut self, recipe: Recipe) -> u32 {
        let Homogeneous { scaled, weight } =
            self.rounded.point(recipe, |plane| &self.planes[plane as usize].rounded);
        let ((scaled, error), least) = (split(&scaled), weight.value.abs() - weight.error);
        let position = scaled * weight.value.recip();
        let error = (error + position.abs().max_element() * weight.error) / least.max(0.0);
        let mut point = Point { recipe, position, bounds: DVec3::ZERO, exact: None };
        point.place(position, error);
        self.points.push(point);
        self.points.len() as u32 - 1
    }

    pub(super) fn cutter(&self, plane: u32) -> Cutter {
        self.planes[plane as usize].cutter
    }

    /// From the site, in the scene's scale.
    pub(super) fn plane(&self, plane: u32) -> geometry::Plane {
        self.planes[plane as usize].plain
    }

    pub(super) fn recipe(&self, point: u32) -> Recipe {
        self.points[point as usize].recipe
    }

    /// From the site, in the scene's scale.
    pub(super) fn position(&mut self, point: u32) -> DVec3 {
        let Point { bounds, position, .. } = self.points[point as usize];
        let is_accurate = bounds.x <= ACCURACY[0] && bounds.x <= ACCURACY[1] * position.length();
        if !is_accurate {
            self.make_exact(point);
        }
        self.points[point as usize].position
    }

    #[inline]
    pub(super) fn is_above(&mut self, point: u32, plane: u32) -> bool {
        let (at, entry) = (&self.points[point as usize], &self.planes[plane as usize]);
        let height = entry.plain.height(at.position);
        if height.abs() > entry.errors.dot(at.bounds) {
            height > 0.0
        } else {
            self.is_exactly_above(point, plane)
        }
    }

    #[cold]
    fn is_exactly_above(&mut self, point: u32, plane: u32) -> bool {
        self.make_exact(point);
        let Plane { normal, offset } = self.exact_plane(plane);
        let at = self.points[point as usize].exact.as_ref().expect("it has just been made");
        normal.dot(&at.scaled).minus(&offset.times(&at.weight)).sign() * at.weight.sign()
            == Sign::Plus
    }

    fn make_exact(&mut self, point: u32) {
        if let Point { recipe, exact: None, .. } = self.points[point as usize] {
            let exact = self.formulas().point(recipe, |plane| self.exact_plane(plane));
            let point = &mut self.points[point as usize];
            point
                .place(exact.scaled.0.each_ref().map(|it| quotient(it, &exact.weight)).into(), 0.0);
            point.exact = Some(exact.into());
        }
    }

    fn exact_plane(&self, plane: u32) -> &Plane<BigInt> {
        let entry = &self.planes[plane as usize];
        entry.exact.get_or_init(|| self.formulas().plane(entry.cutter).into())
    }

    fn formulas(&self) -> &Formulas<'a, BigInt> {
        self.exact.get_or_init(|| Formulas::new(self.scene, self.rank))
    }
}

/// Its value, and a bound on the error of each coordinate.
#[inline]
fn split(Vector([x, y, z]): &Vector<Rounded>) -> (DVec3, f64) {
    (DVec3::new(x.value, y.value, z.value), x.error + y.error + z.error)
}
