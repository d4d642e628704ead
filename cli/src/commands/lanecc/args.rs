//! The options of `gpuvision lanecc`.

use std::path::PathBuf;

use gpuvision_formats::volume::Roi;
use gpuvision_interface::{Mistake, require};
use gpuvision_lanecc::front::{self, Form, Threshold};
use gpuvision_lanecc::{Options, Value};
use gpuvision_regions::Neighbours;

use super::lanes::LaneArgs;
use crate::args::{BatchArgs, RunArgs, TableArgs, list_of};
use crate::frames::FrameArgs;
use crate::parts::PartArgs;

/// Label and measure the connected components of a picture or a volume, and find its lane lines
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gpuvision lanecc mask.png > components.csv
  gpuvision lanecc classes.png --by-value --ignore 255 --labels labels.tif
  gpuvision lanecc probability.npy --threshold 50% --min-area 20 --preview seen.png
  gpuvision lanecc rock.tif --background 255 --connectivity 6 --largest 1 --labels pores.nii.gz
  gpuvision lanecc masks/*.png -o /dev/null --lanes found.json \\
      --frame-size 1280x720 --rows 160:710:10
  gpuvision lanecc drive.y4m --frames all --lanes lanes.jsonl --extend --nearest 2")]
pub(crate) struct Args {
    #[command(flatten)]
    pub(super) frames: FrameArgs,

    /// The channel of a file that has several, from 0
    #[arg(long, value_name = "C", help_heading = "Input")]
    pub(super) channel: Option<usize>,

    #[command(flatten)]
    part: PartArgs,

    /// The stored value that is not foreground; R,G,B for a colour [default: 0]
    #[arg(long, value_name = "V", value_parser = value, allow_hyphen_values = true, help_heading = "Foreground")]
    background: Option<Value>,

    /// Another value that is not foreground; may be repeated
    #[arg(long, value_name = "V", value_parser = value, allow_hyphen_values = true, help_heading = "Foreground")]
    ignore: Vec<Value>,

    /// The foreground is at or above this value, or this share of full scale, as in 50%
    #[arg(long, value_name = "T", value_parser = Threshold::parse, allow_hyphen_values = true)]
    #[arg(conflicts_with = "background", help_heading = "Foreground")]
    threshold: Option<Threshold>,

    /// Only equal values join, as in a mask of instances or classes
    #[arg(long, help_heading = "Components")]
    pub(super) by_value: bool,

    /// A voxel's neighbours: 6, 18 or 26; in a picture 4 or 8 [default: all]
    #[arg(long, value_name = "N", value_parser = Neighbours::parse, help_heading = "Components")]
    connectivity: Option<Neighbours>,

    /// Drop the components with fewer pixels
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Components")]
    min_area: u32,

    /// Drop the components whose box is shorter every way
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Components")]
    min_extent: u32,

    /// Of the others, keep the N largest; among equals, the first
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Components")]
    largest: Option<u32>,

    #[command(flatten)]
    pub(super) table: TableArgs,

    /// The labels: .nii, .nii.gz, .tif, .ome.tif, .nrrd, .npy, .zarr, or .png for a picture
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) labels: Option<PathBuf>,

    /// Each component's leftmost and rightmost pixel in every row
    #[arg(long, value_name = "FILE.jsonl", help_heading = "Output")]
    pub(super) outlines: Option<PathBuf>,

    /// A picture of the components in colour, with their boxes and any lanes
    #[arg(long, value_name = "FILE.png", help_heading = "Output")]
    pub(super) preview: Option<PathBuf>,

    #[command(flatten)]
    pub(super) lanes: LaneArgs,

    #[command(flatten)]
    pub(super) batch: BatchArgs,

    #[command(flatten)]
    pub(crate) run: RunArgs,
}

impl Args {
    /// What is read. A rectangle is left to the algorithm, whose labels keep the picture's size.
    pub(super) fn part(&self) -> Result<PartArgs, Mistake> {
        let roi = self.part.roi.filter(|roi| matches!(roi, Roi::Solid { .. }));
        require(
            roi.is_none() || !self.wants_runs(),
            "outlines and lanes are for pictures, and take `roi` as X,Y,W,H",
        )?;
        Ok(PartArgs { roi, ..self.part })
    }

    fn wants_runs(&self) -> bool {
        self.outlines.is_some() || self.lanes.are_wanted()
    }

    /// For a mask in which `full_scale` is white.
    pub(super) fn options(&self, form: Form, full_scale: f64) -> Result<Options, Mistake> {
        let mut options = Options::default();
        options.foreground = front::foreground(self.background, self.threshold, full_scale)?;
        options.ignored.clone_from(&self.ignore);
        options.by_value = self.by_value;
        front::set_counts(&mut options, form, self.connectivity, self.largest)?;
        if let Some(Roi::Flat(rectangle)) = self.part.roi {
            let rule = "this is a 3D volume: `roi` takes six numbers, X,Y,Z,W,H,D";
            require(form == Form::Picture, rule)?;
            options.roi = Some(rectangle);
        }
        options.min_area = self.min_area;
        options.min_extent = self.min_extent;
        options.labels = self.labels.is_some() || self.preview.is_some();
        options.runs = self.wants_runs();
        Ok(options)
    }
}

fn value(text: &str) -> Result<Value, &'static str> {
    let grey = list_of(text).map(|[grey]| Value::Grey(grey));
    grey.or_else(|_| list_of(text).map(Value::Colour)).map_err(|_| "expected a number, or R,G,B")
}
