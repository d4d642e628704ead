//! Chooses a voxel's parent, by comparing its candidates' chains of parents.

use gpuvision_regions::lattice::each;

use super::keys::Key;
use super::state::{Flood, MARKER, PLATEAU, Pending, SHORE, UNKNOWN};
use super::verdicts::Verdicts;

/// A comparison that follows no more links than this is not worth remembering.
const FEW_LINKS: u32 = 2;

/// Why two chains were not compared to the end.
enum Undecided {
    /// A step or a link is not known yet.
    Waits,
    /// They go on in step down a slope, which is followed only with verdicts to help.
    Long,
}

/// Links a voxel of this step to the earliest of its candidates, which have one rank, and says if it could. It
/// always can with `verdicts`, once all lower voxels have their links.
#[inline]
pub(super) fn link<K: Key>(
    flood: &Flood<K>,
    verdicts: Option<&Verdicts>,
    Pending { voxel, directions }: Pending,
    step: u32,
) -> bool {
    let inherits = step >= PLATEAU + 2;
    let offer = |direction| {
        let candidate = flood.neighbour(voxel, direction);
        if inherits { flood.links.get(candidate) } else { candidate }
    };

    // On an even slope the winner is known to beat each of the others at once, and they are not
    // known to beat each other. So a first round finds it without following any chain far.
    let mut best = offer(directions.trailing_zeros());
    if best == UNKNOWN {
        return false;
    }
    for verdicts in std::iter::once(None).chain(verdicts.map(Some)) {
        let mut is_decided = true;
        for offer in each(directions).map(offer) {
            if offer == best {
                continue;
            }
            if offer == UNKNOWN {
                return false;
            }
            match is_later(flood, verdicts, (best, offer), flood.steps.get(best)) {
                Ok(true) => best = offer,
                Ok(false) => {}
                Err(Undecided::Long) => is_decided = false,
                Err(Undecided::Waits) => return false,
            }
        }
        if is_decided {
            flood.links.set(voxel, best);
            return true;
        }
    }
    false
}

/// Whether the flood reaches `a` after `b`, two voxels of one rank, which has this step. Either answer
/// will do if their chains tie and merge. Chains that cross a plateau in the same number of steps
/// differ only after it.
#[inline]
fn is_later<K: Key>(
    flood: &Flood<K>,
    verdicts: Option<&Verdicts>,
    first: (u32, u32),
    mut step: u32,
) -> Result<bool, Undecided> {
    let parents = |(a, b)| (flood.links.get(a), flood.links.get(b));
    let (mut pair, mut links) = (first, 0);
    let is_later = loop {
        if step == MARKER {
            break pair.0 > pair.1;
        }
        let (a, b) = parents(pair);
        if a == UNKNOWN || b == UNKNOWN {
            return Err(Undecided::Waits);
        }
        // A shore's parent is the earliest of its neighbours, so this comparison may have been made.
        if a == b || (step == SHORE && flood.lattice.are_neighbours(pair.0, b)) {
            break false;
        }
        if step == SHORE && flood.lattice.are_neighbours(pair.1, a) {
            break true;
        }
        let (rank_a, rank_b) = (flood.rank(a), flood.rank(b));
        if rank_a.0 == rank_b.0 && rank_a.1.max(rank_b.1) == UNKNOWN {
            return Err(Undecided::Waits);
        }
        if rank_a != rank_b {
            break rank_a > rank_b;
        }
        match verdicts.map(|verdicts| verdicts.is_later(pair.0, pair.1)) {
            Some(Some(known)) => break known,
            None if step == SHORE && rank_a.1 != MARKER => return Err(Undecided::Long),
            _ => (pair, step, links) = ((a, b), rank_a.1, links + 1),
        }
    };
    if let Some(verdicts) = verdicts.filter(|_| links > FEW_LINKS) {
        let followed = std::iter::successors(Some(first), |&pair| Some(parents(pair)));
        followed.take(links as usize).for_each(|(a, b)| verdicts.remember(a, b, is_later));
    }
    Ok(is_later)
}
