//! The options of `gpuvision watershed`.

use std::path::PathBuf;

use anyhow::Result;
use gpuvision_formats::labels;
use gpuvision_watershed::{Connectivity, Minima, Options, Relief, Threshold};

use crate::args::{BatchArgs, RunArgs, list_of, non_negative, one_of};
use crate::failure::Usage;
use crate::output::format_names;

const RELIEFS: &[(&str, Relief)] = &[
    ("intensity", Relief::Intensity),
    ("inverted", Relief::Inverted),
    ("gradient", Relief::Gradient),
    ("distance", Relief::Distance),
];

/// Split a volume or a picture into regions by watershed
#[derive(clap::Args)]
#[command(after_help = "\
An input is NIfTI, a TIFF stack, NRRD, NPY, a picture or a folder of slices. The steps run in the
order of their options. Lengths are in the file's own unit.

Examples:
  gpuvision watershed volume.nii --depth 20
  gpuvision watershed nuclei.tif --relief distance --sigma 0.35 --fill-holes --depth 0.25 \\
      --min-voxels 5000 --table nuclei.csv --preview nuclei.png
  gpuvision watershed scans/*.nii.gz --relief gradient --markers 'seeds/{stem}.nii.gz'")]
pub(crate) struct Args {
    /// The time point of a 4D file, from 0
    #[arg(long, value_name = "T", help_heading = "Input")]
    pub(super) frame: Option<usize>,

    /// The channel of a file that has several, from 0; without it a colour picture becomes luma
    #[arg(long, value_name = "C", help_heading = "Input")]
    pub(super) channel: Option<usize>,

    /// The voxel's size, in place of the file's; X,Y will do for a picture
    #[arg(long, value_name = "X,Y,Z", value_parser = spacing, help_heading = "Input")]
    pub(super) spacing: Option<Spacing>,

    /// Smooth with a Gaussian of this standard deviation, a length
    #[arg(long, value_name = "S", value_parser = non_negative, help_heading = "Input")]
    sigma: Option<f64>,

    /// Segment only where this volume is not 0
    #[arg(long, value_name = "FILE", help_heading = "Foreground")]
    pub(super) mask: Option<PathBuf>,

    /// Segment only where the value is above V, or above Otsu's threshold
    #[arg(long, value_name = "V|otsu", value_parser = threshold, allow_hyphen_values = true, help_heading = "Foreground")]
    threshold: Option<Threshold>,

    /// The foreground is at or below the threshold
    #[arg(long, help_heading = "Foreground")]
    dark: bool,

    /// Add the background that is cut off from the border to the foreground
    #[arg(long, help_heading = "Foreground")]
    fill_holes: bool,

    /// What is flooded: the values, for dark regions; their negative, for bright ones; the gradient,
    /// for regions between edges; the distance to the background, for touching round objects
    #[arg(long, default_value = "intensity", value_parser = one_of(RELIEFS), help_heading = "Flood")]
    relief: Relief,

    /// Flood from these labels, which are kept [default: from every minimum]
    #[arg(long, value_name = "FILE", group = "sources", help_heading = "Flood")]
    pub(super) markers: Option<PathBuf>,

    /// Flood from the minima that are deeper than H, in the relief's unit
    #[arg(long, value_name = "H", group = "sources", value_parser = non_negative, help_heading = "Flood")]
    depth: Option<f64>,

    /// Flood from the N deepest minima
    #[arg(long, value_name = "N", group = "sources", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Flood")]
    regions: Option<u32>,

    /// A voxel's neighbours: 6, 18 or 26; in a picture 4 or 8 [default: all]
    #[arg(long, value_name = "N", value_parser = neighbours, help_heading = "Flood")]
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

    /// The labels: .nii, .nii.gz, .tif, .nrrd, .npy, or .png for a picture; may be repeated
    /// [default: {stem}.labels.nii.gz for NIfTI, else {stem}.labels.tif]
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

#[derive(Clone, Copy)]
pub(super) struct Spacing {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) z: Option<f64>,
}

#[derive(Clone, Copy)]
pub(super) struct Neighbours {
    connectivity: Connectivity,
    pub(super) only_in_pictures: bool,
}

fn spacing(text: &str) -> Result<Spacing, String> {
    let flat = || list_of(text).map(|[x, y]| Spacing { x, y, z: None });
    let spacing = list_of(text)
        .map(|[x, y, z]| Spacing { x, y, z: Some(z) })
        .or_else(|error| flat().or(Err(error)))?;
    let is_positive = [spacing.x, spacing.y]
        .into_iter()
        .chain(spacing.z)
        .all(|step| step.is_finite() && step > 0.0);
    is_positive.then_some(spacing).ok_or_else(|| "each step must be more than 0".to_owned())
}

fn threshold(text: &str) -> Result<Threshold, &'static str> {
    if text.eq_ignore_ascii_case("otsu") {
        return Ok(Threshold::Otsu);
    }
    text.parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
        .map(Threshold::Value)
        .ok_or("expected a number or otsu")
}

fn neighbours(text: &str) -> Result<Neighbours, &'static str> {
    let connectivity = match text {
        "4" | "6" => Connectivity::Faces,
        "18" => Connectivity::Edges,
        "8" | "26" => Connectivity::Corners,
        _ => return Err("expected 6, 18 or 26; for a picture 4 or 8"),
    };
    Ok(Neighbours { connectivity, only_in_pictures: matches!(text, "4" | "8") })
}

impl Args {
    pub(super) fn options(&self) -> Result<Options> {
        let has_threshold =
            self.threshold.is_some() || (self.relief == Relief::Distance && self.mask.is_none());
        if self.dark && !has_threshold {
            return Err(Usage::of(
                "--dark needs a threshold: add --threshold V or --threshold otsu",
            ));
        }
        if self.fill_holes && !has_threshold && self.mask.is_none() {
            return Err(Usage::of("--fill-holes needs a foreground: add --threshold or --mask"));
        }
        let mut options = Options::default();
        options.sigma = self.sigma.unwrap_or(0.0);
        options.threshold = self.threshold;
        options.dark = self.dark;
        options.fill_holes = self.fill_holes;
        options.relief = self.relief;
        options.minima = self
            .depth
            .map(Minima::DeeperThan)
            .or(self.regions.map(Minima::Deepest))
            .unwrap_or_default();
        options.connectivity =
            self.connectivity.map(|neighbours| neighbours.connectivity).unwrap_or_default();
        options.min_voxels = self.min_voxels.unwrap_or(0);
        options.clear_border = self.clear_border;
        options.lines = self.lines;
        options.measure = self.table.is_some();
        Ok(options)
    }
}
