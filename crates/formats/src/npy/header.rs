//! The header of an NPY file: a Python dictionary with three keys, after its length.

use crate::error::{Error, Result, invalid};
use crate::raster;
use crate::source::Stream;

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own default limit.
const MAX_LEN: u64 = 10_000;

/// The data starts at a multiple of this.
const ALIGNMENT: usize = 64;

pub(super) struct Header {
    /// Such as `<f4`.
    pub(super) descriptor: String,
    pub(super) fortran_order: bool,
    pub(super) shape: Vec<usize>,
}

/// The header, and the number of bytes before the data.
pub(super) fn read(file: &mut Stream) -> Result<(Header, u64)> {
    let lead = MAGIC.len() as u64 + 2;
    let len_width = match file.head(lead)?.strip_prefix(MAGIC) {
        Some([1, 0]) => 2,
        Some([2 | 3, 0]) => 4,
        Some([major, minor]) => return Err(invalid!("NPY {major}.{minor} is not supported")),
        Some(_) => return Err(Error::Cut),
        None => return Err(Error::undecodable("NPY", "it does not start as one")),
    };
    let len_field = file.head(len_width)?;
    let len = raster::unsigned(&len_field, false);
    if len > MAX_LEN {
        return Err(invalid!("its header of {len} bytes is too long for an array of numbers"));
    }
    let dictionary = file.head(len)?;
    if ((len_field.len() + dictionary.len()) as u64) < len_width + len {
        return Err(Error::Cut);
    }
    // The dictionary's own, and the shape's.
    if dictionary.iter().filter(|byte| b"{[(".contains(byte)).count() > 2 {
        return Err(invalid!("its dtype is a record or a time, not a boolean, integer or float"));
    }
    let header = str::from_utf8(&dictionary).ok().and_then(parse).ok_or_else(|| {
        Error::undecodable("NPY", "its header is no dictionary of descr, fortran_order and shape")
    })?;
    Ok((header, lead + len_width + len))
}

fn parse(dictionary: &str) -> Option<Header> {
    let mut rest = dictionary.trim().strip_prefix('{')?.strip_suffix('}')?.trim();
    let (mut descriptor, mut fortran_order, mut shape) = (None, None, None);
    while !rest.is_empty() {
        let (key, entry) = rest.split_once(':')?;
        let value_end = if entry.trim_start().starts_with('(') { entry.find(')')? } else { 0 };
        let (value, later) =
            entry.split_at(entry[value_end..].find(',').map_or(entry.len(), |at| value_end + at));
        match (unquoted(key)?, value.trim()) {
            ("descr", text) => descriptor = Some(unquoted(text)?.to_owned()),
            ("fortran_order", word @ ("True" | "False")) => fortran_order = Some(word == "True"),
            ("shape", tuple) => shape = Some(lengths(tuple)?),
            _ => return None,
        }
        rest = later.strip_prefix(',').unwrap_or(later).trim_start();
    }
    Some(Header { descriptor: descriptor?, fortran_order: fortran_order?, shape: shape? })
}

fn unquoted(text: &str) -> Option<&str> {
    let inside = |quote| text.trim().strip_prefix(quote)?.strip_suffix(quote);
    inside('\'').or_else(|| inside('"'))
}

/// Python 2 wrote an `L` after a long integer.
fn lengths(tuple: &str) -> Option<Vec<usize>> {
    let items = tuple.strip_prefix('(')?.strip_suffix(')')?.trim().split_terminator(',');
    items.map(|item| item.trim().trim_end_matches('L').parse().ok()).collect()
}

/// All that comes before an array of a few axes in C order.
pub(super) fn written(descriptor: &str, shape: &[usize]) -> Vec<u8> {
    let items: Vec<_> = shape.iter().map(usize::to_string).collect();
    let shape = items.join(", ") + if items.len() == 1 { "," } else { "" };
    let text = format!("{{'descr': '{descriptor}', 'fortran_order': False, 'shape': ({shape})}}");
    let lead = MAGIC.len() + 4;
    let len = (lead + text.len() + 1).next_multiple_of(ALIGNMENT) - lead;
    let padded = format!("{text:width$}\n", width = len - 1);
    [MAGIC, &[1, 0], &(len as u16).to_le_bytes(), padded.as_bytes()].concat()
}
