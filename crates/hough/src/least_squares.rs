//! The normal equations of an outline's five parameters, summed as a warp would sum them.

const LANES: usize = 32;
const UNKNOWNS: usize = 5;

/// The lower triangle by rows, then the right-hand side.
pub(crate) const TERMS: usize = 20;

/// The term that holds the sum of the weights, as the radius's basis function is 1.
pub(crate) const WEIGHT: usize = at(2, 2);

const fn at(row: usize, column: usize) -> usize {
    row * (row + 1) / 2 + column
}

/// Sums over rays. Rounding depends on the order, so this keeps that of the GPU, where each lane
/// has every 32nd ray and the lanes are then folded in halves.
pub(crate) struct LaneSums<const N: usize>([[f32; N]; LANES]);

impl<const N: usize> LaneSums<N> {
    pub(crate) fn new() -> Self {
        Self([[0.0; N]; LANES])
    }

    pub(crate) fn add(&mut self, ray: u32, terms: [f32; N]) {
        self.0[ray as usize % LANES].iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }

    pub(crate) fn total(&mut self) -> [f32; N] {
        for half in [16, 8, 4, 2, 1] {
            let (low, high) = self.0.split_at_mut(half);
            let pairs = low.as_flattened_mut().iter_mut().zip(high.as_flattened());
            pairs.for_each(|(sum, other)| *sum += other);
        }
        self.0[0]
    }
}

/// What one observation adds.
pub(crate) fn terms(basis: [f32; UNKNOWNS], value: f32, weight: f32) -> [f32; TERMS] {
    let mut terms = [0.0; TERMS];
    for row in 0..UNKNOWNS {
        let weighted = weight * basis[row];
        (0..=row).for_each(|column| terms[at(row, column)] = weighted * basis[column]);
        terms[at(UNKNOWNS, row)] = weighted * value;
    }
    terms
}

/// The best step, when a spring of this stiffness pulls the last two unknowns from `stretch` to 0.
/// It is not finite if the equations are singular.
pub(crate) fn solve(mut sums: [f32; TERMS], stretch: [f32; 2], stiffness: f32) -> [f32; UNKNOWNS] {
    let spring = stiffness * sums[WEIGHT];
    for (unknown, stretch) in (3..).zip(stretch) {
        sums[at(unknown, unknown)] += spring;
        sums[at(UNKNOWNS, unknown)] -= spring * stretch;
    }
    // Symmetric elimination, with the right-hand side as a last row.
    let mut inverses = [0.0; UNKNOWNS];
    for pivot in 0..UNKNOWNS {
        inverses[pivot] = 1.0 / sums[at(pivot, pivot)];
        for row in pivot + 1..=UNKNOWNS {
            let factor = sums[at(row, pivot)] * inverses[pivot];
            for column in pivot + 1..=row.min(UNKNOWNS - 1) {
                sums[at(row, column)] -= factor * sums[at(column, pivot)];
            }
        }
    }
    let mut step = [0.0; UNKNOWNS];
    for pivot in (0..UNKNOWNS).rev() {
        let known = |rest, row| rest - sums[at(row, pivot)] * step[row];
        step[pivot] =
            (pivot + 1..UNKNOWNS).fold(sums[at(UNKNOWNS, pivot)], known) * inverses[pivot];
    }
    step
}
