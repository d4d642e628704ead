//! Grows each lane from its longest piece, up and then down.
//!
//! The direction always comes from the lane so far, since far dashes are too short to have one.

use super::bend::BendFit;
use super::chain::Chain;
use super::fit::{LineFit, Section};
use super::forecast::{Course, Forecast};
use super::guide::Guide;
use super::pieces::Pieces;
use super::scale::Scale;
use super::spans::Spans;
use super::way::Way;

/// Bounds the work on masks that are not of a road.
const MAX_SEEDS: usize = 256;
/// A piece of this many chains that were no lanes joins no more, or every seed in a texture would
/// follow the same path through all of it.
const MAX_FAILURES: u8 = 4;
/// How many of the first lanes may lead a later one on, where straight ahead there is nothing.
const MAX_GUIDES: usize = 2;
/// A seed's length over its thickness.
const MIN_SEED_ELONGATION: f64 = 1.5;
/// A gap over the length of the lane before it.
const MAX_GAP_TO_LANE: f64 = 4.0;
/// A trunk this much wider than the lane that enters it holds another line too.
const MERGED_WIDTH: f64 = 1.5;

/// The chains that are lanes, each with its centre line.
pub(super) fn lanes(spans: &Spans, pieces: &Pieces, scale: Scale) -> Vec<(Chain, Guide)> {
    let (is_taken, failures) = (vec![false; pieces.all.len()], vec![0; pieces.all.len()]);
    let mut grower = Grower { spans, pieces, scale, is_taken, failures };
    let (mut lanes, mut guides) = (Vec::new(), Vec::new());
    for seed in seeds(pieces, scale) {
        if grower.is_taken[seed] {
            continue;
        }
        let mut chain = Chain::of(seed, pieces);
        for way in [Way::Up, Way::Down] {
            // The growing end is always the last.
            chain.sections.reverse();
            let tries = || std::iter::once(None).chain(guides.iter().take(MAX_GUIDES).map(Some));
            while let Some(link) = tries().find_map(|guide| grower.best_link(&chain, way, guide)) {
                grower.append(&mut chain, &link, way);
            }
        }
        if chain.is_lane(spans, pieces, scale) {
            chain.pieces.iter().for_each(|&piece| grower.is_taken[piece] = true);
            guides.push(Guide::along(&chain, scale));
            lanes.push(chain);
        } else {
            chain.pieces[1..].iter().for_each(|&piece| grower.failures[piece] += 1);
        }
    }
    std::iter::zip(lanes, guides).collect()
}

/// The pieces that have a direction, longest first.
fn seeds(pieces: &Pieces, scale: Scale) -> impl Iterator<Item = usize> {
    let mut seeds: Vec<(f64, usize)> = (0..pieces.all.len())
        .filter(|&piece| pieces.sections(piece).len() > scale.spur() as usize)
        .filter_map(|piece| {
            let (length, thickness) = pieces.size(piece);
            let shortest = scale.shortest_seed().max(MIN_SEED_ELONGATION * thickness);
            (length >= shortest).then_some((length, piece))
        })
        .collect();
    seeds.sort_by(|a, b| b.0.total_cmp(&a.0));
    seeds.into_iter().take(MAX_SEEDS).map(|(_, piece)| piece)
}

/// A piece that can continue a lane from row `y`.
struct Link {
    piece: usize,
    y: u32,
    rows: u32,
    cost: f64,
}

struct Grower<'a> {
    spans: &'a Spans,
    pieces: &'a Pieces,
    scale: Scale,
    is_taken: Vec<bool>,
    failures: Vec<u8>,
}

impl Grower<'_> {
    /// Looks row by row along the chain's direction, and along its bend if it has one. Both are
    /// taken from more of the chain the longer the gap gets.
    fn best_link(&self, chain: &Chain, way: Way, guide: Option<&Guide>) -> Option<Link> {
        let end = chain.sections.last()?.y;
        let chain_rows = f64::from(end.abs_diff(chain.sections[0].y)) + 1.0;
        let taper = chain.fit.taper();
        let seen_from_guide = |it: &Section| guide.map_or(Some(*it), |guide| guide.beside(it));
        let mut behind =
            chain.sections.iter().rev().map_while(seen_from_guide).enumerate().peekable();
        behind.peek()?;
        let (mut fit, mut curve) = (LineFit::default(), BendFit::default());
        let (mut best, mut last_distance) = (None::<Link>, (MAX_GAP_TO_LANE * chain_rows) as u32);
        let heading_rows = self.scale.heading_rows();
        let rows = self.scale.top..self.scale.bottom;
        for distance in 1..=self.scale.longest_gap() as u32 + 1 {
            let y = way.step(end, distance).filter(|y| rows.contains(y));
            let Some(y) = y.filter(|_| distance <= last_distance) else { break };
            if self.spans.row(y).is_empty() {
                continue;
            }
            let counts = |(index, it): &(usize, Section)| {
                *index < heading_rows || it.y.abs_diff(end) / 2 < distance
            };
            while let Some((_, section)) = behind.next_if(counts) {
                fit.add(&section);
                if guide.is_none() {
                    curve.add(&section);
                }
            }
            let line = match guide.map(|guide| guide.tangent(y)) {
                None => fit.line(),
                Some(Some(tangent)) => fit.line().plus(tangent),
                Some(None) => break,
            };
            let gap = f64::from(distance - 1) * line.stretch();
            if gap > self.scale.longest_gap() {
                break;
            }
            let bend = (gap > self.scale.crack()).then(|| curve.bend()).flatten();
            let knows_bend = guide.is_some() || bend.is_some();
            let ahead = (line, if knows_bend { Course::Plain } else { Course::Unknown });
            let bent = bend.map(|bend| (bend.tangent(y), Course::Bent));
            for (line, course) in std::iter::once(ahead).chain(bent) {
                let forecast = Forecast { y, way, line, course, width: fit.width(), taper, gap };
                let spans = self.spans.around(y, line.at(y));
                for link in spans.filter_map(|span| self.link(chain, span, &forecast)) {
                    if best.as_ref().is_none_or(|best| link.cost < best.cost) {
                        // What lies beyond this piece is the next link's business.
                        last_distance = last_distance.min(distance + link.rows - 1);
                        best = Some(link);
                    }
                }
            }
        }
        best
    }

    /// The link to a span's piece, if that is free and meets the forecast.
    fn link(&self, chain: &Chain, span: usize, forecast: &Forecast) -> Option<Link> {
        let &Forecast { y, way, gap, .. } = forecast;
        let index = self.pieces.of_span[span] as usize;
        let (piece, sections) = (&self.pieces.all[index], self.pieces.sections(index));
        let seed = &self.pieces.all[chain.pieces[0]];
        let last = &self.pieces.all[*chain.pieces.last()?];
        let is_attached = gap == 0.0 && [seed.label, last.label].contains(&piece.label);
        if piece.class != chain.class
            || self.failures[index] >= MAX_FAILURES
            || (self.is_taken[index] && !(piece.is_trunk && is_attached))
        {
            return None;
        }
        let cost = forecast.cost(sections, is_attached, self.scale)?;
        Some(Link { piece: index, y, rows: way.onward(sections, y).len() as u32, cost })
    }

    fn append(&self, chain: &mut Chain, link: &Link, way: Way) {
        let behind: LineFit = chain.sections.iter().rev().take(self.scale.heading_rows()).collect();
        let sections = self.pieces.sections(link.piece);
        let entry = sections[(link.y - sections[0].y) as usize];
        // Where two lines have merged, each keeps to its own edge of the trunk.
        let is_merged =
            self.pieces.all[link.piece].is_trunk && entry.width > MERGED_WIDTH * behind.width();
        let side = (behind.line().at(link.y) - entry.x).signum();
        for &section in way.onward(sections, link.y) {
            let width = if is_merged { section.width.min(behind.width()) } else { section.width };
            chain.push(Section {
                x: section.x + side * (section.width - width) / 2.0,
                width,
                ..section
            });
        }
        chain.pieces.push(link.piece);
        if self.is_taken[link.piece] {
            chain.shared_rows += link.rows as usize;
        }
    }
}
