//! The chosen frames of one input, each with its fellows in the files beside it.

use std::path::Path;

use anyhow::{Result, ensure};
use gpuvision_batch::Item;
use gpuvision_interface::counted;

use super::reel::Reel;
use super::{Reading, Source};
use crate::failure::About;
use crate::frames::Frames;

/// It yields nothing after an error.
pub(crate) struct Take<'a> {
    pub(crate) reel: Reel,
    path: &'a Path,
    frames: Frames,
    /// The next frame's, or `None` at the end.
    number: Option<usize>,
}

impl<'a> Take<'a> {
    pub(crate) fn new(reading: &Reading, path: &'a Path, frames: Frames) -> Result<Self> {
        Ok(Self { reel: Reel::open(reading, path)?, path, frames, number: Some(0) })
    }

    fn find(&mut self, from: usize) -> Result<Option<Source<'a>>> {
        for number in from..=self.frames.last() {
            let item = Item { path: self.path, number, is_frame: true };
            let Some(found) = self.reel.next(number).about(item)? else {
                return self.finish(number).about(self.path).map(|()| None);
            };
            if self.frames.has(number) {
                return Ok(Some(Source { item, found: Some(found) }));
            }
        }
        Ok(None)
    }

    fn finish(&mut self, count: usize) -> Result<()> {
        let first = self.frames.first;
        ensure!(count > first, "it has {}, so there is no frame {first}", counted(count, "frame"));
        self.reel.finish(count)
    }
}

impl<'a> Iterator for Take<'a> {
    type Item = Result<Source<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let from = self.number.take()?;
        let found = self.find(from).transpose()?;
        self.number = found.as_ref().ok().map(|source| source.item.number + 1);
        Some(found)
    }
}
