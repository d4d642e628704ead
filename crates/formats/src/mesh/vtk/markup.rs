//! The XML of a `.vtu` file, which its parser needs whole.

use crate::error::{Error, Result, invalid};
use crate::window::Window;

/// The most XML outside the arrays, which is enough for thousands of pieces.
const MAX_STRUCTURE_MB: usize = 8;
/// A run of blanks is cut to about this length.
const MAX_BLANKS: usize = 256;

/// Reads the XML, and leaves the window at the appended data, which may be raw bytes.
pub(super) fn read(window: &mut Window) -> Result<Vec<u8>> {
    let (mut markup, mut structure, mut is_in_array) = (Vec::new(), 0, false);
    window.skip_blanks()?;
    while let rest @ [_, ..] = window.fill(MAX_BLANKS)? {
        let before = markup.len();
        if rest.starts_with(b"<AppendedData") {
            let len = window.span(|rest| Some(memchr::memchr(b'>', rest)? + 1))?;
            markup.extend(window.advance(len));
            if !markup.ends_with(b"/>") {
                return start_appended(window, markup);
            }
        } else {
            if rest.starts_with(b"<DataArray") || rest.starts_with(b"<Array") {
                is_in_array = true;
            } else if rest.starts_with(b"</DataArray") || rest.starts_with(b"</Array") {
                is_in_array = false;
            }
            let len = memchr::memchr(b'<', &rest[1..]).map_or(rest.len(), |next| next + 1);
            append(&mut markup, window.advance(len));
        }
        // Within an array, only tags count, each as the least that it could be.
        structure += if is_in_array { "<a/>".len() } else { markup.len() - before };
        if structure > MAX_STRUCTURE_MB * 1_000_000 {
            return Err(invalid!("it has over {MAX_STRUCTURE_MB} MB of text outside its arrays"));
        }
    }
    Ok(markup)
}

fn append(markup: &mut Vec<u8>, text: &[u8]) {
    let is_blank = |bytes: &[u8]| bytes.iter().all(u8::is_ascii_whitespace);
    for part in text.chunks(MAX_BLANKS) {
        if !is_blank(part) || !markup.last_chunk::<MAX_BLANKS>().is_some_and(|it| is_blank(it)) {
            markup.extend(part);
        }
    }
}

/// The data starts after an underscore.
fn start_appended(window: &mut Window, mut markup: Vec<u8>) -> Result<Vec<u8>> {
    if !markup.ends_with(b">") {
        return Err(Error::Cut);
    } else if window.skip_to("_")? {
        window.advance(1);
    }
    markup.extend(b"</AppendedData></VTKFile>");
    Ok(markup)
}
