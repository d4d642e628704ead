//! Where each lane would pass the car, which orders and names them.

use super::chain::Chain;
use super::fit::LineFit;
use super::guide::Guide;

/// Where each chain, drawn on, crosses row `y`. One that ends far away follows a lane that comes
/// nearer, since on a bend its own direction points anywhere.
pub(super) fn feet(chains: &[(Chain, Guide)], y: u32) -> Vec<f64> {
    let mut nearest_first: Vec<usize> = (0..chains.len()).collect();
    nearest_first.sort_by_key(|&chain| std::cmp::Reverse(chains[chain].0.bottom()));
    let (mut feet, mut placed) = (vec![0.0; chains.len()], Vec::new());
    for index in nearest_first {
        let (chain, own_guide) = &chains[index];
        let follow = |&(guide, foot): &(&Guide, f64)| {
            let beside: Vec<_> = chain.sections.iter().filter_map(|it| guide.beside(it)).collect();
            let runs_beside = 2 * beside.len() > chain.sections.len();
            runs_beside.then(|| foot + beside.iter().collect::<LineFit>().line().at(y))
        };
        feet[index] = placed.iter().find_map(follow).unwrap_or_else(|| chain.near_end().line.at(y));
        placed.push((own_guide, feet[index]));
    }
    feet
}
