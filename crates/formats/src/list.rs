//! Lists of files.

use std::ffi::OsStr;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::error::Result;

/// Reads a name from each line that is not blank. The list may be empty, as a search may find
/// nothing.
pub fn read(path: &Path) -> Result<Vec<PathBuf>> {
    if path != Path::new("-") {
        return Ok(parse(&std::fs::read(path)?));
    }
    let mut text = Vec::new();
    std::io::stdin().read_to_end(&mut text)?;
    Ok(parse(&text))
}

/// Names are bytes, since a file's name need not be UTF-8.
fn parse(text: &[u8]) -> Vec<PathBuf> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let names = text.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii_end);
    names.filter(|name| !name.is_empty()).map(|name| OsStr::from_bytes(name).into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bom_blank_lines_and_trailing_blanks_are_no_part_of_a_name() {
        let names = parse("\u{feff}a b.png \r\n  \r\n#c.png".as_bytes());
        assert_eq!(names, [Path::new("a b.png"), Path::new("#c.png")]);
    }
}
