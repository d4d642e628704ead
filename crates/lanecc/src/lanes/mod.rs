//! Lane lines from a mask's runs: close pinholes, cut into pieces, grow chains, extend and select.

mod bend;
mod centre;
mod chain;
mod end;
mod extend;
mod fan;
mod fit;
mod forecast;
mod frame;
mod grow;
mod guide;
mod options;
mod order;
mod pieces;
mod polynomial;
mod scale;
mod select;
mod spans;
mod way;

use std::fmt;

use self::frame::Frame;
use self::guide::Guide;
pub use self::options::{LaneError, LaneOptions};
use self::pieces::Pieces;
pub(crate) use self::polynomial::simplest;
use self::scale::Scale;
use self::select::Candidate;
use self::spans::Spans;
use crate::Labeling;

/// The lanes of one mask.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Road {
    /// From left to right.
    pub lanes: Vec<Lane>,
    /// The rows of the frame that were sampled, from the top down.
    pub rows: Vec<u32>,
    /// The frame's width and height.
    pub frame_size: [u32; 2],
}

/// One lane line, solid or dashed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lane {
    /// `[x, y]` in the frame, in each sampled row that the lane crosses, from the bottom up.
    pub points: Vec<[f64; 2]>,
    /// `[x, y]` in the mask, in every row from the lane's top to its bottom.
    pub path: Vec<[f64; 2]>,
    /// The `x(y)` nearest to the whole lane in the frame, constant first. It is of the lowest
    /// degree that the paint supports, and the other terms are 0.
    pub polynomial: [f64; 4],
    /// The components that it runs through, in ascending order.
    pub labels: Vec<u32>,
    /// Its place beside the car.
    pub position: Position,
}

/// A lane's side of the car, which is at the middle of the bottom row, and how many lanes lie
/// between them. Shown as `L0`, `R0`, `L1` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// To the left.
    Left(usize),
    /// To the right.
    Right(usize),
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Left(between) => write!(f, "L{between}"),
            Self::Right(between) => write!(f, "R{between}"),
        }
    }
}

impl<Labels> Labeling<Labels> {
    /// Finds the lane lines that the components form. One that crosses no sampled row is left out.
    pub fn lanes(&self, options: &LaneOptions) -> Result<Road, LaneError> {
        let runs = self.runs().ok_or(LaneError::NoRuns)?;
        let ([width, height], frame) = (self.size, Frame::new(self.size, options)?);
        let scale = Scale::of(width, height, self.roi);
        let spans = Spans::of(runs, scale);
        let pieces = Pieces::cut(&spans.all, self.classes.as_deref(), scale);

        let mut chains = grow::lanes(&spans, &pieces, scale);
        let (car, feet) = (f64::from(width - 1) / 2.0, order::feet(&chains, height - 1));
        if options.extend {
            extend::extend(&mut chains, self.size);
        }
        let candidates = std::iter::zip(chains, feet).map(|((chain, Guide { path, .. }), foot)| {
            Candidate { points: frame.sample(&path), chain, path, offset: foot - car }
        });
        let kept = select::kept(candidates.filter(|it| !it.points.is_empty()).collect(), options);

        let left = (0..select::on_left(&kept)).rev().map(Position::Left);
        let placed = kept.into_iter().zip(left.chain((0..).map(Position::Right)));
        let lanes =
            placed.map(|(lane, position)| describe(lane, position, &pieces, &frame)).collect();
        Ok(Road { lanes, rows: frame.rows, frame_size: frame.size })
    }
}

fn describe(lane: Candidate, position: Position, pieces: &Pieces, frame: &Frame) -> Lane {
    let Candidate { chain, path, points, .. } = lane;
    let in_frame: Vec<_> = path.iter().map(|&point| frame.enlarge(point)).collect();
    let polynomial = polynomial::simplest(&in_frame, frame.widen(chain.noise()));
    let mut labels: Vec<_> = chain.pieces.iter().map(|&piece| pieces.all[piece].label).collect();
    labels.sort_unstable();
    labels.dedup();
    Lane { points, path, polynomial, labels, position }
}
