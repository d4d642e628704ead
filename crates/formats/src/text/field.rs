//! What one field holds: a number, a gap, or the start of a comment.

/// What programs and people write for a missing number.
const GAPS: [&str; 12] =
    ["NA", "N/A", "N.A.", "<NA>", "null", "None", "nil", "missing", "-", "--", "?", "\\N"];

pub(crate) fn is_number(field: &str) -> bool {
    field.parse::<f64>().is_ok() || with_decimal_comma(field).is_some()
}

pub(crate) fn is_gap(field: &str) -> bool {
    GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(field))
}

/// Whether a field is meant as a number but is none: `#N/A`, `****`, `1,200.5`, `1.0D+00`.
pub(crate) fn is_garbled(field: &str) -> bool {
    let is_of_a_word = |it: char| it.is_alphabetic() && !"deDE".contains(it);
    let has_digits = field.contains(char::is_numeric) && !field.starts_with(char::is_alphabetic);
    field.starts_with(['#', '*']) && !field.contains(char::is_lowercase)
        || has_digits && !field.contains(is_of_a_word)
}

pub(super) fn with_decimal_comma(field: &str) -> Option<f64> {
    let (whole, part) = field.split_once(',').filter(|(_, part)| !part.is_empty())?;
    format!("{whole}.{part}").parse().ok()
}

/// Whether text starts with a `#`, and that is not a spreadsheet's mark for a failed cell.
pub(super) fn opens_comment(text: &[u8]) -> bool {
    const FAILED_CELLS: [&str; 6] = ["N/A", "DIV/0!", "VALUE!", "REF!", "NUM!", "NAME?"];
    text.trim_ascii_start().strip_prefix(b"#").is_some_and(|rest| {
        // Other languages have their own words, such as `#WERT!`.
        let word = rest.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
        let is_shouted = word > 0 && matches!(rest[word..], [b'!', b',' | b';' | b'\t', ..]);
        !is_shouted && !FAILED_CELLS.iter().any(|mark| rest.starts_with(mark.as_bytes()))
    })
}
