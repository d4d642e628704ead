//! Recognises a file of sites, and goes from one of its frames to the next.

use std::path::Path;

use super::head::Head;
use super::layout::Count;
use super::sites::{Atoms, Wanted};
use super::{dump, plain};
use crate::error::{Result, invalid};
use crate::points::preamble::Preamble;
use crate::stream::TextTape;
use crate::text::{self, Line, Lines};
use crate::window::at_line;
use crate::{npy, points, source};

pub(super) struct Reader {
    pub(super) tape: TextTape,
    wanted: Wanted,
    needs_dump: bool,
    place: Place,
}

enum Place {
    /// Before a file that is not rows of text, and has this extension.
    Stored(String),
    Start,
    After(Count),
    End,
}

impl Reader {
    pub(super) fn open(path: &Path, wanted: &Wanted) -> Result<Self> {
        let mut tape = TextTape::open(path)?;
        let head = tape.window.fill(npy::MAGIC.len())?;
        let by_content = || points::extension_by_content(head).map(String::from);
        let place = match source::extension(path).or_else(by_content) {
            Some(stored) if matches!(&*stored, "npy" | "ply") => Place::Stored(stored),
            // LAMMPS' own examples have names such as `dump.melt`.
            Some(other)
                if !is_sites_name(path) && wanted.columns.is_none() && !dump::is_item(head) =>
            {
                return Err(invalid!(
                    "points are read from .xyz, .csv, .ply and .npy files and LAMMPS dumps, not \
                     .{other}, unless --columns names their columns"
                ));
            }
            _ => Place::Start,
        };
        let needs_dump = is_dump_name(path) && wanted.columns.is_none();
        Ok(Self { tape, wanted: wanted.clone(), needs_dump, place })
    }

    pub(super) fn only_frame(mut self) -> Result<Atoms> {
        let first = self.next(Head::parse_rows).map_err(|error| self.tape.first_cause(error))?;
        if self.has_more() {
            let cause = "a second frame starts here: give --frames all, or the frames to take";
            return Err(at_line(self.tape.window.line_number(), cause));
        }
        Ok(first.expect("a file without a first frame is an error"))
    }

    /// Whether the last frame has ended at the start of another.
    pub(super) fn has_more(&self) -> bool {
        matches!(self.place, Place::After(_)) && !self.tape.window.rest().trim_ascii().is_empty()
    }

    /// What `take_rows` makes of the next frame. After an error there is none.
    pub(super) fn next<T: From<Atoms>>(
        &mut self,
        take_rows: impl FnOnce(Head, &mut Lines) -> Result<T>,
    ) -> Result<Option<T>> {
        let previous = match std::mem::replace(&mut self.place, Place::End) {
            Place::Stored(extension) => {
                let atoms =
                    plain::read_stored(&self.tape.whole_source()?, &extension, &self.wanted)?;
                return Ok(Some(atoms.into()));
            }
            Place::Start => None,
            Place::After(count) => Some(count),
            Place::End => return Ok(None),
        };
        text::parse(&mut self.tape.window, |lines| {
            let comments = Preamble::take_comments(lines)?;
            match (lines.peek(0)?, previous) {
                (None, Some(_)) => return Ok(None),
                (Some(line), Some(count)) => check_follows(&line, count)?,
                (line, None) if self.needs_dump => check_is_dump(line)?,
                (_, None) => {}
            }
            let head = Head::take(lines, comments, &self.wanted)?;
            let place = head.count.map_or(Place::End, Place::After);
            let frame = take_rows(head, lines)?;
            self.place = place;
            Ok(Some(frame))
        })
    }
}

fn check_follows(first: &Line, Count { rows, line, starts_next }: Count) -> Result<()> {
    let text = first.text.as_bytes();
    if dump::ITEM.as_bytes().starts_with(text) {
        Err(first.error("the file is cut short"))
    } else if starts_next(text) {
        Ok(())
    } else {
        Err(first.error(format!("more follows the {rows} rows that line {line} counts")))
    }
}

fn check_is_dump(first: Option<Line>) -> Result<()> {
    if first.is_some_and(|line| dump::is_item(line.text.as_bytes())) {
        return Ok(());
    }
    Err(invalid!("it is no LAMMPS text dump, which starts with {}", dump::ITEM))
}

/// Whether the path's extension is that of a LAMMPS dump.
pub fn is_dump_name(path: &Path) -> bool {
    matches!(source::extension(path).as_deref(), Some("dump" | "lammpstrj"))
}

/// Whether the path's extension is that of any file of sites, and so not a mesh's.
pub fn is_sites_name(path: &Path) -> bool {
    let is_known = |it: String| {
        points::TEXT_EXTENSIONS.contains(&&*it) || matches!(&*it, "extxyz" | "npy" | "ply")
    };
    is_dump_name(path) || source::extension(path).is_some_and(is_known)
}
