//! A mask, markers or an image, which is laid over an input voxel by voxel.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use gpuvision_batch::{Item, Pattern, is_stream};
use gpuvision_formats::volume::{Geometry, Volume};
use gpuvision_formats::{Film, Input, Purpose, Request};

use crate::failure::About;

/// What was read of such a file. A mask or markers have one channel.
pub(crate) struct Overlay {
    pub(crate) path: PathBuf,
    pub(crate) channels: Vec<Volume>,
}

impl Overlay {
    /// A warning if its own frame puts its voxels elsewhere than this one does.
    pub(crate) fn misplaced_in(&self, frame: &Geometry) -> Option<String> {
        (!self.channels[0].geometry.lies_on(frame)).then(|| {
            format!(
                "{} has another orientation, origin or spacing, and was applied voxel by voxel; \
                 resample it if that is wrong",
                self.path.display()
            )
        })
    }
}

/// The option that names one. A file that all inputs share is opened before the work, and read once
/// if it has no frames, since it may be a pipe.
pub(super) struct Beside {
    pattern: Pattern,
    request: Request,
    shared: Option<Arc<Overlay>>,
    /// The shared file if it has frames, until the first input takes it.
    unused: Mutex<Option<Track>>,
}

/// Such a file while an input's frames go by.
pub(super) enum Track {
    Still(Arc<Overlay>),
    /// `{frame}` names a file for each.
    Files,
    Moving {
        path: PathBuf,
        first: Option<Box<Input>>,
        rest: Box<Film>,
    },
}

/// What one item gets of it.
pub(super) enum Part {
    /// A file that has not been opened.
    Whole,
    Still(Arc<Overlay>),
    Frame(Box<Input>),
}

impl Beside {
    pub(super) fn new(path: &Path, request: Request, by_frames: bool) -> Result<Self> {
        let mut beside =
            Self { pattern: path.into(), request, shared: None, unused: Mutex::default() };
        match (beside.pattern.is_fixed(), by_frames) {
            (false, _) => {}
            (true, false) => beside.shared = Some(beside.read(path.into(), Part::Whole)?),
            (true, true) => match beside.open_track(path)? {
                Track::Still(still) => beside.shared = Some(still),
                moving => beside.unused = Some(moving).into(),
            },
        }
        Ok(beside)
    }

    pub(super) fn path(&self, item: Item) -> PathBuf {
        self.pattern.of(item)
    }

    pub(super) fn read(&self, item: Item, part: Part) -> Result<Arc<Overlay>> {
        let path = self.path(item);
        match (part, self.shared.clone()) {
            (Part::Still(still), _) | (_, Some(still)) => Ok(still),
            (Part::Frame(frame), _) => self.decode(Item { path: &path, ..item }, &frame),
            (Part::Whole, _) => {
                self.decode((&path).into(), &Input::open(&path, self.request).about(&path)?)
            }
        }
    }

    pub(super) fn track(&self, first: Item) -> Result<Track> {
        let unused = self.unused.lock().unwrap_or_else(PoisonError::into_inner).take();
        let path = self.path(first);
        match self.shared.clone().map(Track::Still).or(unused) {
            Some(track) => Ok(track),
            None if self.pattern.has_frame() => Ok(Track::Files),
            None if self.pattern.is_fixed() && is_stream(&path) => {
                bail!("{}: the frames of a pipe can serve only one input", path.display())
            }
            None => self.open_track(&path),
        }
    }

    /// How many frames a track has, if it moves and that can be told beforehand.
    pub(super) fn count(&self, track: &Track) -> Option<(PathBuf, usize)> {
        let Track::Moving { path, rest, .. } = track else { return None };
        Some((path.clone(), count_frames(path, rest, self.request)?))
    }

    fn open_track(&self, path: &Path) -> Result<Track> {
        let mut film = Film::open(path, self.request).about(path)?;
        let first = film.next().transpose().about(path)?.context("it has no frames").about(path)?;
        if !film.has_more().about(path)? {
            return self.decode(path.into(), &first).map(Track::Still);
        }
        Ok(Track::Moving { path: path.to_owned(), first: Some(first.into()), rest: film.into() })
    }

    fn decode(&self, item: Item, input: &Input) -> Result<Arc<Overlay>> {
        let channels = match self.request.purpose {
            Purpose::Channels => input.channels(),
            _ => input.volume().map(|only| vec![only]),
        };
        Ok(Overlay { path: item.path.to_owned(), channels: channels.about(item)? }.into())
    }
}

impl Track {
    /// The part for the next frame, which has this number.
    pub(super) fn next(&mut self, number: usize) -> Result<Part> {
        match self {
            Self::Still(still) => Ok(Part::Still(still.clone())),
            Self::Files => Ok(Part::Whole),
            Self::Moving { path, first, rest } => {
                let frame = first.take().map(Ok).or_else(|| Some(rest.next()?.map(Box::new)));
                let frame = frame
                    .with_context(|| format!("it has {number} frames, and the input has more"));
                frame.about(&*path)?.about(Item { path, number, is_frame: true }).map(Part::Frame)
            }
        }
    }

    /// Refuses one that goes on after the input's `count` frames.
    pub(super) fn finish(&mut self, count: usize) -> Result<()> {
        if let Self::Moving { path, rest, .. } = self
            && rest.has_more().about(&*path)?
        {
            bail!("{}: it has more frames than the input's {count}", path.display());
        }
        Ok(())
    }
}

/// What a header says, or else what a second walk through a sound file finds.
pub(super) fn count_frames(path: &Path, film: &Film, request: Request) -> Option<usize> {
    let walk = || {
        Film::open(path, request).ok()?.try_fold(0, |count, frame| frame.ok().map(|_| count + 1))
    };
    film.known_count().or_else(|| (!film.is_live()).then(walk)?)
}
