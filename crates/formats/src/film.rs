//! The frames of an input, one after another.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::array::Frames;
use crate::content::{Content, Opened, Reel};
use crate::error::{Result, invalid};
use crate::folder::Folder;
use crate::input::{Input, Place, is_folder};
use crate::model::{Axis, Request};
use crate::tiff::Stack;
use crate::zarr::Store;

/// Yields each frame in turn, and nothing after an error. A file that has no frames is one.
///
/// It reads no more than it must to find a frame's end, and leaves the rest to the [`Input`].
pub struct Film {
    /// `None` once it has ended.
    track: Option<Track>,
    request: Request,
    count: Option<usize>,
    is_live: bool,
    may_have_hidden_frames: bool,
}

enum Track {
    Reel(Reel),
    Array(Box<Frames>),
    Stack(Arc<Stack>, Range<usize>),
    Store(Arc<Store>, Range<usize>),
    Members(std::vec::IntoIter<PathBuf>),
    Lone(Option<Place>),
}

impl Film {
    /// The request's own frame does not count.
    pub fn open(path: &Path, request: Request) -> Result<Self> {
        // Axes are guessed as they are when one frame is picked.
        let picking = request.at_frame(Some(0));
        let track = match is_folder(path).then(|| Folder::open(path, picking)).transpose()? {
            Some(Folder::Whole(content)) => Track::of(content, request)?,
            Some(Folder::Slices(paths)) => Track::Lone(Some(Place::Slices(paths))),
            Some(Folder::Frames(paths)) => Track::Members(paths.into_iter()),
            None => match Opened::new(path, picking)? {
                Opened::Whole(content) => Track::of(content, request)?,
                Opened::Reel(reel) => Track::Reel(reel),
            },
        };
        let (count, is_live) = match &track {
            Track::Reel(reel) => (None, reel.is_pipe()),
            Track::Array(frames) => (Some(frames.count), false),
            Track::Stack(_, frames) | Track::Store(_, frames) => (Some(frames.len()), false),
            Track::Members(paths) => (Some(paths.len()), false),
            Track::Lone(_) => (Some(1), false),
        };
        let may_have_hidden_frames =
            request.selection.axes.is_none() && track.may_have_hidden_frames();
        let request = request.at_frame(None);
        Ok(Self { track: Some(track), request, count, is_live, may_have_hidden_frames })
    }

    /// How many frames it has, if a header says.
    pub fn known_count(&self) -> Option<usize> {
        self.count
    }

    /// The same, or else a guess from a file's size.
    pub fn likely_count(&self) -> Option<usize> {
        match &self.track {
            Some(Track::Reel(Reel::Y4m(video))) => video.likely_count(),
            Some(Track::Reel(_)) if !self.is_live => Some(1),
            _ => self.count,
        }
    }

    /// Whether the next frame may have to be waited for.
    pub fn is_live(&self) -> bool {
        self.is_live
    }

    /// Whether it is one volume only because nothing says that its slices are frames.
    pub fn may_have_hidden_frames(&self) -> bool {
        self.may_have_hidden_frames
    }

    /// Whether there is another frame. On a pipe, this waits for its first bytes.
    pub fn has_more(&mut self) -> Result<bool> {
        Ok(match &mut self.track {
            Some(Track::Reel(reel)) => reel.has_more()?,
            Some(Track::Array(frames)) => frames.has_more(),
            Some(Track::Stack(_, frames) | Track::Store(_, frames)) => !Range::is_empty(frames),
            Some(Track::Members(paths)) => paths.len() > 0,
            Some(Track::Lone(place)) => place.is_some(),
            None => false,
        })
    }
}

impl Iterator for Film {
    type Item = Result<Input>;

    fn next(&mut self) -> Option<Result<Input>> {
        let next = self.track.as_mut()?.next(self.request).transpose();
        self.track.take_if(|_| !matches!(next, Some(Ok(_))));
        next
    }
}

impl Track {
    fn of(content: Content, request: Request) -> Result<Self> {
        Ok(match content {
            Content::Array(array) if array.len(Axis::Frame) == 0 => {
                return Err(invalid!("it has no frames"));
            }
            Content::Array(array) if array.len(Axis::Frame) > 1 => {
                Self::Array(Box::new(array.into_frames()?))
            }
            // One file of a set may hold a single frame, which is then not picked.
            Content::Stack(stack)
                if stack.len(Axis::Frame) > 1
                    && stack.within_file(request.at_frame(None)).selection.frame.is_none() =>
            {
                let frames = 0..stack.len(Axis::Frame);
                Self::Stack(stack, frames)
            }
            Content::Store(store) if store.len(Axis::Frame) > 1 => {
                // What is wrong with every frame is said once.
                store.part(request)?;
                let frames = 0..store.len(Axis::Frame);
                Self::Store(store, frames)
            }
            content => Self::Lone(Some(Place::File(content))),
        })
    }

    fn may_have_hidden_frames(&self) -> bool {
        match self {
            Self::Lone(Some(Place::File(Content::Stack(stack)))) => stack.may_be_film(),
            Self::Lone(Some(Place::File(Content::Store(store)))) => store.may_be_film(),
            Self::Lone(Some(Place::File(Content::Array(array)))) => {
                array.full_scale.is_some() && array.len(Axis::Z) > 1
            }
            track => matches!(track, Self::Lone(Some(Place::Slices(_)))),
        }
    }

    fn next(&mut self, mut request: Request) -> Result<Option<Input>> {
        let place = match self {
            Self::Reel(reel) => reel.next()?.map(Place::File),
            Self::Array(frames) => frames.next()?.map(|array| Place::File(array.into())),
            Self::Stack(stack, frames) => {
                let Some(frame) = frames.next() else { return Ok(None) };
                stack.check_frame(frame, request)?;
                request = request.at_frame(Some(frame));
                Some(Place::File(Content::Stack(stack.clone())))
            }
            Self::Store(store, frames) => {
                let Some(frame) = frames.next() else { return Ok(None) };
                request = request.at_frame(Some(frame));
                Some(Place::File(Content::Store(store.clone())))
            }
            Self::Members(paths) => paths.next().map(Place::Member),
            Self::Lone(place) => place.take(),
        };
        Ok(place.map(|place| Input { place, request }))
    }
}
