//! Rows without a header, whose columns the user names.

use std::str::FromStr;

use super::head::Count;
use super::layout::{Layout, Names};
use super::{Atoms, Wanted, extended};
use crate::error::{Error, Result};
use crate::points::columns::is_data;
use crate::points::named;
use crate::text::{Dialect, Line, Lines, Row, Title};

/// Names such as `id,type,x,y,z,radius`, with `-` for a column to skip.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns {
    names: Vec<String>,
    position: [usize; 3],
}

impl FromStr for Columns {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let names: Vec<_> = list.split(',').map(str::trim).collect();
        if names.contains(&"") {
            return Err("a name is empty: write - for a column to skip".into());
        }
        let named = Names::in_order(names.iter().copied());
        for (index, (name, _)) in named.0.iter().enumerate() {
            if named.0[..index].iter().any(|(earlier, _)| earlier.eq_ignore_ascii_case(name)) {
                return Err(format!("{name} is named twice"));
            }
        }
        let [x, y, z] = ["x", "y", "z"].map(|axis| {
            named.find(&[axis]).ok_or_else(|| format!("{axis} is missing, as in id,type,x,y,z"))
        });
        Ok(Self { names: names.into_iter().map(String::from).collect(), position: [x?, y?, z?] })
    }
}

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
