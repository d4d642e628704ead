//! A box, as users describe it.

use glam::{BVec3, DMat3, DVec3};

use crate::geometry::{Bounds, MAX_COORDINATE, TOLERANCE};
use crate::{Error, require};

/// A box with less than this share of an upright one's volume is flat.
const FLATNESS: f64 = 1e-9;

/// A site may lie this many boxes away, so that the shift between two fits 31 bits.
const MOST_PERIODS: f64 = 1e9;

/// A box that may be slanted, and may repeat along any of its edges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    /// One corner.
    pub origin: [f64; 3],
    /// The three edges from that corner.
    pub vectors: [[f64; 3]; 3],
    /// Along which of them it repeats. Its other sides are its surface.
    pub periodic: [bool; 3],
}

impl Lattice {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let mut numbers = self.vectors.as_flattened().iter().chain(&self.origin);
        require(numbers.all(|number| number.abs() <= MAX_COORDINATE), || {
            format!("the box's numbers must be finite, and at most {MAX_COORDINATE:e}")
        })?;
        let lengths = self.vectors.map(|vector| DVec3::from(vector).length());
        let has_volume = self.volume() > FLATNESS * lengths.iter().product::<f64>();
        require(has_volume && lengths.iter().all(|&it| it >= 1.0 / MAX_COORDINATE), || {
            format!("the box has no volume: its edges are {:?}", self.vectors)
        })?;
        let farthest = DVec3::from(self.origin).abs().max_element();
        require(lengths.iter().all(|&length| length > FLATNESS * farthest), || {
            format!("the box is too far from the origin for its size: it is at {:?}", self.origin)
        })
    }

    pub(crate) fn check_sites(&self, sites: &[[f64; 3]]) -> Result<(), Error> {
        let periods = self.periods();
        match sites.iter().position(|&site| periods(site).abs().max_element() > MOST_PERIODS) {
            Some(site) => {
                Err(Error::Sites(format!("site {site} is over {MOST_PERIODS:e} boxes away")))
            }
            None => Ok(()),
        }
    }

    /// Its columns are the edges.
    pub(crate) fn edges(&self) -> DMat3 {
        DMat3::from_cols_array_2d(&self.vectors)
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let fractions = |corner: u32| [0, 1, 2].map(|axis| f64::from(corner >> axis & 1)).into();
        Bounds::around((0..8).map(|corner| self.place(fractions(corner))))
    }

    pub(crate) fn volume(&self) -> f64 {
        self.edges().determinant().abs()
    }

    pub(crate) fn is_periodic(&self) -> bool {
        self.periodic.contains(&true)
    }

    /// The point at these fractions of the edges.
    pub(crate) fn place(&self, fractions: DVec3) -> DVec3 {
        DVec3::from(self.origin) + self.edges() * fractions
    }

    /// Takes each site that has moved by more than rounding to its image in the box.
    pub(crate) fn wrap_moved(&self, sites: &mut [[f64; 3]], start: &[[f64; 3]]) {
        let periods = self.periods();
        let rounding = TOLERANCE * (self.edges().abs() * DVec3::ONE).max_element();
        for (site, &start) in sites.iter_mut().zip(start) {
            let at = DVec3::from(*site);
            if at.distance(start.into()) > rounding {
                *site = (at - self.edges() * periods(*site)).into();
            }
        }
    }

    /// The step from a point to its image in the box. One on a side, or within rounding of it, goes
    /// to the lower of the two.
    pub(crate) fn way_in(&self) -> impl Fn(DVec3) -> DVec3 {
        let (periods, edges) = (self.periods(), self.edges());
        move |point| -(edges * periods((point + edges * DVec3::splat(1e-10)).into()))
    }

    /// How many times a point is past the box along each edge that repeats.
    fn periods(&self) -> impl Fn([f64; 3]) -> DVec3 {
        let (inverse, origin) = (self.edges().inverse(), DVec3::from(self.origin));
        move |point| {
            let fractions = inverse * (DVec3::from(point) - origin);
            DVec3::select(BVec3::from(self.periodic), fractions.floor(), DVec3::ZERO)
        }
    }
}
