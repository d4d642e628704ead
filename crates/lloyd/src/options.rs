//! How to relax the sites.

use crate::{Error, relax};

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
    /// A site that would move out of the solid goes to its nearest point instead.
    pub keep_inside: bool,
    /// Hand the sites to the progress callback, which costs a copy from the device.
    pub show_sites: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            iterations: 100,
            tolerance: 1e-3,
            method: Method::Lloyd,
            weights: None,
            keep_inside: false,
            show_sites: false,
        }
    }
}

impl Options {
    /// Finds any fault in the sites or their weights that a run would, without a device.
    pub fn check_sites(&self, sites: &[[f64; 3]]) -> Result<(), Error> {
        relax::checked_weights(sites, self.weights.as_deref()).map(drop)
    }
}
