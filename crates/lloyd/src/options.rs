//! How to relax the sites.

use crate::solid::check_sites;
use crate::survey::{Detail, Survey};
use crate::{Error, require};

/// How the sites move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Each to the centroid of its cell.
    #[default]
    Lloyd,
    /// By a quasi-Newton step on the energy, which needs far fewer evaluations.
    Lbfgs,
}

/// How to relax the sites.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The most evaluations of the diagram that move the sites. 0 only measures the cells.
    pub iterations: u32,
    /// Stop when the RMS distance from site to centroid is under this many mean spacings.
    pub tolerance: f64,
    /// How the sites move.
    pub method: Method,
    /// A weight for each site makes a power diagram, whose distance is `|x - site|² - weight`.
    pub weights: Option<Vec<f64>>,
    /// A positive share of the solid for each site. The weights are then found that give each cell
    /// its share, whenever the sites have moved. It excludes `weights` and a density.
    pub volumes: Option<Vec<f64>>,
    /// The greatest error that is allowed in such a volume, as a share of it.
    pub volume_tolerance: f64,
    /// A site that would move out of the solid goes to its nearest point instead.
    pub keep_inside: bool,
    /// Hand the sites to the progress callback, which costs a copy from the device.
    pub show_sites: bool,
    /// Count the final cells' faces.
    pub faces: bool,
    /// List their walls.
    pub neighbors: bool,
    /// Leave smaller faces out of both.
    pub min_face_area: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            iterations: 100,
            tolerance: 1e-3,
            method: Method::Lloyd,
            weights: None,
            volumes: None,
            volume_tolerance: 1e-4,
            keep_inside: false,
            show_sites: false,
            faces: false,
            neighbors: false,
            min_face_area: 0.0,
        }
    }
}

impl Options {
    /// Finds any fault in the sites, their weights or their shares that a run would, without a
    /// device.
    pub fn check_sites(&self, sites: &[[f64; 3]]) -> Result<(), Error> {
        check_sites(sites, self.weights.as_deref())?;
        let Some(shares) = &self.volumes else { return Ok(()) };
        if shares.len() != sites.len() {
            let cause = format!("there are {} volumes for {} sites", shares.len(), sites.len());
            return Err(Error::Volumes(cause));
        }
        match shares.iter().position(|share| !(share.is_finite() && *share > 0.0)) {
            Some(site) => Err(Error::Volumes(format!(
                "the volume of site {site} is {:?}; it must be over 0",
                shares[site]
            ))),
            None => Ok(()),
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let rules = [
            (self.tolerance >= 0.0, "`tolerance` must be 0 or more"),
            (self.volume_tolerance > 0.0, "`volume_tolerance` must be over 0"),
            (self.min_face_area >= 0.0, "`min_face_area` must be 0 or more"),
            (self.volumes.is_none() || self.weights.is_none(), "`volumes` excludes `weights`"),
        ];
        rules.into_iter().try_for_each(|(holds, rule)| require(holds, || rule.to_owned()))
    }

    /// That of the final cells.
    pub(crate) fn survey(&self) -> Survey {
        let detail = match (self.neighbors, self.faces) {
            (true, _) => Detail::Walls,
            (false, true) => Detail::Faces,
            (false, false) => Detail::None,
        };
        Survey { detail, least_area: self.min_face_area }
    }
}
