//! Carries lanes on beyond their paint.

use super::chain::Chain;
use super::fit::{LineFit, Section};

/// A chain's `path`, carried straight on up to row `top`, and down to the mask's bottom or side.
pub(super) fn extended(
    chain: &Chain,
    path: Vec<[f64; 2]>,
    top: u32,
    [width, height]: [u32; 2],
) -> Vec<[f64; 2]> {
    let slope = |sections: &[Section]| sections.iter().collect::<LineFit>().line().slope;
    let (upper, lower) = chain.sections.split_at(chain.sections.len() / 2);
    let onward = |[x, y]: [f64; 2], slope: f64| {
        move |row: u32| [x + slope * (f64::from(row) - y), row.into()]
    };
    let is_inside = |&[x, _]: &[f64; 2]| (-0.5..f64::from(width) - 0.5).contains(&x);
    let above = (top..chain.sections[0].y).rev().map(onward(path[0], slope(upper)));
    let below = (chain.bottom() + 1..height).map(onward(path[path.len() - 1], slope(lower)));
    let mut whole: Vec<_> = above.take_while(is_inside).collect();
    whole.reverse();
    whole.extend(path.into_iter().chain(below.take_while(is_inside)));
    whole
}
