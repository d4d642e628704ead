//! Units of length, as files spell them.

use crate::error::{Result, invalid};

/// Each unit's names, with the one that is written first, and its power of ten in metres.
const UNITS: [(&[&str], i32); 7] = [
    (&["m", "meter", "metre"], 0),
    (&["cm", "centimeter", "centimetre"], -2),
    (&["mm", "millimeter", "millimetre"], -3),
    (&["um", "\u{b5}m", "\u{3bc}m", "micron", "micrometer", "micrometre"], -6),
    (&["nm", "nanometer", "nanometre"], -9),
    (&["angstrom", "\u{c5}", "\u{212b}"], -10),
    (&["pm", "picometer", "picometre"], -12),
];

fn find(unit: &str) -> Option<(&'static [&'static str], i32)> {
    // Words may be plural and in any case, but `ms` and `Mm` are other units.
    let word = unit.strip_suffix('s').unwrap_or(unit);
    let is_name = |name: &&str| *name == unit || name.len() > 3 && name.eq_ignore_ascii_case(word);
    UNITS.into_iter().find(|(names, _)| names.iter().any(is_name))
}

/// A known unit's ASCII name, any other as it is, and `None` for what is no unit.
pub(crate) fn plain(unit: &str) -> Option<&str> {
    let is_unit = !unit.is_empty() && !unit.starts_with("pixel");
    is_unit.then(|| find(unit).map_or(unit, |(names, _)| names[0]))
}

/// A known unit's name as OME-Zarr spells it, and any other as it is.
pub(crate) fn in_words(unit: &str) -> &str {
    let word = find(unit).and_then(|(names, _)| names.iter().find(|name| name.ends_with("meter")));
    word.unwrap_or(&unit)
}

/// How many of `to` make one `from`, if both are known or they are the same.
pub(crate) fn factor(from: &str, to: &str) -> Option<f64> {
    if from == to { Some(1.0) } else { Some(10_f64.powi(find(from)?.1 - find(to)?.1)) }
}

/// The factor between the units of two axes of one file, of which either may have none.
pub(crate) fn conversion(from: Option<&str>, to: Option<&str>) -> Result<f64> {
    let Some((from, to)) = from.zip(to) else { return Ok(1.0) };
    factor(from, to).ok_or_else(|| invalid!("its spacing mixes the units {from:?} and {to:?}"))
}
