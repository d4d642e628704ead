//! Recognises a file by its first bytes, and reads its header.

use std::path::Path;
use std::sync::Arc;

use crate::array::Array;
use crate::error::{Error, Result, invalid};
use crate::image::Encoded;
use crate::model::{Geometry, Image, Part, Purpose, Request, Unmixed};
use crate::source::Source;
use crate::stream::{self, Pictures, Tape, Y4m, sequel};
use crate::tiff::{Stack, Tiff};
use crate::zarr::Store;
use crate::{nifti, npy, nrrd, tiff};

/// A file that has been opened.
pub(crate) enum Opened {
    Whole(Content),
    Reel(Reel),
}

/// Samples that have not been read yet. Any thread may read any of their frames.
pub(crate) enum Content {
    Picture(Encoded),
    Array(Box<Array>),
    Stack(Arc<Stack>),
    Store(Arc<Store>),
}

/// Frames that can only be taken in order.
pub(crate) enum Reel {
    Y4m(Y4m),
    Pictures(Pictures),
}

/// Reads the one picture in a file.
pub fn read_picture(path: &Path) -> Result<Image> {
    let request = Purpose::Picture.of_whole();
    let (content, request) = Opened::new(path, request)?.select(request)?;
    content.picture(request).map(|(image, _)| image)
}

impl Opened {
    pub(crate) fn new(path: &Path, request: Request) -> Result<Self> {
        request.level(1)?;
        if nifti::is_data_file(path) {
            return with_own_axes(nifti::open_by_data_file(path)?, request).map(Self::Whole);
        }
        let (mut tape, mut head) = (Tape::open(path)?, Vec::new());
        tape.append(&mut head, 2)?;
        Ok(if head.is_empty() {
            return Err(Error::Empty);
        } else if Pictures::may_start_with(&head) {
            Self::Reel(Reel::Pictures(Pictures::new(tape, head)))
        } else if Y4m::may_start_with(&head) {
            let video = Y4m::open(tape, head)?;
            if request.selection.needs_colour && video.has_colour() {
                return Err(invalid!(
                    "only the brightness of Y4M is read; for colour, give ffmpeg -f image2pipe -c:v ppm, or for grey -pix_fmt gray"
                ));
            }
            Self::Reel(Reel::Y4m(video))
        } else {
            Self::Whole(recognise(path, stream::whole_source(tape, head)?, request)?)
        })
    }

    /// The content that holds the requested frame, and what is then left of the request.
    pub(crate) fn select(self, request: Request) -> Result<(Content, Request)> {
        let mut reel = match self {
            Self::Whole(content @ Content::Picture(_)) => {
                return request.frame(1).map(|_| (content, request));
            }
            Self::Whole(content) => return Ok((content, request)),
            Self::Reel(reel) => reel,
        };
        let first = match &mut reel {
            Reel::Pictures(pictures) => pictures.first_or_part()?.map(Content::Picture),
            reel => reel.next()?,
        };
        let (mut content, mut count) = (first.ok_or_else(|| invalid!("it has no frames"))?, 1);
        while request.selection.frame.is_none_or(|wanted| count <= wanted) && reel.has_more()? {
            request.selection.frame.ok_or_else(|| request.too_many_frames(None))?;
            (content, count) = (reel.next()?.ok_or(Error::Cut)?, count + 1);
        }
        request.frame(count).map(|_| (content, request.at_frame(None)))
    }
}

fn recognise(path: &Path, source: Source, request: Request) -> Result<Content> {
    let head = source.stream()?.head(256)?;
    if nifti::has_magic(&head) {
        with_own_axes(nifti::open(path, &source)?, request)
    } else if head.starts_with(npy::MAGIC) {
        npy::Npy::open(&source)?.into_array(request).map(Content::from)
    } else if source.is_gzipped()? {
        Err(invalid!("it is gzip, but what is inside is not NIfTI or NPY"))
    } else if head.starts_with(nrrd::MAGIC) {
        with_own_axes(nrrd::open(path, &source)?, request)
    } else if tiff::has_magic(&head) {
        tiff::open(&source, request).map(Content::from)
    } else {
        stream::refuse_video(&head)?;
        if let Some(end) = sequel::stated_len(&head) {
            sequel::refuse(&sequel::behind(&source, end)?)?;
        }
        Encoded::new(source)?.map(Content::Picture).ok_or_else(|| {
            invalid!("not a PNG, JPEG, TIFF, BMP, WebP or PNM picture, nor NIfTI, NRRD, NPY or Y4M")
        })
    }
}

/// An array whose header says what its axes are, and gives them a place in space.
fn with_own_axes(array: Array, request: Request) -> Result<Content> {
    request.check_own_axes(&array.axes).map(|()| array.into())
}

impl From<Array> for Content {
    fn from(array: Array) -> Self {
        Self::Array(Box::new(array))
    }
}

impl From<Tiff> for Content {
    fn from(tiff: Tiff) -> Self {
        match tiff {
            Tiff::Stack(stack) => Self::Stack(stack),
            Tiff::Array(array) => Self::Array(array),
        }
    }
}

impl Content {
    /// The requested part of a picture, and which that is.
    pub(crate) fn picture(&self, request: Request) -> Result<(Image, Part)> {
        let mut image = match self {
            Self::Picture(encoded) => encoded.decode(),
            Self::Array(array) => array.picture(request),
            Self::Stack(stack) => stack.picture(request),
            Self::Store(store) => return store.picture(request),
        }?;
        let (height, width, _) = image.samples.dim();
        let part = Part::new((1, height, width), request.selection.roi)?;
        if !part.is_whole() {
            image.samples = part.of_slice(&image.samples)?;
        }
        Ok((image, part))
    }

    pub(crate) fn unmixed(&self, request: Request) -> Result<Unmixed> {
        match self {
            Self::Picture(encoded) => request.slice_of(encoded.decode()?, Geometry::flat()),
            Self::Array(array) => array.unmixed(request),
            Self::Stack(stack) => stack.unmixed(request),
            Self::Store(store) => store.unmixed(request),
        }
    }
}

impl Reel {
    pub(crate) fn next(&mut self) -> Result<Option<Content>> {
        Ok(match self {
            Self::Y4m(video) => video.next()?.map(Content::from),
            Self::Pictures(pictures) => pictures.next()?.map(Content::Picture),
        })
    }

    pub(crate) fn has_more(&mut self) -> Result<bool> {
        match self {
            Self::Y4m(video) => video.has_more(),
            Self::Pictures(pictures) => pictures.has_more(),
        }
    }

    pub(crate) fn is_pipe(&self) -> bool {
        match self {
            Self::Y4m(video) => video.tape().is_pipe(),
            Self::Pictures(pictures) => pictures.tape().is_pipe(),
        }
    }
}
