//! Lists of files.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::error::{Error, Result, invalid};
use crate::source::Source;

/// Names, each ended by a NUL. One block takes a third of the memory that a path for each would.
#[derive(Debug, Default)]
pub struct List(Vec<u8>);

impl List {
    /// The names, in order.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.split_inclusive(|&byte| byte == 0).map(|name| as_path(&name[..name.len() - 1]))
    }

    fn of<'a>(names: impl Iterator<Item = &'a [u8]>) -> Self {
        Self(names.flat_map(|name| name.iter().chain(b"\0")).copied().collect())
    }
}

/// Reads the names in a list: one a line, or each ended by a NUL. The list may be empty, as a
/// search may find nothing.
pub fn read(path: &Path) -> Result<List> {
    let source = match Source::open(path) {
        Err(Error::Empty) => return Ok(List::default()),
        source => source?,
    };
    // Names stay bytes, since a file's name need not be UTF-8.
    let text = source.content()?;
    if text.contains(&0) { split_at_nuls(&text) } else { Ok(split_lines(&text, Path::exists)) }
}

fn split_lines(text: &[u8], exists: impl Fn(&Path) -> bool) -> List {
    let is_comment = |line: &[u8]| line.starts_with(b"#") && !exists(as_path(line));
    let lines = text.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii_end);
    List::of(lines.filter(|line| !line.is_empty() && !is_comment(line)))
}

/// A program wrote these names, so every byte of them counts.
fn split_at_nuls(text: &[u8]) -> Result<List> {
    let names = text.strip_suffix(b"\0").unwrap_or(text).split(|&byte| byte == 0);
    if names.clone().any(|name| name.trim_ascii().is_empty()) {
        return Err(invalid!(
            "its NUL bytes do not each end a name: it is binary, or UTF-16 with no byte order mark"
        ));
    }
    Ok(List::of(names))
}

fn as_path(name: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_names_a_file_is_no_comment() {
        let names = split_lines(b"#a.png\n#b.png", |name| name == Path::new("#b.png"));
        assert_eq!(names.paths().collect::<Vec<_>>(), [Path::new("#b.png")]);
    }
}
