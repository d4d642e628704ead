//! From edges to exact circles, by votes.

use gpuvision_cuda::Result;
use rayon::prelude::*;

use crate::level::Level;
use crate::outline::Fit;
use crate::pyramid::Band;
use crate::siblings::Siblings;
use crate::steps::Steps;
use crate::{Circle, select};

/// The circles of each frame, given its levels.
pub(crate) fn find<S: Steps>(
    steps: &S,
    edges: &S::Edges,
    levels: &[Vec<Level>],
    bands: &[Band],
    max_radius: f64,
    min_coverage: Option<f64>,
) -> Result<Vec<Vec<Circle>>> {
    let centres = steps.centres(edges, bands)?;
    let proposals = steps.radii(edges, bands, centres)?;
    let mut fits = steps.fit(edges, proposals)?;

    let mut siblings: Vec<_> = fits.iter().map(|_| Siblings::new(max_radius)).collect();
    let mut propose = |found: &[Vec<Fit>]| -> Vec<_> {
        siblings
            .par_iter_mut()
            .zip(found)
            .map(|(siblings, found)| siblings.propose(found))
            .collect()
    };
    let mut proposals = propose(&fits);
    while proposals.iter().any(|of_frame| !of_frame.is_empty()) {
        let found = steps.fit(edges, steps.upload_proposals(proposals)?)?;
        proposals = propose(&found);
        fits.iter_mut().zip(found).for_each(|(fits, found)| fits.extend(found));
    }
    Ok(fits
        .par_iter()
        .zip(levels)
        .map(|(fits, levels)| select::select(fits, levels, min_coverage))
        .collect())
}
