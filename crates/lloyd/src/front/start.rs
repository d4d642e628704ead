//! From what was given to the sites' weights and shares, checked.

use super::frame::check_frame;
use super::sizes::{Shares, weights_of_radii};
use crate::{Error, Options, Solid};

/// What shapes the cells beside [`Options`], and how strictly the sites are checked.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    /// In place of the options' weights.
    pub radii: Option<&'a [f64]>,
    /// In place of the options' volumes, with the seed that draws them.
    pub shares: Option<(Shares, u64)>,
    pub is_rescaled: bool,
    pub allow_outside: bool,
}

impl Start<'_> {
    /// Completes the options for these sites, and refuses sites that do not suit them or the solid.
    pub fn settle(
        self,
        options: &mut Options,
        solid: &Solid,
        sites: &[[f64; 3]],
    ) -> Result<(), Error> {
        if let Some(radii) = self.radii {
            options.weights = Some(weights_of_radii(radii, sites.len())?);
        }
        if let Some((shares, seed)) = self.shares {
            options.volumes = Some(shares.draw(sites.len(), seed));
        }
        options.check_sites(sites)?;
        if self.allow_outside { Ok(()) } else { check_frame(sites, solid, self.is_rescaled) }
    }
}
