//! All the frames of one input, whatever they hold.

use std::path::Path;

use anyhow::{Result, ensure};
use gpuvision_formats::Film;
use gpuvision_formats::atoms::Trajectory;

use super::track::{Track, count_frames};
use super::{Found, Reading};
use crate::failure::About;

pub(crate) enum Reel {
    /// With the files beside it.
    Film(Box<Film>, Vec<Track>),
    Trajectory(Box<Trajectory>),
}

impl Reel {
    pub(super) fn open(reading: &Reading, path: &Path) -> Result<Self> {
        if let Some(wanted) = &reading.atoms {
            return Ok(Self::Trajectory(Trajectory::open(path, wanted).about(path)?.into()));
        }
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
        Ok(Self::Film(film.into(), tracks))
    }

    pub(crate) fn may_have_hidden_frames(&self) -> bool {
        matches!(self, Self::Film(film, _) if film.may_have_hidden_frames())
    }

    pub(crate) fn likely_count(&self) -> Option<usize> {
        match self {
            Self::Film(film, _) => film.likely_count(),
            Self::Trajectory(frames) => frames.likely_count(),
        }
    }

    pub(crate) fn is_live(&self) -> bool {
        match self {
            Self::Film(film, _) => film.is_live(),
            Self::Trajectory(frames) => frames.is_live(),
        }
    }

    /// The next frame, which has this number.
    pub(super) fn next(&mut self, number: usize) -> Result<Option<Found>> {
        match self {
            Self::Film(film, tracks) => {
                let Some(input) = film.next().transpose()? else { return Ok(None) };
                let parts: Result<_> = tracks.iter().map(|track| track.next(number)).collect();
                Ok(Some(Found::Pixels(input, parts?)))
            }
            Self::Trajectory(frames) => Ok(frames.next().transpose()?.map(Found::Atoms)),
        }
    }

    /// Refuses a file beside it that has more than this many frames.
    pub(super) fn finish(&self, count: usize) -> Result<()> {
        let Self::Film(_, tracks) = self else { return Ok(()) };
        tracks.iter().try_for_each(|track| track.finish(count))
    }
}
