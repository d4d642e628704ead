//! The frames of a file of sites, one after another.

use std::path::Path;

use super::head::Head;
use super::reader::Reader;
use super::sites::{Atoms, Wanted};
use crate::error::Result;
use crate::text::{Excerpt, Lines};

/// Yields each frame in turn, and nothing after an error. A list of points is one frame.
///
/// It only finds where a frame ends, and leaves its rows to the [`Frame`].
pub struct Trajectory {
    reader: Reader,
    /// A file's first frame is taken early, since its length tells how many there may be.
    first: Option<Result<Frame>>,
    likely_count: Option<usize>,
}

/// One frame of a [`Trajectory`], for any thread to read.
pub struct Frame(Box<Content>);

enum Content {
    Cut(Head, Excerpt),
    Read(Atoms),
}

impl Trajectory {
    /// Opens a file or a pipe of any kind that [`read`](super::read) takes.
    pub fn open(path: &Path, wanted: &Wanted) -> Result<Self> {
        let mut frames =
            Self { reader: Reader::open(path, wanted)?, first: None, likely_count: None };
        if let Some(len) = frames.reader.tape.likely_len() {
            frames.first = frames.next();
            let first_len = frames.reader.tape.window.offset().max(1);
            let count = (len as f64 / first_len as f64).round() as usize;
            frames.likely_count = Some(if frames.reader.has_more() { count.max(2) } else { 1 });
        }
        Ok(frames)
    }

    /// Whether the next frame may have to be waited for.
    pub fn is_live(&self) -> bool {
        self.reader.tape.is_pipe()
    }

    /// A guess from a file's size. It is 1 only if there is no second frame.
    pub fn likely_count(&self) -> Option<usize> {
        self.likely_count
    }
}

impl Iterator for Trajectory {
    type Item = Result<Frame>;

    fn next(&mut self) -> Option<Result<Frame>> {
        let is_live = self.is_live();
        self.first.take().or_else(|| {
            let next = self.reader.next(|head, lines| Frame::cut(head, lines, is_live));
            // A pipe might never reach gzip's checksum.
            let explain = |error| if is_live { error } else { self.reader.tape.first_cause(error) };
            next.map_err(explain).transpose()
        })
    }
}

impl Frame {
    /// Parses its rows, on all threads.
    pub fn read(self) -> Result<Atoms> {
        match *self.0 {
            Content::Cut(head, rows) => rows.parse(|lines| head.parse_rows(lines)),
            Content::Read(atoms) => Ok(atoms),
        }
    }

    fn cut(head: Head, lines: &mut Lines, is_live: bool) -> Result<Self> {
        let Some(count) = head.count else { return head.parse_rows(lines).map(Self::from) };
        if is_live {
            lines.end_after(count.rows);
        }
        let excerpt = lines.set_aside()?;
        let is_whole = excerpt.rows == count.rows;
        let frame = Self(Content::Cut(head, excerpt).into());
        // Reading says what is wrong, and ends the trajectory.
        if is_whole { Ok(frame) } else { frame.read().map(Self::from) }
    }
}

impl From<Atoms> for Frame {
    fn from(atoms: Atoms) -> Self {
        Self(Content::Read(atoms).into())
    }
}
