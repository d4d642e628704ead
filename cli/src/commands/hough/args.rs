//! The options of `gpuvision hough`.

use std::path::PathBuf;

use gpuvision_hough::front::{self, CONCENTRICS, Layout, POLARITIES, SHAPES};
use gpuvision_hough::{Concentric, Options, Polarity, Rect, Shape};
use gpuvision_interface::Mistake;

use crate::args::{BatchArgs, RunArgs, TableArgs, one_of, roi};
use crate::frames::FrameArgs;

/// An alias, since clap would take an `Option` for an absent argument.
type WantedPolarity = Option<Polarity>;

/// Find the circles or ellipses in a picture, with nothing to tune
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gpuvision hough coins.jpg --outermost --preview coins.png > coins.csv
  gpuvision hough cells.tif --shape ellipse --tolerance 0.15 -o cells.csv
  gpuvision hough plate.jpg --min-radius 22 --max-radius 38 --min-distance 30
  gpuvision hough dishes/*.tif --polarity dark --pixel-size 0.05 -o colonies.csv
  ffmpeg -i drops.mp4 -f yuv4mpegpipe -pix_fmt gray - | gpuvision hough - --frames all > drops.csv")]
pub(crate) struct Args {
    #[command(flatten)]
    pub(super) frames: FrameArgs,

    /// Ellipses have axes down to 1 to 4, include circles, and add the columns a, b and angle
    #[arg(long, default_value = "circle", value_parser = one_of(SHAPES), help_heading = "Search")]
    shape: Shape,

    /// The share of its radius by which an outline may stray from the shape, up to 0.5; cells and
    /// bubbles need about 0.15
    #[arg(long, value_name = "T", default_value_t = Options::default().tolerance, help_heading = "Search")]
    tolerance: f64,

    /// The least radius, in pixels; of an ellipse, the mean of its half axes
    #[arg(long, value_name = "R", default_value_t = Options::default().min_radius, help_heading = "Search")]
    min_radius: f64,

    /// The greatest radius, in pixels [default: half the longer side]
    #[arg(long, value_name = "R", help_heading = "Search")]
    max_radius: Option<f64>,

    /// The inside against the outside
    #[arg(long, default_value = "any", value_parser = one_of(POLARITIES), help_heading = "Selection")]
    polarity: WantedPolarity,

    /// The least score, from 0 to 1
    #[arg(long, value_name = "S", default_value_t = Options::default().min_score, help_heading = "Selection")]
    min_score: f64,

    /// The share of the outline that must be seen, from 0.25 to 1 [default: a third, more if small
    /// or not plainly curved]
    #[arg(long, value_name = "C", help_heading = "Selection")]
    min_coverage: Option<f64>,

    /// Keep only the best of circles whose centres are nearer than this
    #[arg(long, value_name = "D", default_value_t = Options::default().min_distance, help_heading = "Selection")]
    min_distance: f64,

    /// Which of the circles around one centre to keep
    #[arg(long, default_value = "all", value_parser = one_of(CONCENTRICS), help_heading = "Selection")]
    concentric: Concentric,

    /// Drop whatever lies inside another find
    #[arg(long, help_heading = "Selection")]
    outermost: bool,

    /// Keep only this many of the best
    #[arg(long, value_name = "N", help_heading = "Selection")]
    max_circles: Option<usize>,

    /// Work on this rectangle only. Coordinates stay those of the whole
    #[arg(long, value_name = "X,Y,W,H", value_parser = roi, help_heading = "Search")]
    roi: Option<Rect>,

    /// The least slope of an edge, in grey levels a pixel [default: set from the noise]
    #[arg(long, value_name = "T", help_heading = "Search")]
    edge_threshold: Option<f64>,

    #[command(flatten)]
    pub(super) table: TableArgs,

    /// The side of a pixel; adds the column diameter, in its unit
    #[arg(long, value_name = "S", help_heading = "Output")]
    pixel_size: Option<f64>,

    /// The picture with its circles drawn
    #[arg(long, value_name = "FILE.png", help_heading = "Output")]
    pub(super) preview: Option<PathBuf>,

    #[command(flatten)]
    pub(super) batch: BatchArgs,

    #[command(flatten)]
    pub(crate) run: RunArgs,
}

impl Args {
    pub(super) fn layout(&self) -> Layout {
        Layout { shape: self.shape, pixel_size: self.pixel_size }
    }

    pub(super) fn options(&self) -> Result<Options, Mistake> {
        let mut options = Options::default();
        options.shape = self.shape;
        options.tolerance = self.tolerance;
        options.min_radius = self.min_radius;
        options.max_radius = self.max_radius;
        options.polarity = self.polarity;
        options.min_score = self.min_score;
        options.min_coverage = self.min_coverage;
        options.min_distance = self.min_distance;
        options.concentric = self.concentric;
        options.outermost = self.outermost;
        options.max_circles = self.max_circles;
        options.roi = self.roi;
        options.edge_threshold = self.edge_threshold;
        front::check(&options, self.pixel_size).map(|()| options)
    }
}
