//! The cells of delimited text, as the `csv` crate's parser finds them.

use std::cell::RefCell;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::field::is_number;

const DELIMITERS: [u8; 3] = *b";\t,";

thread_local! {
    /// A parser takes far longer to build than a row does to read.
    static PARSERS: RefCell<[Reader; 3]> =
        DELIMITERS.map(|delimiter| ReaderBuilder::new().delimiter(delimiter).build()).into();
}

/// Gives `visit` the start and end of each cell of the first record, with its quotes.
fn read_record(text: &[u8], delimiter: u8, mut visit: impl FnMut(usize, usize)) {
    let kind = DELIMITERS.iter().position(|&known| known == delimiter).expect("a delimiter");
    PARSERS.with_borrow_mut(|parsers| {
        let (parser, mut unquoted, mut end) = (&mut parsers[kind], [0; 64], 0);
        parser.reset();
        loop {
            // A quote after `, ` opens a cell too.
            end += text[end..]
                .iter()
                .take_while(|&&byte| matches!(byte, b' ' | b'\t') && byte != delimiter)
                .count();
            let start = end;
            let record_end = loop {
                let (outcome, len, _) = parser.read_field(&text[end..], &mut unquoted);
                end += len;
                match outcome {
                    ReadFieldResult::Field { record_end } if len > 0 => break record_end,
                    ReadFieldResult::Field { .. } | ReadFieldResult::End => {
                        return visit(start, end);
                    }
                    ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                }
            };
            visit(start, end - 1);
            if record_end {
                return;
            }
        }
    });
}

/// Adds the cells of a line to `cells`, without the blanks and quotes around them.
pub(super) fn split<'a>(line: &'a str, delimiter: u8, cells: &mut Vec<&'a str>) {
    let mut push = |start, end| cells.push(bare(&line[start..end]));
    if has_quotes(line) {
        return read_record(line.as_bytes(), delimiter, push);
    }
    // Without quotes the parser would stop at each delimiter, but take far longer to get there.
    let mut start = 0;
    for end in memchr::memchr_iter(delimiter, line.as_bytes()).chain([line.len()]) {
        push(start, end);
        start = end + 1;
    }
}

pub(super) fn bare(cell: &str) -> &str {
    match cell.as_bytes() {
        [b'#'..=b'~', .., b'#'..=b'~'] => cell,
        _ => cell.trim().trim_matches('"').trim(),
    }
}

pub(super) fn has_quotes(text: &str) -> bool {
    memchr::memchr(b'"', text.as_bytes()).is_some()
}

pub(super) fn has_odd_quotes(text: &[u8]) -> bool {
    text.iter().fold(false, |odd, &byte| odd ^ (byte == b'"'))
}

/// The length of the record that starts `text`: that of its first line, unless a quoted cell goes on
/// below. An error gives its cause.
pub(super) fn record_len(text: &[u8], line_len: usize) -> Result<usize, &'static str> {
    let closed_len = |delimiter| {
        let mut len = 0;
        read_record(text, delimiter, |_, end| len = end);
        (!has_odd_quotes(&text[..len])).then_some(len)
    };
    let len = DELIMITERS.into_iter().filter_map(closed_len).fold(line_len, usize::max);
    let is_row = |line: &&str| {
        line.split([',', ';', '\t', ' ', '"']).filter(|it| is_number(it)).nth(2).is_some()
    };
    match String::from_utf8_lossy(&text[..len]).split(['\n', '\r']).filter(is_row).count() {
        0 | 1 => Ok(len),
        _ => Err("a quote that opens here takes in the rows below"),
    }
}
