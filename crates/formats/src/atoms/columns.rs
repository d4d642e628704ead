//! Rows without a header, whose columns the user names.

use super::extended;
use super::layout::{Count, Layout};
use super::names::{Columns, Names};
use super::sites::{Atoms, Wanted};
use crate::error::{Error, Result};
use crate::points::named;
use crate::points::row::is_data;
use crate::text::{Dialect, Line, Lines, Row, Title};

impl Columns {
    /// Takes what is above the rows: any titles, after the count if there is one.
    pub(super) fn take_head(
        &self,
        lines: &mut Lines,
        count: Option<Count>,
        wanted: &Wanted,
    ) -> Result<Layout> {
        let names = Names::in_order(self.names.iter().map(String::as_str));
        let layout = Layout::new("--columns", self.names.len(), self.position, &names, wanted)?;
        lines.skip(count.map_or(0, |_| 1))?;
        lines.take_titles(|line, _| {
            let row = line.split();
            if layout.fits(&row) {
                Ok(Title::No)
            } else if count.is_some_and(|count| line.number == count.line + 1) {
                // In chemistry's form, this line may say anything.
                Ok(Title::Last)
            } else if is_data(&row) || layout.nearly_fits(&row) {
                Ok(Title::No)
            } else if extended::is_title(line) || named::width(row).is_some() {
                Err(named_already(line))
            } else {
                Ok(Title::Yes)
            }
        })?;
        Ok(layout)
    }
}

/// `comment` is the last of the file's opening ones, which may be meant as a row.
pub(super) fn parse_rows(
    lines: &mut Lines,
    layout: &Layout,
    comment: Option<Line>,
) -> Result<Atoms> {
    let mut sample = lines.sample(usize::MAX)?;
    sample.retain(|line| !line.is_comment());
    let dialect = Dialect::of(&sample, None);
    let starts_with_names = !sample.iter().any(|line| dialect.split(line).is_number(0));
    let check_comment = |row: &Row| match row.hashed_name() {
        Some(_) if starts_with_names && layout.fits(row) => Err(row
            .error("it may be a comment or a row: put a blank after the #, or the name in quotes")),
        _ => Ok(()),
    };
    comment.iter().try_for_each(|line| check_comment(&dialect.split(line)))?;
    layout.parse(lines, dialect, check_comment)
}

pub(super) fn named_already(line: &Line) -> Error {
    line.error("the file names its own columns: leave out --columns")
}
