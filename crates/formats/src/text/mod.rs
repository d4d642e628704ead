//! Rows of numbers as people save them: the one reader behind every text format.

mod block;
mod cells;
mod dialect;
mod field;
mod lines;
mod marks;
mod row;
mod separator;

use std::io::{self, Read, Write};
use std::path::Path;

pub(crate) use self::block::{Gathered, MAX_ROWS};
pub(crate) use self::dialect::{Dialect, Line};
pub(crate) use self::field::{is_gap, is_garbled, is_number};
pub(crate) use self::lines::{Excerpt, Lines, Title, parse};
pub(crate) use self::marks::may_mark_thousands;
pub(crate) use self::row::Row;
pub(crate) use self::separator::Separator;
use crate::blocks::write_in_blocks;
use crate::error::{Result, invalid};
use crate::source::Source;

/// The longest text that is read whole.
const MAX_WHOLE_MB: usize = 256;

/// Decompresses and decodes a file, and has `parse` read its lines.
pub(crate) fn read<T>(source: &Source, parse: impl FnOnce(&mut Lines) -> Result<T>) -> Result<T> {
    source.scan(|window| self::parse(window, parse))
}

/// The whole of a text file of up to 256 MB, decompressed and decoded.
pub fn read_text(path: &Path) -> Result<String> {
    Source::open(path)?.scan(|window| {
        let (mut bytes, limit) = (Vec::new(), MAX_WHOLE_MB * 1_000_000);
        if window.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
            return Err(invalid!("its text is over the limit of {MAX_WHOLE_MB} MB"));
        }
        let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        text.ok_or_else(|| invalid!("it is not text in UTF-8, or in UTF-16 with a byte order mark"))
    })
}

/// Writes a line for each point, with the shortest digits that read back as the same numbers.
pub(crate) fn write_points(
    out: &mut impl Write,
    points: &[[f64; 3]],
    separator: u8,
) -> io::Result<()> {
    write_prefixed_points(out, "", points, separator)
}

pub(crate) fn write_prefixed_points(
    out: &mut impl Write,
    prefix: &str,
    points: &[[f64; 3]],
    separator: u8,
) -> io::Result<()> {
    write_in_blocks(out, points, |_, block| {
        let (mut text, mut digits) = (Vec::new(), ryu::Buffer::new());
        for point in block {
            text.extend(prefix.as_bytes());
            for (&coordinate, end) in point.iter().zip([separator, separator, b'\n']) {
                text.extend(digits.format(coordinate).as_bytes());
                text.push(end);
            }
        }
        Ok(text)
    })
}
