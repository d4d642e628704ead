//! How a command opens its inputs and the files that lie beside them, whole or frame by frame.

mod beside;
mod overlay;
mod reel;
mod take;
mod track;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use gpuvision_batch::Item;
use gpuvision_formats::atoms::{self, Wanted};
use gpuvision_formats::{Input, Purpose, Request};

use self::beside::Beside;
pub(crate) use self::overlay::Overlay;
pub(crate) use self::take::Take;
use self::track::Part;
use crate::failure::About;
use crate::frames::{FrameArgs, Frames};
use crate::parts::{self, PartArgs};

pub(crate) struct Reading {
    pub(crate) frames: Option<Frames>,
    request: Request,
    beside: Vec<Beside>,
    /// What to read of each frame, if they are of atoms and not of pixels.
    atoms: Option<Wanted>,
}

/// An item that is to be read.
pub(crate) struct Source<'a> {
    pub(crate) item: Item<'a>,
    /// A frame is found beforehand.
    found: Option<Found>,
}

enum Found {
    /// With its fellows in the files beside it.
    Pixels(Input, Vec<Part>),
    Atoms(atoms::Frame),
}

/// An item, with what was read of the files beside it in their order.
pub(crate) struct Opened {
    pub(crate) input: Input,
    pub(crate) overlays: Vec<Arc<Overlay>>,
}

impl<'a> Source<'a> {
    pub(crate) fn whole(item: Item<'a>) -> Self {
        Self { item, found: None }
    }

    /// How many samples it has, if that is known before it is read.
    pub(crate) fn samples(&self) -> Option<u64> {
        match self.found.as_ref()? {
            Found::Pixels(input, _) => input.samples(),
            Found::Atoms(_) => None,
        }
    }

    /// The frame of a trajectory, if it is one.
    pub(crate) fn into_atoms(self) -> Option<atoms::Frame> {
        match self.found? {
            Found::Atoms(frame) => Some(frame),
            Found::Pixels(..) => None,
        }
    }
}

impl Reading {
    pub(crate) fn new(args: &FrameArgs, channel: Option<usize>, purpose: Purpose) -> Self {
        let request = Request { selection: args.selection(channel), purpose };
        Self { frames: args.frames, request, beside: Vec::new(), atoms: None }
    }

    /// For a trajectory.
    pub(crate) fn of_atoms(frames: Frames, wanted: Wanted) -> Self {
        let request = Request { selection: Default::default(), purpose: Purpose::Picture };
        Self { frames: Some(frames), request, beside: Vec::new(), atoms: Some(wanted) }
    }

    /// Reads only this level and this box of each item, and of the files beside it.
    pub(crate) fn of_part(mut self, PartArgs { level, roi }: PartArgs) -> Self {
        (self.request.selection.level, self.request.selection.roi) = (level, roi);
        self
    }

    /// Refuses a video whose colours would be lost.
    pub(crate) fn in_colour(mut self) -> Self {
        self.request.selection.needs_colour = true;
        self
    }

    /// Also reads these files with each item.
    pub(crate) fn with_beside<'p>(
        mut self,
        paths: impl IntoIterator<Item = &'p PathBuf>,
        purpose: Purpose,
    ) -> Result<Self> {
        let mut request = Request { purpose, ..self.request };
        (request.selection.channel, request.selection.is_level_optional) = (None, true);
        let beside =
            paths.into_iter().map(|path| Beside::new(path, request, self.frames.is_some()));
        self.beside = beside.collect::<Result<_>>().map_err(parts::advised)?;
        // Labels that were found at one level are measured in that level of their images.
        self.request.selection.is_level_optional =
            purpose == Purpose::Channels && !self.beside.is_empty();
        Ok(self)
    }

    /// The first item of an input.
    pub(crate) fn first_item<'a>(&self, path: &'a Path) -> Item<'a> {
        let number = self.frames.map(|frames| frames.first).or(self.request.selection.frame);
        Item { path, number: number.unwrap_or(0), is_frame: self.frames.is_some() }
    }

    /// The other files that are opened for an item.
    pub(crate) fn companions(&self, item: Item) -> Vec<PathBuf> {
        let given: Vec<_> = self.beside.iter().map(|beside| beside.path(item)).collect();
        let paths = given.iter().map(PathBuf::as_path).chain([item.path]);
        paths.flat_map(gpuvision_formats::companions).chain(given.iter().cloned()).collect()
    }

    pub(crate) fn open(&self, Source { item, found }: Source) -> Result<Opened> {
        let (input, parts) = match found {
            Some(Found::Pixels(input, parts)) => (input, parts),
            _ => (Input::open(item.path, self.request).about(item)?, Vec::new()),
        };
        let parts = parts.into_iter().chain(std::iter::repeat_with(|| Part::Whole));
        let overlays = self.beside.iter().zip(parts).map(|(beside, part)| beside.read(item, part));
        Ok(Opened { input, overlays: overlays.collect::<Result<_>>()? })
    }
}
