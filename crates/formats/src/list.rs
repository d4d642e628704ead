//! Lists of files.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::error::{Error, Result, invalid};
use crate::source::Source;
use crate::window::{MAX_SPAN, Window};

/// Names, each ended by a NUL. One block takes a third of the memory that a path for each would.
#[derive(Debug, Default)]
pub struct List(Vec<u8>);

impl List {
    /// The names, in order.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.split_inclusive(|&byte| byte == 0).map(|name| as_path(&name[..name.len() - 1]))
    }

    fn push(&mut self, name: &[u8]) {
        self.0.extend(name.iter().chain(b"\0"));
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
    source.scan(|window| match window.fill(MAX_SPAN)?.contains(&0) {
        true => split_at_nuls(window),
        false => split_lines(window, Path::exists),
    })
}

fn split_lines(window: &mut Window, exists: impl Fn(&Path) -> bool) -> Result<List> {
    let mut list = List::default();
    while let Some(len) = window.next_line_len()? {
        let name = window.advance(len).trim_ascii_end();
        if name.contains(&0) {
            return Err(stray_nuls());
        } else if !name.starts_with(b"#") || exists(as_path(name)) {
            list.push(name);
        }
    }
    Ok(list)
}

/// A program wrote these names, so every byte of them counts.
fn split_at_nuls(window: &mut Window) -> Result<List> {
    let mut list = List::default();
    while !window.fill(1)?.is_empty() {
        let len = window.span(|rest| memchr::memchr(0, rest))?;
        let name = window.advance(len);
        if name.trim_ascii().is_empty() {
            return Err(stray_nuls());
        }
        list.push(name);
        window.advance(window.rest().len().min(1));
    }
    Ok(list)
}

fn stray_nuls() -> Error {
    invalid!(
        "its NUL bytes do not each end a name: it is binary, or UTF-16 with no byte order mark"
    )
}

fn as_path(name: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_names_a_file_is_no_comment() {
        let mut window = Window::new(&b"#a.png\n#b.png"[..]);
        let names = split_lines(&mut window, |name| name == Path::new("#b.png")).unwrap();
        assert_eq!(names.paths().collect::<Vec<_>>(), [Path::new("#b.png")]);
    }
}
