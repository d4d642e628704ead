//! Carries lanes on beyond their paint.

use super::chain::Chain;
use super::fan;
use super::guide::Guide;

/// Carries each path straight on, up to the farthest row of any, and down to the mask's bottom.
/// Either end stops at a side.
pub(super) fn extend(lanes: &mut [(Chain, Guide)], [width, height]: [u32; 2]) {
    let Some(top) = lanes.iter().map(|(chain, _)| chain.top()).min() else { return };
    let ends: Vec<_> = lanes.iter().map(|(chain, _)| chain.near_end()).collect();
    let is_inside = |&[x, _]: &[f64; 2]| (-0.5..f64::from(width) - 0.5).contains(&x);
    for ((chain, Guide { path, .. }), near) in
        std::iter::zip(lanes, fan::steadied(&ends, height - 1))
    {
        let far = chain.far_end().line;
        let above = (top..chain.top()).rev().map(|y| [far.at(y), y.into()]);
        let below = (chain.bottom() + 1..height).map(|y| [near.at(y), y.into()]);
        path.reverse();
        path.extend(above.take_while(is_inside));
        path.reverse();
        path.extend(below.take_while(is_inside));
    }
}
