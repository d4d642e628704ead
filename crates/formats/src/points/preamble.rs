//! The count, titles and header that may stand above rows of points.

use super::named;
use super::row::{is_data, is_labelled};
use crate::error::{Result, invalid};
use crate::text::{Line, Lines, Row, Title};
use crate::window::at_line;

/// What comes before the first point.
#[derive(Default)]
pub(crate) struct Preamble {
    /// The line of the count, and the count.
    pub(super) count: Option<(usize, usize)>,
    header: Option<Line>,
    /// The last line of other text.
    pub(super) title: Option<Line>,
    /// The comment just above the rows.
    pub(crate) comment: Option<Line>,
    /// The last of the file's opening comments that names x, y and z.
    naming_comment: Option<Line>,
}

impl Preamble {
    /// Takes the file's opening comments.
    pub(crate) fn take_comments(lines: &mut Lines) -> Result<Self> {
        lines.keep_comments();
        let mut preamble = Self::default();
        while lines.peek(0)?.is_some_and(|line| line.is_comment()) {
            preamble.comment = lines.take()?;
            let names = preamble.comment.clone().filter(|line| names_in(line).is_some());
            preamble.naming_comment = names.or(preamble.naming_comment);
        }
        Ok(preamble)
    }

    /// Takes the rest of what is above the rows.
    pub(crate) fn take_titles(&mut self, lines: &mut Lines) -> Result<()> {
        let last = lines.take_titles(|line, lines| self.accept(line, lines))?;
        self.comment = last.or(self.comment.take()).filter(Line::is_comment);
        Ok(())
    }

    /// The last title and the header.
    pub(crate) fn words(&self) -> impl Iterator<Item = &Line> {
        self.title.iter().chain(&self.header)
    }

    pub(crate) fn header(&self, sample: &[Line]) -> Option<Line> {
        self.header.clone().or_else(|| self.commented_header(sample))
    }

    pub(crate) fn check_count(&self, points: usize) -> Result<()> {
        match self.count {
            _ if points == 0 => Err(invalid!("it has no rows of x, y and z")),
            Some((line, count)) if count != points => {
                Err(at_line(line, format!("the count is {count}, but {points} points follow")))
            }
            _ => Ok(()),
        }
    }

    /// Notes a line, unless it is the first row.
    fn accept(&mut self, line: &Line, lines: &mut Lines) -> Result<Title> {
        let row = line.split();
        let count = row.fields.first().and_then(|field| field.parse().ok());
        if let (Some(count), 1, None) = (count, row.fields.len(), self.count) {
            self.count = Some((line.number, count));
        } else if self.is_chemistry_comment(&row, lines)? {
            self.title = Some(line.clone());
        } else if is_data(&row) {
            // Even a broken row of numbers is not a title, which would drop it unseen.
            return Ok(Title::No);
        } else if named::width(row).is_some() {
            self.header = Some(line.clone());
            return Ok(Title::Last);
        } else {
            self.title = Some(line.clone());
        }
        Ok(Title::Yes)
    }

    /// In chemistry's form, the line between the count and the atoms may say anything.
    fn is_chemistry_comment(&self, row: &Row, lines: &mut Lines) -> Result<bool> {
        Ok(self.title.is_none()
            && self.count.is_some_and(|(line, _)| row.line == line + 1)
            && !is_labelled(row)
            && lines.peek(1)?.is_some_and(|next| is_labelled(&next.split())))
    }

    /// NumPy and gnuplot keep the columns' names in a comment.
    fn commented_header(&self, sample: &[Line]) -> Option<Line> {
        let width = sample.first()?.split().fields.len();
        let mut headers = self.comment.iter().chain(&self.naming_comment).filter_map(names_in);
        headers.find(|&(_, named)| named == width).map(|(header, _)| header)
    }
}

/// A comment as a header, and how many columns it names, if x, y and z are among them.
fn names_in(comment: &Line) -> Option<(Line, usize)> {
    let text = comment.text.trim_start().strip_prefix('#')?.trim().to_owned();
    let header = Line { text, ..*comment };
    named::width(header.split()).map(|width| (header, width))
}
