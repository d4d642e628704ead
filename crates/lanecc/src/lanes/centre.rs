//! Where a lane's centre runs, along its paint and across its gaps.

use super::bend::BendFit;
use super::chain::Chain;
use super::fit::{LineFit, Section};
use super::scale::Scale;

/// `[x, y]` in every row from the top down: smoothed by local lines, and bent across each gap as
/// the paint around it is.
pub(super) fn centre_line(chain: &Chain, scale: Scale) -> Vec<[f64; 2]> {
    let mut path: Vec<[f64; 2]> = Vec::with_capacity(chain.rows() as usize);
    let mut passed = 0;
    for dash in chain.dashes() {
        let mut points = smoothed(dash, scale.smoothing()).peekable();
        if let (Some(&[top_x, top]), Some(&[x, y])) = (path.last(), points.peek()) {
            let (above, below) = chain.sections.split_at(passed);
            let (slope, bow) = ((x - top_x) / (y - top), bow_between(above, below));
            let gap = (top as u32 + 1..y as u32).map(f64::from);
            path.extend(gap.map(|row| [x + (row - y) * (slope + bow * (row - top)), row]));
        }
        path.extend(points);
        passed += dash.len();
    }
    path
}

/// How the paint curves within a gap's own length of it.
fn bow_between(above: &[Section], below: &[Section]) -> f64 {
    let (top, bottom) = (above[above.len() - 1].y, below[0].y);
    let above = above.iter().rev().take_while(|it| top - it.y <= bottom - top);
    let below = below.iter().take_while(|it| it.y - bottom <= bottom - top);
    above.chain(below).collect::<BendFit>().bend().map_or(0.0, |bend| bend.bow)
}

fn smoothed(dash: &[Section], reach: usize) -> impl Iterator<Item = [f64; 2]> {
    let mut window: LineFit = dash.iter().take(2 * reach + 1).collect();
    dash.iter().enumerate().map(move |(at, section)| {
        // At the ends the window keeps its size, since the tips are the least sure.
        if at > reach && at + reach < dash.len() {
            window.add(&dash[at + reach]);
            window.remove(&dash[at - reach - 1]);
        }
        [window.line().at(section.y), section.y.into()]
    })
}
