//! The options of `gpuvision watershed`.

use std::path::PathBuf;

use gpuvision_formats::labels;
use gpuvision_interface::Mistake;
use gpuvision_regions::Neighbours;
use gpuvision_watershed::front::{self, Given, RELIEFS, Request};
use gpuvision_watershed::{Relief, Threshold};

use crate::args::{BatchArgs, RunArgs, one_of};
use crate::frames::FrameArgs;
use crate::output::format_names;
use crate::parts::PartArgs;
use crate::volumes::Spacing;

/// Split a volume or a picture into regions by watershed
#[derive(clap::Args)]
#[command(after_help = "\
An input is NIfTI, a TIFF stack, NRRD, NPY, Zarr, a picture or a folder of slices. The steps run in
the order of their options. Lengths are in the file's own unit.

Examples:
  gpuvision watershed nuclei.tif --auto --preview nuclei.png
  gpuvision watershed volume.nii --depth 20
  gpuvision watershed nuclei.tif --relief distance --sigma 0.35 --fill-holes --depth 0.25 \\
      --min-voxels 5000 --table nuclei.csv --preview nuclei.png
  gpuvision watershed scans/*.nii.gz --relief gradient --markers 'seeds/{stem}.nii.gz'
  gpuvision watershed brain.ome.zarr --level 1 --roi 900,400,0,512,512,256 --auto -o part.zarr
  gpuvision watershed movie.tif --axes tyx --frames all --auto -o 'labels/{frame}.tif'")]
pub(crate) struct Args {
    /// Find blob-like objects, such as nuclei or grains, and part those that touch. It chooses the
    /// options that are not given
    #[arg(long)]
    auto: bool,

    #[command(flatten)]
    pub(super) frames: FrameArgs,

    /// The channel of a file that has several, from 0; without it a colour picture becomes luma
    #[arg(long, value_name = "C", help_heading = "Input")]
    pub(super) channel: Option<usize>,

    #[command(flatten)]
    pub(super) part: PartArgs,

    /// The voxel's size, in place of the file's; X,Y will do for a picture
    #[arg(long, value_name = "X,Y,Z", value_parser = Spacing::parse, help_heading = "Input")]
    pub(super) spacing: Option<Spacing>,

    /// Smooth with a Gaussian of this standard deviation, a length
    #[arg(long, value_name = "S", help_heading = "Input")]
    sigma: Option<f64>,

    /// Segment only where this volume is not 0
    #[arg(long, value_name = "FILE", help_heading = "Foreground")]
    pub(super) mask: Option<PathBuf>,

    /// Segment only where the value is above V, or above Otsu's threshold
    #[arg(long, value_name = "V|otsu", value_parser = front::threshold, allow_hyphen_values = true, help_heading = "Foreground")]
    threshold: Option<Threshold>,

    /// The foreground is at or below the threshold
    #[arg(long, help_heading = "Foreground")]
    dark: bool,

    /// With --auto, the objects are the brighter
    #[arg(long, help_heading = "Foreground")]
    bright: bool,

    /// Add the background that is cut off from the border to the foreground
    #[arg(long, help_heading = "Foreground")]
    fill_holes: bool,

    /// What is flooded: the values, for dark regions; their negative, for bright ones; the gradient,
    /// for regions between edges; the distance to the background, for touching round objects
    /// [default: intensity]
    #[arg(long, value_parser = one_of(RELIEFS), help_heading = "Flood")]
    relief: Option<Relief>,

    /// Flood from these labels, which are kept [default: from every minimum]
    #[arg(long, value_name = "FILE", group = "sources", help_heading = "Flood")]
    pub(super) markers: Option<PathBuf>,

    /// Flood from the minima that are deeper than H, in the relief's unit
    #[arg(long, value_name = "H", group = "sources", help_heading = "Flood")]
    depth: Option<f64>,

    /// Flood from the N deepest minima
    #[arg(long, value_name = "N", group = "sources", help_heading = "Flood")]
    regions: Option<u32>,

    /// A voxel's neighbours: 6, 18 or 26; in a picture 4 or 8 [default: all]
    #[arg(long, value_name = "N", value_parser = Neighbours::parse, help_heading = "Flood")]
    pub(super) connectivity: Option<Neighbours>,

    /// Smaller regions join the neighbour across their lowest pass, or vanish if they have none
    #[arg(long, value_name = "N", help_heading = "Clean-up")]
    min_voxels: Option<u32>,

    /// Drop the regions that touch the volume's faces
    #[arg(long, help_heading = "Clean-up")]
    clear_border: bool,

    /// Part the regions by lines of 0
    #[arg(long, help_heading = "Clean-up")]
    lines: bool,

    /// The labels: .nii, .nii.gz, .tif, .ome.tif, .nrrd, .npy, .zarr, or .png for a picture; may be
    /// repeated [default: {stem}.labels.nii.gz for NIfTI, {stem}.labels.zarr for Zarr, else
    /// {stem}.labels.tif; {stem}_{frame} with --frames]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub(super) output: Vec<PathBuf>,

    /// The format of the labels on standard output [default: that of the default file]
    #[arg(long, value_parser = format_names(labels::Format::EXTENSIONS), help_heading = "Output")]
    pub(super) format: Option<String>,

    /// The size, place and brightness of each region, .csv or .jsonl; - is standard output
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) table: Option<PathBuf>,

    /// A picture of three slices through the middle, with the regions in colour
    #[arg(long, value_name = "FILE.png", help_heading = "Output")]
    pub(super) preview: Option<PathBuf>,

    #[command(flatten)]
    pub(super) batch: BatchArgs,

    #[command(flatten)]
    pub(crate) run: RunArgs,
}

impl Args {
    pub(super) fn request(&self) -> Result<Request, Mistake> {
        let Self { auto, bright, dark, sigma, relief, min_voxels, .. } = *self;
        let mut options = Given { auto, bright, dark, sigma, relief, min_voxels }.options()?;
        options.threshold = self.threshold;
        options.fill_holes = self.fill_holes;
        options.minima = front::minima(self.depth, self.regions)?;
        options.connectivity =
            self.connectivity.map(|neighbours| neighbours.connectivity).unwrap_or_default();
        options.clear_border = self.clear_border;
        options.lines = self.lines;
        options.measure = self.table.is_some();
        let request =
            Request { options, has_mask: self.mask.is_some(), has_markers: self.markers.is_some() };
        request.check().map(|()| request)
    }
}
