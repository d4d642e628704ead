//! Limited-memory BFGS (Nocedal, 1980) on the energy, preconditioned so that with no history its
//! step is Lloyd's.

use std::collections::VecDeque;

use gpuvision_cuda::Result;

use crate::steps::{Cells, Steps, Vectors};

/// A step of the sites, and the change of the gradient over it.
struct Pair<S: Steps> {
    step: Vectors<S>,
    change: Vectors<S>,
    /// Their dot product, which is positive.
    curvature: f64,
}

/// The latest steps, newest first.
pub(crate) struct History<S: Steps> {
    pairs: VecDeque<Pair<S>>,
    capacity: usize,
}

impl<S: Steps> History<S> {
    /// With a capacity of 0 this is Lloyd's method.
    pub(crate) fn new(capacity: usize) -> Self {
        Self { pairs: VecDeque::new(), capacity }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub(crate) fn clear(&mut self) {
        self.pairs.clear();
    }

    /// Remembers the move between two pairs of sites and gradient.
    pub(crate) fn record(
        &mut self,
        steps: &S,
        [old_sites, old_gradient]: [&Vectors<S>; 2],
        [sites, gradient]: [&Vectors<S>; 2],
    ) -> Result<()> {
        if self.capacity == 0 {
            return Ok(());
        }
        let (step, change) = (
            steps.add_scaled(sites, -1.0, old_sites)?,
            steps.add_scaled(gradient, -1.0, old_gradient)?,
        );
        let curvature = steps.dot(&step, &change)?;
        if curvature > 0.0 {
            self.pairs.truncate(self.capacity - 1);
            self.pairs.push_front(Pair { step, change, curvature });
        }
        Ok(())
    }

    /// Where the sites go next. Those with no mass stay.
    pub(crate) fn next_sites(
        &self,
        steps: &S,
        sites: &Vectors<S>,
        cells: &Cells<S>,
        gradient: &Vectors<S>,
    ) -> Result<Vectors<S>> {
        let (mut rest, mut shares) = (None, Vec::new());
        for pair in &self.pairs {
            let current = rest.as_ref().unwrap_or(gradient);
            let share = steps.dot(&pair.step, current)? / pair.curvature;
            rest = Some(steps.add_scaled(current, -share, &pair.change)?);
            shares.push(share);
        }

        let mut ascent = steps.precondition(cells, rest.as_ref().unwrap_or(gradient))?;
        if let Some(Pair { change, curvature, .. }) = self.pairs.front() {
            let scale = curvature / steps.dot(change, &steps.precondition(cells, change)?)?;
            ascent = steps.add_scaled(
                &ascent,
                if scale.is_finite() { scale - 1.0 } else { 0.0 },
                &ascent,
            )?;
        }
        for (pair, share) in self.pairs.iter().zip(shares).rev() {
            ascent = steps.add_scaled(
                &ascent,
                share - steps.dot(&pair.change, &ascent)? / pair.curvature,
                &pair.step,
            )?;
        }
        steps.move_sites(sites, cells, &ascent)
    }
}
