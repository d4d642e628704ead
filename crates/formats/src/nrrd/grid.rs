//! NRRD's older way to place a volume: a spacing or a range for each axis on its own.

use super::header::Header;
use crate::error::Result;

/// What a header with no `space directions` says of x, y and z.
pub(super) struct Grid {
    /// Negative for an axis that runs backwards.
    pub(super) steps: [Option<f64>; 3],
    /// The centre of the first voxel, if every axis gives it.
    pub(super) origin: Option<[f64; 3]>,
    /// A step other than 1 follows from a range, and is not stated.
    pub(super) has_implied_step: bool,
}

impl Grid {
    /// `positions` are those of x, y and z among the axes.
    pub(super) fn read(
        header: &Header,
        positions: [Option<usize>; 3],
        sizes: &[usize],
    ) -> Result<Self> {
        let rank = sizes.len();
        let numbers = |field| -> Result<Vec<f64>> {
            Ok(header.numbers(field, rank)?.unwrap_or(vec![f64::NAN; rank]))
        };
        let (spacings, mins, maxs) =
            (numbers("spacings")?, numbers("axis mins")?, numbers("axis maxs")?);
        let field = if header.text("centers").is_some() { "centers" } else { "centerings" };
        let on_nodes = header.items(field, rank, |word| Some(word.eq_ignore_ascii_case("node")))?;

        let (mut steps, mut origin, mut has_implied_step) = ([None; 3], [0.0; 3], false);
        for (axis, position) in positions.into_iter().enumerate() {
            let Some(at) = position else { continue };
            // The range runs from centre to centre on nodes, and otherwise from edge to edge.
            let margin = if on_nodes.as_ref().is_some_and(|all| all[at]) { 0.0 } else { 0.5 };
            let mut step = spacings[at];
            if !step.is_normal() {
                step = (maxs[at] - mins[at]) / (sizes[at] as f64 - 1.0 + 2.0 * margin);
                has_implied_step |= step.is_normal() && step != 1.0;
            }
            steps[axis] = step.is_normal().then_some(step);
            origin[axis] = mins[at] + margin * step;
        }
        let origin = origin.iter().all(|value| value.is_finite()).then_some(origin);
        Ok(Self { steps, origin, has_implied_step })
    }
}
