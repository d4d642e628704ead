//! A mask, markers or an image, which is laid over an input voxel by voxel.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use gpuvision_batch::{Item, Pattern, is_stream};
use gpuvision_formats::{Film, Input, Purpose, Request};

use super::overlay::Overlay;
use super::track::{Part, Track, count_frames};
use crate::failure::About;

/// The option that names one. A file that all inputs share is opened before the work, and read once
/// if it has no frames or is a pipe.
pub(super) struct Beside {
    pattern: Pattern,
    request: Request,
    shared: Option<Track>,
}

impl Beside {
    pub(super) fn new(path: &Path, request: Request, by_frames: bool) -> Result<Self> {
        let beside = Self { pattern: path.into(), request, shared: None };
        let shared = match (beside.pattern.is_fixed(), by_frames) {
            (false, _) => None,
            (true, false) => Some(Track::Still(beside.read(path.into(), Part::Whole)?)),
            (true, true) => Some(beside.open_track(path)?)
                .filter(|track| matches!(track, Track::Still(_)) || is_stream(path)),
        };
        Ok(Self { shared, ..beside })
    }

    pub(super) fn path(&self, item: Item) -> PathBuf {
        self.pattern.of(item)
    }

    pub(super) fn read(&self, item: Item, part: Part) -> Result<Arc<Overlay>> {
        let path = self.path(item);
        match (&part, &self.shared) {
            (Part::Still(still), _) | (_, Some(Track::Still(still))) => Ok(still.clone()),
            (Part::Frame(frame), _) => self.decode(Item { path: &path, ..item }, frame),
            (Part::Whole, _) => {
                self.decode((&path).into(), &Input::open(&path, self.request).about(&path)?)
            }
        }
    }

    pub(super) fn track(&self, first: Item) -> Result<Track> {
        match &self.shared {
            Some(track) => Ok(track.clone()),
            None if self.pattern.has_frame() => Ok(Track::Files),
            None => self.open_track(&self.path(first)),
        }
    }

    fn open_track(&self, path: &Path) -> Result<Track> {
        if is_stream(path) {
            return Track::piped(path, self.request);
        }
        let mut film = Film::open(path, self.request).about(path)?;
        let first = film.next().transpose().about(path)?.context("it has no frames").about(path)?;
        if !film.has_more().about(path)? {
            return self.decode(path.into(), &first).map(Track::Still);
        }
        let count = count_frames(path, &film, self.request);
        Ok(Track::moving(path, std::iter::once(Ok(first)).chain(film), count))
    }

    fn decode(&self, item: Item, input: &Input) -> Result<Arc<Overlay>> {
        let channels = match self.request.purpose {
            Purpose::Channels => input.channels(),
            _ => input.volume().map(|only| vec![only]),
        };
        Ok(Overlay { path: item.path.to_owned(), channels: channels.about(item)? }.into())
    }
}
