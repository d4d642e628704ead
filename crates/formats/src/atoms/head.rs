//! What stands above a frame's rows, and says how to read them.

use super::columns::{self, named_already};
use super::layout::{Count, Description, Layout};
use super::sites::{Atoms, Wanted};
use super::{dump, extended, plain};
use crate::error::{Result, invalid};
use crate::points::preamble::Preamble;
use crate::text::{Dialect, Line, Lines};
use crate::window::at_line;

/// A file without a count is one frame.
pub(super) struct Head {
    pub(super) count: Option<Count>,
    form: Form,
}

enum Form {
    Described(Description),
    Columns { layout: Layout, comment: Option<Line> },
    Plain { above: Preamble, radii: Option<String> },
}

impl Head {
    /// Takes the lines between the opening comments and the rows, and ends `lines` with the frame.
    pub(super) fn take(lines: &mut Lines, mut above: Preamble, wanted: &Wanted) -> Result<Self> {
        let first = lines.peek(0)?;
        let refuse_columns =
            |line| wanted.columns.as_ref().map_or(Ok(()), |_| Err(named_already(line)));
        if let Some(item) = first.as_ref().filter(|line| dump::is_item(line.text.as_bytes())) {
            refuse_columns(item)?;
            let (count, description) = dump::take_head(lines, wanted)?;
            lines.end_before(count.starts_next);
            return Ok(Self { count: Some(count), form: Form::Described(description) });
        }

        let (count, mut title) = (first.as_ref().and_then(xyz_count), None);
        if let Some(count) = count {
            // The title is looked at first, since it may be a whole number too.
            title = lines.peek(1)?.filter(extended::is_title);
            lines.end_before(count.starts_next);
        }
        let form = if let Some(title) = &title {
            refuse_columns(title)?;
            lines.skip(2)?;
            Form::Described(extended::describe(title, lines.peek(0)?, wanted)?)
        } else if let Some(columns) = &wanted.columns {
            Form::Columns {
                layout: columns.take_head(lines, count, wanted)?,
                comment: above.comment,
            }
        } else {
            above.take_titles(lines)?;
            if let Some(stray) = above.words().find(|line| extended::is_title(line)) {
                return Err(stray.error("only the count of atoms may come before this line"));
            }
            Form::Plain { above, radii: wanted.radii.clone() }
        };
        Ok(Self { count, form })
    }

    pub(super) fn parse_rows(self, lines: &mut Lines) -> Result<Atoms> {
        let atoms = match self.form {
            Form::Plain { above, radii } => return plain::parse(lines, &above, radii.as_deref()),
            Form::Described(Description { layout, lattice, periodic }) => {
                Atoms { lattice, periodic, ..layout.parse(lines, Dialect::BLANKS, |_| Ok(()))? }
            }
            Form::Columns { layout, comment } => columns::parse_rows(lines, &layout, comment)?,
        };
        match (self.count, atoms.positions.len()) {
            (Some(Count { rows, line, .. }), found) if found != rows => {
                Err(at_line(line, format!("the count is {rows}, but {found} rows follow")))
            }
            (Some(Count { line, .. }), 0) => Err(at_line(line, "the frame has no atoms")),
            (None, 0) => Err(invalid!("it has no rows of x, y and z")),
            _ => Ok(atoms),
        }
    }
}

fn xyz_count(line: &Line) -> Option<Count> {
    let starts_next = |line: &[u8]| lone_digits(line).is_some();
    let rows = str::from_utf8(lone_digits(line.text.as_bytes())?).ok()?.parse().ok()?;
    Some(Count { rows, line: line.number, starts_next })
}

/// All that a line holds, but for the empty cells that a spreadsheet adds.
fn lone_digits(line: &[u8]) -> Option<&[u8]> {
    let line = line.trim_ascii_start();
    let (digits, rest) = line.split_at(line.iter().take_while(|it| it.is_ascii_digit()).count());
    let is_filler = |byte: &u8| matches!(byte, b' ' | b'\t' | b',' | b';');
    (!digits.is_empty() && rest.iter().all(is_filler)).then_some(digits)
}
