//! A mask, markers or an image while the frames of an input go by.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use anyhow::{Result, bail};
use gpuvision_batch::Item;
use gpuvision_formats::{Film, Input, Request};

use super::Overlay;
use crate::failure::About;

/// One program may write both an input and the pipe beside it, and be this far ahead in the latter.
const FRAMES_AHEAD: usize = 16;

type Frame = gpuvision_formats::Result<Input>;

#[derive(Clone)]
pub(crate) enum Track {
    Still(Arc<Overlay>),
    /// `{frame}` names a file for each.
    Files,
    Moving(Arc<Mutex<Moving>>),
}

/// A file of several frames, or a pipe, which may turn out to hold one picture for all.
pub(crate) struct Moving {
    path: PathBuf,
    rest: Box<dyn Iterator<Item = Frame> + Send>,
    count: Option<usize>,
    taken: usize,
    last: Option<Arc<Input>>,
}

/// What one item gets of it.
pub(super) enum Part {
    /// A file that has not been opened.
    Whole,
    Still(Arc<Overlay>),
    Frame(Arc<Input>),
}

impl Track {
    pub(super) fn moving(
        path: &Path,
        frames: impl Iterator<Item = Frame> + Send + 'static,
        count: Option<usize>,
    ) -> Self {
        let moving =
            Moving { path: path.into(), rest: Box::new(frames), count, taken: 0, last: None };
        Self::Moving(Mutex::new(moving).into())
    }

    /// Opens and reads a pipe on a thread of its own, so that its writer never waits for the input's.
    pub(super) fn piped(path: &Path, request: Request) -> Result<Self> {
        let ((sender, frames), pipe) = (mpsc::sync_channel(FRAMES_AHEAD), path.to_owned());
        std::thread::Builder::new().spawn(move || match Film::open(&pipe, request) {
            Ok(mut film) => film.all(|frame| sender.send(frame).is_ok()),
            Err(error) => sender.send(Err(error)).is_ok(),
        })?;
        Ok(Self::moving(path, frames.into_iter(), None))
    }

    /// Its file and how many frames that has, if it moves and this can be told beforehand.
    pub(super) fn count(&self) -> Option<(PathBuf, usize)> {
        self.frames().and_then(|moving| Some((moving.path.clone(), moving.count?)))
    }

    /// The part for the next frame, which has this number.
    pub(super) fn next(&self, number: usize) -> Result<Part> {
        match (self, self.frames()) {
            (Self::Still(still), _) => Ok(Part::Still(still.clone())),
            (_, Some(mut moving)) => moving.next(number).map(Part::Frame),
            (_, None) => Ok(Part::Whole),
        }
    }

    /// Refuses one that goes on after the input's `count` frames.
    pub(super) fn finish(&self, count: usize) -> Result<()> {
        if let Some(mut moving) = self.frames()
            && moving.rest.next().is_some()
        {
            bail!("{}: it has more frames than the input's {count}", moving.path.display());
        }
        Ok(())
    }

    fn frames(&self) -> Option<MutexGuard<'_, Moving>> {
        let Self::Moving(moving) = self else { return None };
        Some(moving.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Moving {
    fn next(&mut self, number: usize) -> Result<Arc<Input>> {
        let (path, is_in_step) = (self.path.as_path(), self.taken == number);
        match (self.rest.next(), &self.last) {
            (Some(frame), _) if is_in_step => {
                let frame = frame.about(Item { path, number, is_frame: true })?;
                self.taken += 1;
                Ok(self.last.insert(frame.into()).clone())
            }
            (None, Some(only)) if self.taken == 1 => Ok(only.clone()),
            (None, _) if is_in_step => {
                bail!("{}: it has {number} frames, and the input has more", path.display())
            }
            _ => bail!("{}: the frames of a pipe can serve only one input", path.display()),
        }
    }
}

/// What a header says, or else what a second walk through a sound file finds.
pub(super) fn count_frames(path: &Path, film: &Film, request: Request) -> Option<usize> {
    let walk = || {
        Film::open(path, request).ok()?.try_fold(0, |count, frame| frame.ok().map(|_| count + 1))
    };
    film.known_count().or_else(|| (!film.is_live()).then(walk)?)
}
