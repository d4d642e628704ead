//! The options that say which frames of an input to take.

use std::str::FromStr;

use gpuvision_formats::table::Origin;
use gpuvision_formats::volume::Selection;
use gpuvision_samples::Axes;

#[derive(clap::Args)]
pub(crate) struct FrameArgs {
    /// Take these frames of a video or a time series, each as an input of its own: all, or from
    /// FIRST, counted from 0, to before END. In paths, {frame} is each one's number
    #[arg(long, value_name = "all|FIRST:END[:STEP]", help_heading = "Input")]
    pub(crate) frames: Option<Frames>,

    /// Take only this frame, counted from 0
    #[arg(long, value_name = "T", conflicts_with = "frames", help_heading = "Input")]
    frame: Option<usize>,

    /// What the axes of a TIFF, an NPY or a plain Zarr are, slowest first, in the letters t, z, c, y and x
    #[arg(long, value_name = "LETTERS", help_heading = "Input")]
    axes: Option<Axes>,
}

impl FrameArgs {
    pub(crate) fn selection(&self, channel: Option<usize>) -> Selection {
        Selection { frame: self.frame, channel, axes: self.axes, ..Selection::default() }
    }

    /// One that has the columns which lead each table.
    pub(crate) fn origin(&self) -> Origin<'static> {
        Origin { file: Some(""), frame: self.frames.map(|frames| frames.first) }
    }
}

/// `--frames`.
#[derive(Clone, Copy)]
pub(crate) struct Frames {
    pub(crate) first: usize,
    end: usize,
    step: usize,
}

impl Frames {
    pub(crate) fn has(self, number: usize) -> bool {
        (self.first..self.end).contains(&number) && (number - self.first).is_multiple_of(self.step)
    }

    /// The number of the last that is taken, however many there are.
    pub(crate) fn last(self) -> usize {
        self.first + (self.count_among(usize::MAX) - 1) * self.step
    }

    /// How many it takes of so many frames.
    pub(crate) fn count_among(self, count: usize) -> usize {
        self.end.min(count).saturating_sub(self.first).div_ceil(self.step)
    }
}

impl FromStr for Frames {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "expected all, or whole numbers as in 10:20, 10: or 0:100:5";
        let parts: Vec<_> = if text == "all" { ":" } else { text }.split(':').collect();
        let part = |index: usize, default: usize| match parts.get(index) {
            None | Some(&"") => Ok(default),
            Some(part) => part.parse().map_err(|_| FORM),
        };
        match (parts.len(), part(0, 0)?, part(1, usize::MAX)?, part(2, 1)?) {
            (..2 | 4.., ..) => Err(FORM),
            (.., 0) => Err("the step must be at least 1"),
            (_, first, end, step) if first < end => Ok(Self { first, end, step }),
            _ => Err("END is excluded, so it must be over FIRST"),
        }
    }
}

#[test]
fn a_range_excludes_its_end_and_may_have_none() {
    let taken = |text: &str| {
        let frames: Frames = text.parse().ok()?;
        let taken: Vec<_> = (0..9).filter(|&number| frames.has(number)).collect();
        assert_eq!(frames.count_among(9), taken.len());
        assert!(frames.has(frames.last()));
        Some(taken)
    };
    assert_eq!(taken("all"), Some((0..9).collect()));
    assert_eq!(taken("1:7:3"), Some(vec![1, 4]));
    assert_eq!(taken("2::3"), Some(vec![2, 5, 8]));
    assert_eq!(taken(":2"), Some(vec![0, 1]));
    for senseless in ["", "3", "3:3", "0:3:0", "0:3:1:1", "1.5:3", "-1:"] {
        assert_eq!(taken(senseless), None, "{senseless}");
    }
}
