//! One visit's genetic search: brood after brood of variants of the fittest outline so far.

use multiversion::multiversion;

use super::tabulate::Table;
use crate::outline::{MAX_CORNERS, Outline};
use crate::price::{MOMENTS, Paint, Paints, Sums, price};
use crate::random::Random;
use crate::round::{Purpose, Round, Shape, Visit};

/// A birth starts with this many broods of random triangles.
const SPAWNED_BROODS: u32 = 3;
/// In a brood with crosses, one variant in this many is one, with the fittest of a tournament in
/// the brood before.
const CROSS_EVERY: u32 = 4;
const DONOR_TOURNAMENT: u32 = 12;

#[derive(Clone, Copy)]
struct Variant {
    outline: Outline,
    paint: Paint,
    gain: f32,
    /// The gain plus luck, which anneals the search.
    fitness: f32,
}

/// The fittest variant so far, with the sums of its sides, most of which its children share.
struct Elite<'a> {
    outline: Outline,
    sides: [Sums; MAX_CORNERS],
    paints: &'a Paints,
}

#[multiversion(targets("x86_64+avx2"))]
pub(super) fn breed(round: &Round, visit: &Visit, table: &Table, temperature: f32) -> Shape {
    let mut elite = Elite::new(visit.ancestor, table, &round.paints);
    let (mut origin, mut last_brood, mut brood) = (visit.ancestor, Vec::new(), Vec::new());
    let spawned_broods = if round.purpose == Purpose::BIRTH { SPAWNED_BROODS } else { 0 };

    for number in 0..round.broods {
        let stream = |member| visit.random.fork(number * (round.population + 1) + member);
        let parent = elite.outline;
        for member in 0..round.population {
            let mut random = stream(member);
            let crosses =
                number >= round.first_crossed_brood && member % CROSS_EVERY == CROSS_EVERY - 1;
            let donor = crosses.then(|| tournament(&last_brood, &mut random));
            let outline = match donor
                .filter(|donor| donor.count == origin.count && parent.count == origin.count)
            {
                _ if number < spawned_broods => visit.spawn(&mut random),
                Some(donor) => visit.cross(&parent, donor, &origin),
                None => visit.mutate(&parent, round.max_corners, &mut random),
            };
            brood.push(elite.judge(outline, table, temperature * random.exponential()));
        }
        // The elite's luck is drawn afresh, or one lucky draw would stop the annealing.
        let holder =
            elite.judge(parent, table, temperature * stream(round.population).exponential());
        let fittest = brood.iter().fold(&holder, fitter);
        if fittest.outline != parent {
            elite = Elite::new(fittest.outline, table, &round.paints);
        }
        origin = parent;
        std::mem::swap(&mut last_brood, &mut brood);
        brood.clear();
    }
    let Variant { outline, paint, gain, .. } = elite.judge(elite.outline, table, 0.0);
    Shape { outline, bounds: outline.bounds(), paint, gain, depth: visit.depth }
}

/// The first wins a tie.
fn fitter<'a>(first: &'a Variant, second: &'a Variant) -> &'a Variant {
    if second.fitness > first.fitness { second } else { first }
}

fn tournament<'a>(brood: &'a [Variant], random: &mut Random) -> &'a Outline {
    let entrants = (0..DONOR_TOURNAMENT).map(|_| &brood[random.below(brood.len() as u32) as usize]);
    &entrants.reduce(fitter).expect("a tournament has entrants").outline
}

impl<'a> Elite<'a> {
    #[inline(always)]
    fn new(outline: Outline, table: &Table, paints: &'a Paints) -> Self {
        let mut sides = [[0; MOMENTS]; MAX_CORNERS];
        for (sums, side) in sides.iter_mut().zip(outline.sides()).filter(|_| outline.is_polygon()) {
            *sums = table.sum_along(side);
        }
        Self { outline, sides, paints }
    }

    #[inline(always)]
    fn judge(&self, outline: Outline, table: &Table, luck: f32) -> Variant {
        if !outline.is_valid() {
            return Variant { outline, paint: Paint::CLEAR, gain: 0.0, fitness: f32::MIN };
        }
        let mut sums = [0; MOMENTS];
        // The sides of a figure or a stroke all move together.
        let shared = if outline.is_polygon() { MAX_CORNERS } else { 0 };
        for side in outline.drawn_sides() {
            let part = match self.outline.sides().take(shared).position(|known| known == side) {
                Some(known) => self.sides[known],
                None => table.sum_along(side),
            };
            sums.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
        }
        let (paint, gain) = price(&sums, self.paints, outline.thinness());
        Variant { outline, paint, gain, fitness: gain + luck }
    }
}
