//! Grows each lane from its longest piece, up and then down.
//!
//! The direction always comes from the lane so far, since far dashes are too short to have one.

use super::chain::Chain;
use super::fit::{Line, LineFit, Section};
use super::guide::Guide;
use super::pieces::Pieces;
use super::scale::Scale;
use super::spans::{Span, first_beyond};

/// Bounds the work on masks that are not of a road.
const MAX_SEEDS: usize = 256;
/// How many of the first lanes may lead a later one on, where straight ahead there is nothing.
const MAX_GUIDES: usize = 2;
/// A seed's length over its thickness.
const MIN_SEED_ELONGATION: f64 = 1.5;
/// How far a piece may lie to the side, for each pixel of the gap before it.
const SPREAD: f64 = 0.12;
/// The sine of the sharpest turn across a gap.
const MAX_TURN: f64 = 0.4;
/// A gap over the length of the lane before it, and over that of the piece after it.
const MAX_GAP_TO_LANE: f64 = 4.0;
const MAX_GAP_TO_PIECE: f64 = 8.0;
/// The most that the width changes across a gap, as a factor.
const MAX_WIDTH_CHANGE: f64 = 2.5;
/// The most that perspective narrows it across a gap, and that it then differs from the forecast.
const MAX_TAPER: f64 = 4.5;
const MAX_TAPER_ERROR: f64 = 1.3;
/// A trunk this much wider than the lane that enters it holds another line too.
const MERGED_WIDTH: f64 = 1.5;

/// The chains that are lanes, each with its centre line.
pub(super) fn lanes(spans: &[Span], pieces: &Pieces, scale: Scale) -> Vec<(Chain, Guide)> {
    let mut grower = Grower { spans, pieces, scale, is_taken: vec![false; pieces.all.len()] };
    let (mut lanes, mut guides) = (Vec::new(), Vec::new());
    for seed in seeds(pieces, scale) {
        if grower.is_taken[seed] {
            continue;
        }
        let sections = pieces.sections(seed).to_vec();
        let mut chain = Chain { sections, pieces: vec![seed], shared_rows: 0 };
        for way in [Way::Up, Way::Down] {
            // The growing end is always the last.
            chain.sections.reverse();
            let tries = || std::iter::once(None).chain(guides.iter().take(MAX_GUIDES).map(Some));
            while let Some(link) = tries().find_map(|guide| grower.best_link(&chain, way, guide)) {
                grower.append(&mut chain, &link, way);
            }
        }
        if chain.is_lane(spans, scale) {
            chain.pieces.iter().for_each(|&piece| grower.is_taken[piece] = true);
            guides.push(Guide::along(&chain, scale));
            lanes.push(chain);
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

#[derive(Clone, Copy)]
enum Way {
    Up,
    Down,
}

impl Way {
    fn step(self, y: u32, rows: u32) -> Option<u32> {
        match self {
            Self::Up => y.checked_sub(rows),
            Self::Down => y.checked_add(rows),
        }
    }

    /// A piece's sections from row `y` on, nearest first.
    fn onward(self, sections: &[Section], y: u32) -> impl ExactSizeIterator<Item = &Section> {
        let at = (y - sections[0].y) as usize;
        let count = match self {
            Self::Up => at + 1,
            Self::Down => sections.len() - at,
        };
        (0..count).map(move |rows| match self {
            Self::Up => &sections[at - rows],
            Self::Down => &sections[at + rows],
        })
    }
}

/// What a lane's end expects in row `y`.
struct Forecast {
    y: u32,
    line: Line,
    /// The width behind, and how it changes along the whole lane.
    width: f64,
    taper: Line,
    /// The length of lane that is missing before the row.
    gap: f64,
}

/// A piece that can continue a lane from row `y`.
struct Link {
    piece: usize,
    y: u32,
    rows: u32,
    cost: f64,
}

struct Grower<'a> {
    spans: &'a [Span],
    pieces: &'a Pieces,
    scale: Scale,
    is_taken: Vec<bool>,
}

impl Grower<'_> {
    /// Looks row by row along the chain's direction, which is taken from more of the chain the
    /// longer the gap gets.
    fn best_link(&self, chain: &Chain, way: Way, guide: Option<&Guide>) -> Option<Link> {
        let end = chain.sections.last()?.y;
        let chain_rows = f64::from(end.abs_diff(chain.sections[0].y)) + 1.0;
        let taper = chain.sections.iter().collect::<LineFit>().taper();
        let seen_from_guide = |it: &Section| guide.map_or(Some(*it), |guide| guide.beside(it));
        let mut behind = chain.sections.iter().rev().map_while(seen_from_guide).peekable();
        behind.peek()?;
        let mut fit: LineFit = behind.by_ref().take(self.scale.heading_rows()).collect();
        let (mut best, mut last_distance) = (None::<Link>, (MAX_GAP_TO_LANE * chain_rows) as u32);
        for distance in 1.. {
            let y = way.step(end, distance).filter(|&y| y < self.scale.bottom);
            let Some(y) = y.filter(|_| distance <= last_distance) else { break };
            while let Some(section) = behind.next_if(|it| it.y.abs_diff(end) / 2 < distance) {
                fit.add(&section);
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
            let forecast = Forecast { y, line, width: fit.width(), taper, gap };
            let nearest = first_beyond(self.spans, y, line.at(y));
            for span in nearest.saturating_sub(2)..(nearest + 2).min(self.spans.len()) {
                let link = self.link(chain, span, &forecast, way);
                if let Some(link) = link.filter(|it| best.as_ref().is_none_or(|b| it.cost < b.cost))
                {
                    // What lies beyond this piece is the next link's business.
                    last_distance = last_distance.min(distance + link.rows - 1);
                    best = Some(link);
                }
            }
        }
        best
    }

    /// The link to a span's piece, if it passes every gate.
    fn link(&self, chain: &Chain, span: usize, forecast: &Forecast, way: Way) -> Option<Link> {
        let &Forecast { y, line, width, taper, gap } = forecast;
        if self.spans[span].y != y {
            return None;
        }
        let index = self.pieces.of_span[span] as usize;
        let (piece, sections) = (&self.pieces.all[index], self.pieces.sections(index));
        let seed = &self.pieces.all[chain.pieces[0]];
        let last = &self.pieces.all[*chain.pieces.last()?];
        let is_attached = gap == 0.0 && [seed.label, last.label].contains(&piece.label);
        let rows = way.onward(sections, y).len();
        // Ragged pieces overlap by a few rows, but one that has run beside the lane is another line.
        let passed_rows = sections.len() - rows;
        if piece.class != seed.class
            || (self.is_taken[index] && !(piece.is_trunk && is_attached))
            || passed_rows > if gap == 0.0 { self.scale.spur() as usize } else { 0 }
        {
            return None;
        }

        let near_rows = rows.min(self.scale.heading_rows() / 2);
        let near: LineFit = way.onward(sections, y).take(near_rows).collect();
        let (middle, stretch) = (way.step(y, near_rows as u32 / 2)?, line.stretch());
        let offset = (near.line().at(middle) - line.at(middle)).abs() / stretch;
        let widest = if is_attached { width.max(near.width()) } else { width };
        let gate = self.scale.slack() + widest / stretch / 2.0 + SPREAD * gap;
        if offset > gate || self.scale.is_crossbar(near.width(), width) {
            return None;
        }

        let ahead_rows = rows.min(self.scale.heading_rows().max(gap as usize / 2));
        let ahead: LineFit = way.onward(sections, y).take(ahead_rows).collect();
        let change_from = |width: f64| (ahead.width() / width).max(width / ahead.width());
        let tapered = taper.at(way.step(y, ahead_rows as u32 / 2)?);
        let could_be_dust = ahead_rows < self.scale.heading_rows()
            && tapered < self.scale.thinnest_dash().max(width / MAX_TAPER);
        let is_foretold =
            tapered >= 1.0 && !could_be_dust && change_from(tapered) <= MAX_TAPER_ERROR;
        // Dashes shorten with distance faster than the gaps before them do.
        let (width_change, foreshortening) = if is_foretold {
            (change_from(tapered), (width / tapered).max(1.0))
        } else {
            (change_from(width), 1.0)
        };
        if gap > self.scale.crack() {
            let is_cut_short = sections[sections.len() - 1].y + 1 == self.scale.bottom;
            let length = (rows as f64 * stretch).max(ahead.width());
            let own = ahead.line();
            let has_direction = ahead_rows >= self.scale.heading_rows()
                && ahead_rows as f64 * own.stretch() >= ahead.width() / own.stretch();
            let turn = (own.slope - line.slope).abs() / (own.stretch() * stretch);
            if width_change > MAX_WIDTH_CHANGE
                || (gap > MAX_GAP_TO_PIECE * length * foreshortening && !is_cut_short)
                || (has_direction && turn > MAX_TURN)
            {
                return None;
            }
        }
        let cost = offset / gate + width_change.ln() + 1.0 / rows as f64;
        Some(Link { piece: index, y, rows: rows as u32, cost })
    }

    fn append(&self, chain: &mut Chain, link: &Link, way: Way) {
        let behind: LineFit = chain.sections.iter().rev().take(self.scale.heading_rows()).collect();
        let sections = self.pieces.sections(link.piece);
        let entry = sections[(link.y - sections[0].y) as usize];
        // Where two lines have merged, each keeps to its own edge of the trunk.
        let is_merged =
            self.pieces.all[link.piece].is_trunk && entry.width > MERGED_WIDTH * behind.width();
        let side = (behind.line().at(link.y) - entry.x).signum();
        chain.sections.extend(way.onward(sections, link.y).map(|&section| {
            let width = if is_merged { section.width.min(behind.width()) } else { section.width };
            Section { x: section.x + side * (section.width - width) / 2.0, width, ..section }
        }));
        chain.pieces.push(link.piece);
        if self.is_taken[link.piece] {
            chain.shared_rows += link.rows as usize;
        }
    }
}
