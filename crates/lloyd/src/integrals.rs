//! The integrals over a cell, and their totals over a diagram.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use crate::Cell;

/// `Integrals` in `kernels/lloyd/integrals.cuh`. Positions count from some origin: while a cell is
/// built, the point of the solid's box that is nearest to the site; afterwards, the site.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Integrals {
    pub(crate) volume: f64,
    pub(crate) mass: f64,
    /// Of the density times the position.
    pub(crate) moment: DVec3,
    /// Of the density times the squared distance.
    pub(crate) energy: f64,
    pub(crate) boundary_area: f64,
}

impl Integrals {
    /// Adds a simplex of this signed volume, in which the density is linear.
    #[inline]
    pub(crate) fn add_simplex(&mut self, volume: f64, corners: [DVec3; 4], densities: [f64; 4]) {
        let (sum, density): (DVec3, f64) = (corners.iter().sum(), densities.iter().sum());
        let (mut weighted, mut squares) = (DVec3::ZERO, 0.0);
        for (corner, at_corner) in corners.into_iter().zip(densities) {
            weighted += corner * at_corner;
            squares += corner.length_squared() * (density + 2.0 * at_corner);
        }
        self.volume += volume;
        self.mass += volume * density / 4.0;
        self.moment += (weighted + sum * density) * (volume * (1.0 / 20.0));
        self.energy +=
            (sum.dot(sum * density + 2.0 * weighted) + squares) * (volume * (1.0 / 120.0));
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            volume: self.volume + other.volume,
            mass: self.mass + other.mass,
            moment: self.moment + other.moment,
            energy: self.energy + other.energy,
            boundary_area: self.boundary_area + other.boundary_area,
        }
    }

    /// So many times those over the volume, and no boundary.
    pub(crate) fn bulk_times(self, factor: f64) -> Self {
        let Self { volume, mass, moment, energy, .. } = self;
        Self {
            volume: volume * factor,
            mass: mass * factor,
            moment: moment * factor,
            energy: energy * factor,
            boundary_area: 0.0,
        }
    }

    /// The same integrals with positions counted from `point`.
    pub(crate) fn about(self, point: DVec3) -> Self {
        let energy = self.energy + point.dot(point * self.mass - 2.0 * self.moment);
        Self { moment: self.moment - point * self.mass, energy, ..self }
    }

    /// The step from the site to the centroid; none if there is no mass.
    pub(crate) fn shift(&self) -> DVec3 {
        if self.mass > 0.0 { self.moment / self.mass } else { DVec3::ZERO }
    }

    pub(crate) fn cell(&self, site: DVec3) -> Cell {
        let Self { volume, mass, energy, boundary_area, .. } = *self;
        Cell {
            volume,
            mass,
            centroid: (mass > 0.0).then(|| (site + self.shift()).into()),
            energy,
            boundary_area,
        }
    }
}

/// `Totals` in `kernels/lloyd/vectors.cu`: sums over some cells.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Totals {
    pub(crate) volume: f64,
    /// Less each cell's weight times its mass.
    pub(crate) energy: f64,
    pub(crate) squared_shifts: f64,
    /// The cells that have a volume.
    pub(crate) cells: f64,
}

impl Totals {
    pub(crate) fn of(cell: &Integrals, weight: f64) -> Self {
        Self {
            volume: cell.volume,
            energy: cell.energy - weight * cell.mass,
            squared_shifts: cell.shift().length_squared(),
            cells: f64::from(cell.volume > 0.0),
        }
    }
}

impl std::iter::Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |a, b| Self {
            volume: a.volume + b.volume,
            energy: a.energy + b.energy,
            squared_shifts: a.squared_shifts + b.squared_shifts,
            cells: a.cells + b.cells,
        })
    }
}
