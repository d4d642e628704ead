//! The chosen frames of one input, each with its fellows in the files beside it.

use std::path::Path;

use anyhow::{Result, ensure};
use gpuvision_batch::Item;
use gpuvision_formats::Film;
use gpuvision_interface::counted;

use super::track::{Track, count_frames};
use super::{Reading, Source};
use crate::failure::About;
use crate::frames::Frames;

/// It yields nothing after an error.
pub(crate) struct Take<'a> {
    pub(crate) film: Film,
    path: &'a Path,
    frames: Frames,
    tracks: Vec<Track>,
    /// The next frame's, or `None` at the end.
    number: Option<usize>,
}

impl<'a> Take<'a> {
    pub(crate) fn new(reading: &Reading, path: &'a Path, frames: Frames) -> Result<Self> {
        // The writer of two pipes may start with either.
        let first = reading.first_item(path);
        let tracks: Result<Vec<_>> = reading.beside.iter().map(|it| it.track(first)).collect();
        let (film, tracks) = (Film::open(path, reading.request).about(path)?, tracks?);
        for (other, count) in tracks.iter().filter_map(Track::count) {
            let own = count_frames(path, &film, reading.request).unwrap_or(count);
            ensure!(
                own == count,
                "{}: it has {count} frames, but {} has {own}",
                other.display(),
                path.display()
            );
        }
        Ok(Self { film, path, frames, tracks, number: Some(0) })
    }

    fn find(&mut self, from: usize) -> Result<Option<Source<'a>>> {
        for number in from..=self.frames.last() {
            let item = Item { path: self.path, number, is_frame: true };
            let Some(input) = self.film.next().transpose().about(item)? else {
                return self.finish(number).about(self.path).map(|()| None);
            };
            let parts = self.tracks.iter().map(|track| track.next(number));
            let found = Some((input, parts.collect::<Result<_>>().about(item)?));
            if self.frames.has(number) {
                return Ok(Some(Source { item, found }));
            }
        }
        Ok(None)
    }

    fn finish(&mut self, count: usize) -> Result<()> {
        let first = self.frames.first;
        ensure!(count > first, "it has {}, so there is no frame {first}", counted(count, "frame"));
        self.tracks.iter().try_for_each(|track| track.finish(count))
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
