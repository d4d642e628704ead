//! What a cell starts as, and where its neighbours' images lie. `kernels/lloyd/enclosure.cuh` has
//! the same types.
//!
//! A cell starts as the part that three slabs share. A slab lies between two sides of a box, or
//! else between the site's walls with its own images along one period.

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DVec3};

use crate::Lattice;
use crate::geometry::Bounds;

/// A mesh's enclosure is this share larger than it, so that no side lies on the surface.
const MARGIN: f64 = 1.0 / 1024.0;

/// The share of a period that rounding may amount to. A site this near the end of one counts as at
/// the start of the next, where it meets any that it is the image of.
const PERIOD_ROUNDING: f64 = 1e-6;

/// So many steps along each slab's period, and padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Image([i8; 4]);

impl Image {
    pub(crate) const ITSELF: Self = Self([0; 4]);

    pub(crate) fn along(slab: usize, steps: i8) -> Self {
        Self(std::array::from_fn(|axis| if axis == slab { steps } else { 0 }))
    }

    pub(crate) fn steps(self) -> DVec3 {
        DVec3::new(self.0[0].into(), self.0[1].into(), self.0[2].into())
    }

    pub(crate) fn opposite(self) -> Self {
        let [a, b, c, _] = self.0;
        Self([-a, -b, -c, 0])
    }

    /// Whether it is the site itself, or one of the images whose walls its cell starts with.
    #[inline]
    pub(crate) fn is_in_enclosure(self) -> bool {
        self.0.iter().map(|steps| steps.abs()).sum::<i8>() <= 1
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Slab {
    /// The period, or else a unit vector.
    normal: DVec3,
    /// Along the other two slabs; its product with the normal is 1. That with a step counts
    /// periods.
    edge: DVec3,
    edge_length: f64,
    /// In products with the normal.
    half_width: f64,
    /// No wall is with an image more periods away; 0 between sides.
    most_steps: f64,
}

impl Slab {
    fn is_periodic(&self) -> bool {
        self.most_steps > 0.0
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Enclosure {
    /// Their normals are right-handed.
    slabs: [Slab; 3],
    pub(crate) centre: DVec3,
    /// The longest side of the solid's bounds.
    pub(crate) size: f64,
    /// Sites this near are one. Wrapping rounds, so a site's image may just miss another.
    pub(crate) coincident: f64,
}

impl Enclosure {
    pub(crate) fn around(bounds: &Bounds) -> Self {
        let half_widths = (bounds.high - bounds.low) / 2.0 + MARGIN * bounds.size();
        let slabs = [0, 1, 2].map(|axis| Slab {
            normal: DVec3::AXES[axis],
            edge: DVec3::AXES[axis],
            edge_length: 1.0,
            half_width: half_widths[axis],
            most_steps: 0.0,
        });
        Self { slabs, centre: bounds.centre(), size: bounds.size(), coincident: 0.0 }
    }

    pub(crate) fn of(lattice: &Lattice, bounds: &Bounds) -> Self {
        let (periodic, across) = (lattice.periodic, lattice.edges().inverse());
        let mut normals = shortest_periods(lattice);
        for axis in (0..3).filter(|&axis| !periodic[axis]) {
            normals[axis] = across.row(axis).normalize();
        }
        normals[0] *= DMat3::from_cols(normals[0], normals[1], normals[2]).determinant().signum();
        let edges = DMat3::from_cols(normals[0], normals[1], normals[2]).inverse();
        let half_widths = [0, 1, 2].map(|axis| match periodic[axis] {
            true => normals[axis].length_squared() / 2.0,
            false => 0.5 / across.row(axis).length(),
        });

        let slabs = [0, 1, 2].map(|axis| {
            let edge = edges.row(axis);
            // Two cells that meet lie in their enclosures, and their sites are under a period
            // apart.
            let reach = (0..3).map(|other| edge.dot(edges.row(other)).abs() * half_widths[other]);
            let most_steps = (2.0 * reach.sum::<f64>() + 1.0 + PERIOD_ROUNDING).floor();
            Slab {
                normal: normals[axis],
                edge,
                edge_length: edge.length(),
                half_width: half_widths[axis],
                most_steps: if periodic[axis] { most_steps } else { 0.0 },
            }
        });
        let coincident =
            if lattice.is_periodic() { 8.0 * f64::EPSILON * bounds.farthest() } else { 0.0 };
        Self { slabs, centre: lattice.place(DVec3::splat(0.5)), size: bounds.size(), coincident }
    }

    pub(crate) fn is_periodic(&self) -> bool {
        self.slabs.iter().any(Slab::is_periodic)
    }

    pub(crate) fn repeats_along(&self, slab: usize) -> bool {
        self.slabs[slab].is_periodic()
    }

    /// The step of so many periods along each slab.
    #[inline]
    pub(crate) fn offset(&self, steps: DVec3) -> DVec3 {
        let [a, b, c] = &self.slabs;
        a.normal * steps.x + b.normal * steps.y + c.normal * steps.z
    }

    /// How many periods a point is from the centre. Both devices round this the same way.
    pub(crate) fn periods(&self, point: DVec3) -> DVec3 {
        let along =
            |slab: Slab| (slab.edge.dot(point - self.centre) + (0.5 + PERIOD_ROUNDING)).floor();
        self.slabs.map(|slab| if slab.is_periodic() { along(slab) } else { 0.0 }).into()
    }

    /// The image of a point that the tree of sites holds.
    pub(crate) fn wrapped(&self, point: DVec3) -> DVec3 {
        point - self.offset(self.periods(point))
    }

    /// The step from the centre to a point, without what it has along the periods.
    pub(crate) fn across_periods(&self, point: DVec3) -> DVec3 {
        let along = |slab: &Slab| slab.normal * slab.edge.dot(point - self.centre);
        point
            - self.centre
            - self.slabs.iter().filter(|it| it.is_periodic()).map(along).sum::<DVec3>()
    }

    /// The point, brought back along the edges if it is beyond a side.
    pub(crate) fn clamped(&self, point: DVec3) -> DVec3 {
        self.slabs.iter().filter(|slab| !slab.is_periodic()).fold(point, |clamped, slab| {
            let height = slab.normal.dot(point - self.centre);
            clamped + slab.edge * (height.clamp(-slab.half_width, slab.half_width) - height)
        })
    }

    /// The corners of a cell's start, from its site's clamped position. Their indices' bits choose
    /// their sides.
    pub(crate) fn corners(&self, origin: DVec3) -> [DVec3; 8] {
        let [a, b, c] = self.slabs.map(|slab| {
            let middle =
                if slab.is_periodic() { 0.0 } else { slab.normal.dot(self.centre - origin) };
            [middle - slab.half_width, middle + slab.half_width].map(|height| slab.edge * height)
        });
        std::array::from_fn(|corner| a[corner & 1] + b[corner >> 1 & 1] + c[corner >> 2])
    }

    /// A slab's period, or else the step along its edge from its middle to a side.
    pub(crate) fn span(&self, slab: usize) -> DVec3 {
        let Slab { normal, edge, half_width, .. } = self.slabs[slab];
        if self.repeats_along(slab) { normal } else { edge * half_width }
    }

    /// The images of the tree that may lie within a distance of a point, itself first, and may
    /// matter to a place within `spread` of it.
    pub(crate) fn images_near(
        &self,
        point: DVec3,
        distance: f64,
        spread: f64,
    ) -> impl Iterator<Item = Image> + use<> {
        let [a, b, c] = self.slabs.map(|slab| {
            let at = slab.edge.dot(point - self.centre);
            let reach = distance * slab.edge_length + (0.5 + 2.0 * PERIOD_ROUNDING);
            let farther = if slab.is_periodic() { (spread * slab.edge_length).ceil() } else { 0.0 };
            let most = (slab.most_steps + farther).min(i8::MAX.into());
            let [ahead, behind] = [reach + at, reach - at].map(|it| it.min(most) as i8);
            (0..=ahead.max(0)).chain(-behind.max(0)..0)
        });
        a.flat_map(move |a| b.clone().map(move |b| (a, b)))
            .flat_map(move |(a, b)| c.clone().map(move |c| Image([a, b, c, 0])))
    }
}

/// The box's edges, with those that repeat replaced by the shortest that make the same images. They
/// are nearly square to each other, so that a cell meets few images however slanted the box is.
fn shortest_periods(lattice: &Lattice) -> [DVec3; 3] {
    let (edges, mut sums) = (lattice.edges(), DVec3::AXES);
    let mut is_shorter = true;
    while std::mem::take(&mut is_shorter) {
        for axis in (0..3).filter(|&axis| lattice.periodic[axis]) {
            let [a, b] = [(axis + 1) % 3, (axis + 2) % 3]
                .map(|other| if lattice.periodic[other] { sums[other] } else { DVec3::ZERO });
            for step in [a, b, a + b, a - b].into_iter().filter(|&step| step != DVec3::ZERO) {
                let along = edges * step;
                let overlap = (edges * sums[axis]).dot(along) / along.length_squared();
                if overlap.abs() > 0.501 {
                    sums[axis] -= step * overlap.round();
                    is_shorter = true;
                }
            }
        }
    }
    sums.map(|sum| edges * sum)
}
