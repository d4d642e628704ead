//! The options of `gpuvision measure`.

use std::path::PathBuf;

use crate::args::{BatchArgs, RunArgs, TableArgs};
use crate::frames::FrameArgs;
use crate::parts::PartArgs;
use crate::volumes::Spacing;

/// Measure the size, shape, brightness and contacts of labelled regions
#[derive(clap::Args)]
#[command(after_help = "\
An input holds whole numbers, with 0 for the background, in any format that watershed reads.

Examples:
  gpuvision measure labels.tif --image nuclei.tif > nuclei.csv
  gpuvision measure pores.nii.gz -o pores.csv --contacts throats.csv
  gpuvision measure masks/*.png --image 'images/{stem}.tif' --columns voxels,mean_0")]
pub(crate) struct Args {
    /// Also measure each channel of this image, which has the labels' shape; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub(super) image: Vec<PathBuf>,

    #[command(flatten)]
    pub(super) frames: FrameArgs,

    /// The channel that holds the labels, in a file that has several, from 0
    #[arg(long, value_name = "C", help_heading = "Input")]
    pub(super) channel: Option<usize>,

    #[command(flatten)]
    pub(super) part: PartArgs,

    /// The voxel's size; X,Y will do for a picture [default: the labels', else the first image's]
    #[arg(long, value_name = "X,Y,Z", value_parser = Spacing::parse, help_heading = "Input")]
    pub(super) spacing: Option<Spacing>,

    #[command(flatten)]
    pub(super) table: TableArgs,

    /// Compute only these columns, after file and label [default: all]
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', help_heading = "Output")]
    pub(super) columns: Option<Vec<String>>,

    /// A row for each two labels that share a face, .csv or .jsonl; - is standard output
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) contacts: Option<PathBuf>,

    /// A picture of three slices through the middle, with the regions over the first image
    #[arg(long, value_name = "FILE.png", help_heading = "Output")]
    pub(super) preview: Option<PathBuf>,

    #[command(flatten)]
    pub(super) batch: BatchArgs,

    #[command(flatten)]
    pub(crate) run: RunArgs,
}
