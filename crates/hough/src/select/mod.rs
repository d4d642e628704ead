//! From fitted outlines to circles. The lists are short, so the host does this.

mod evidence;
mod rivals;

use rayon::prelude::*;

use self::evidence::Candidate;
use crate::Circle;
use crate::level::Level;
use crate::outline::Fit;

pub(crate) fn select(fits: &[Fit], levels: &[Level], min_coverage: Option<f64>) -> Vec<Circle> {
    let size = levels[0].size;
    let accept = |fit| Candidate::accept(fit, levels, min_coverage);
    let mut candidates: Vec<_> = fits.par_iter().with_min_len(1024).filter_map(accept).collect();
    candidates.par_sort_unstable_by(Candidate::by_claim);
    rivals::pair_rings(&rivals::share_out_edges(&candidates, size), size)
}
