//! The options of lanes, and their files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use gpuvision_batch::{Item, Pattern};
use gpuvision_formats::homography;
use gpuvision_lanecc::{Homography, LaneOptions, Road, front};

use crate::args::separated;
use crate::failure::{About, Usage};
use crate::output::{Output, format_of};

#[derive(clap::Args)]
#[command(next_help_heading = "Lanes")]
pub(super) struct LaneArgs {
    /// The lane lines, as .json (TuSimple), .txt (CULane) or .jsonl (native); may be repeated
    #[arg(long, value_name = "FILE")]
    lanes: Vec<PathBuf>,

    /// The format of the lanes, whatever their extension [on standard output: tusimple]
    #[arg(long, value_name = "FORMAT", requires = "lanes")]
    lane_format: Option<Format>,

    /// The rows of the frame to sample, LAST included [default: every tenth from 0]
    #[arg(long, value_name = "FIRST:LAST:STEP", value_parser = rows, requires = "lanes")]
    rows: Option<[u32; 3]>,

    /// The camera frame to scale the lanes to [default: the mask's size]
    #[arg(long, value_name = "WxH", value_parser = frame_size, requires = "lanes")]
    frame_size: Option<[u32; 2]>,

    /// Carry each lane straight on to the frame's bottom or side, and up as far as any lane goes
    #[arg(long, requires = "lanes")]
    extend: bool,

    /// Keep the N lanes nearest the car on each side
    #[arg(long, value_name = "N", requires = "lanes")]
    nearest: Option<usize>,

    /// Keep the lanes with the greatest length of paint
    #[arg(long, value_name = "N", requires = "lanes")]
    max_lanes: Option<usize>,

    /// TuSimple's raw_file, such as {dir}/{stem}.jpg or {stem}/{frame}.jpg [default: the mask's path]
    #[arg(long, value_name = "PATTERN", requires = "lanes")]
    raw_file: Option<PathBuf>,

    /// Nine numbers that map the frame to the ground, where native lanes are then given too
    #[arg(long, value_name = "FILE", requires = "lanes")]
    pub(super) homography: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    Tusimple,
    Culane,
    Native,
}

const EXTENSIONS: &[(&str, Format)] =
    &[("json", Format::Tusimple), ("txt", Format::Culane), ("jsonl", Format::Native)];

/// The options resolved.
pub(super) struct Lanes {
    pub(super) options: LaneOptions,
    files: Vec<(PathBuf, Format)>,
    raw_file: Option<Pattern>,
    homography: Option<Homography>,
}

impl LaneArgs {
    pub(super) fn are_wanted(&self) -> bool {
        !self.lanes.is_empty()
    }

    pub(super) fn resolve(&self) -> Result<Lanes> {
        let format =
            |path| self.lane_format.map_or_else(|| format_of(path, EXTENSIONS, "json"), Ok);
        let files = self.lanes.iter().map(|path| Ok((path.clone(), format(path)?)));
        let files = files.collect::<Result<Vec<_>>>()?;
        let has = |wanted| files.iter().any(|&(_, format)| format == wanted);
        if self.homography.is_some() && !has(Format::Native) {
            return Err(Usage::of("only native lanes (.jsonl) have a place for --homography"));
        }
        if self.raw_file.is_some() && !has(Format::Tusimple) {
            return Err(Usage::of("only TuSimple lanes (.json) have a place for --raw-file"));
        }

        let Self { rows, frame_size, extend, nearest, max_lanes, .. } = *self;
        let options = front::lane_options(rows, frame_size, extend, nearest, max_lanes)
            .map_err(Usage::mistake)?;
        Ok(Lanes {
            options,
            files,
            raw_file: self.raw_file.as_ref().map(Pattern::from),
            homography: self.homography.as_deref().map(read_homography).transpose()?,
        })
    }
}

impl Lanes {
    /// A CULane file has no place for an image's name, so it cannot collect several.
    pub(super) fn outputs<P>(&self, product: fn(Format) -> P) -> impl Iterator<Item = Output<P>> {
        self.files.iter().map(move |(path, format)| match format {
            Format::Culane => Output::file(path, product(*format)),
            Format::Tusimple | Format::Native => Output::rows(path, product(*format), Vec::new()),
        })
    }

    pub(super) fn write(
        &self,
        out: impl Write,
        format: Format,
        mask: Item,
        road: &Road,
        run_time: Duration,
    ) -> io::Result<()> {
        match format {
            Format::Tusimple => {
                let frame = self.raw_file.as_ref().map(|pattern| pattern.of(mask));
                let raw_file = frame.as_deref().unwrap_or(mask.path).to_string_lossy();
                road.write_tusimple(out, &raw_file, run_time)
            }
            Format::Culane => road.write_culane(out),
            Format::Native => road.write_native_of_frame(
                out,
                &mask.path.to_string_lossy(),
                mask.frame(),
                self.homography.as_ref(),
            ),
        }
    }
}

fn read_homography(path: &Path) -> Result<Homography> {
    let singular = "the matrix is singular: it maps the frame onto a line, and not the ground";
    Homography::new(homography::read(path).about(path)?).context(singular).about(path)
}

fn rows(text: &str) -> Result<[u32; 3], &'static str> {
    separated(text, ':').ok_or("expected three whole numbers")
}

fn frame_size(text: &str) -> Result<[u32; 2], &'static str> {
    separated(&text.to_lowercase(), 'x').ok_or("expected a width and a height, as in 1280x720")
}
