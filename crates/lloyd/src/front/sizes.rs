//! The cells' sizes, as radii or as words for their volumes.

use gpuvision_interface::{Mistake, is_length};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64;

use crate::Error;

/// Beyond this, the smallest of many cells would be lost in the rounding of the largest.
const MOST_SIGMA: f64 = 5.0;

/// Keeps the shares independent of the sites that the same seed draws.
const STREAM: u64 = 0x766f_6c75_6d65;

/// The words of `volumes`.
#[derive(Clone, Copy, PartialEq)]
pub enum Shares {
    Equal,
    /// With this standard deviation of the logarithms.
    Lognormal(f64),
}

impl Shares {
    /// `None` for other text, which may name a file.
    pub fn parse(text: &str) -> Result<Option<Self>, Mistake> {
        let sigma = match text.split_once(':').unwrap_or((text, "")) {
            ("lognormal", sigma) => sigma.parse().ok().filter(|it| (0.0..=MOST_SIGMA).contains(it)),
            _ => return Ok((text == "equal").then_some(Self::Equal)),
        };
        let rule = format!("`volumes=lognormal:SIGMA` takes a SIGMA from 0 to {MOST_SIGMA}");
        sigma.map(|sigma| Some(Self::Lognormal(sigma))).ok_or(Mistake(rule))
    }

    pub fn is_random(self) -> bool {
        self != Self::Equal
    }

    pub fn draw(self, count: usize, seed: u64) -> Vec<f64> {
        let Self::Lognormal(sigma) = self else { return vec![1.0; count] };
        let mut random = Pcg64::seed_from_u64(seed ^ STREAM);
        (0..count).map(|_| (sigma * random.sample::<f64, _>(StandardNormal)).exp()).collect()
    }
}

/// Their squares.
pub(super) fn weights_of_radii(radii: &[f64], sites: usize) -> Result<Vec<f64>, Error> {
    if radii.len() != sites {
        return Err(Error::Weights(format!("there are {} radii for {sites} sites", radii.len())));
    }
    match radii.iter().position(|&radius| !is_length(radius)) {
        Some(site) => Err(Error::Weights(format!(
            "the radius of site {site} is {:?}; it must be 0 or more",
            radii[site]
        ))),
        None => Ok(radii.iter().map(|radius| radius * radius).collect()),
    }
}
