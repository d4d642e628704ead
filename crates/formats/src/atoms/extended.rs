//! The `key=value` pairs on the second line of an extended XYZ frame.

use super::layout::{Description, Layout, number};
use super::names::Names;
use super::sites::{Lattice, Wanted};
use crate::error::Result;
use crate::text::Line;

const DEFAULT_PROPERTIES: &str = "species:S:1:pos:R:3";

/// In other letter cases a key needs a list, so that `lattice=5.43` stays a plain title. So does
/// `Lattice=fcc`.
pub(super) fn is_title(line: &Line) -> bool {
    pairs(&line.text).any(|(key, value)| {
        let is_list = value.contains([' ', '\t', ',', ':']) && !value.ends_with(',');
        let is_it = |name: &&str| key == *name || is_list && key.eq_ignore_ascii_case(name);
        is_it(&"Properties") || is_it(&"Lattice") && !value.starts_with(char::is_alphabetic)
    })
}

/// With no `Properties`, rows of just three fields have no species.
pub(super) fn describe(
    title: &Line,
    first_row: Option<Line>,
    wanted: &Wanted,
) -> Result<Description> {
    let value = |name| pairs(&title.text).find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1);
    let lattice = value("Lattice").map(|vectors| lattice(title, vectors, value("Origin")));
    let lattice = lattice.transpose()?;
    let periodic = match value("pbc") {
        Some(flags) => Some(periodic(title, flags)?),
        None => lattice.map(|_| [true; 3]),
    };
    let properties = value("Properties");
    let is_bare = first_row.is_some_and(|row| row.text.split_whitespace().count() == 3);
    let default = if is_bare { "pos:R:3" } else { DEFAULT_PROPERTIES };
    let mut layout = layout(title, properties.unwrap_or(default), wanted)?;
    layout.may_be_wider = properties.is_none();
    Ok(Description { layout, lattice, periodic })
}

fn lattice(title: &Line, vectors: &str, origin: Option<&str>) -> Result<Lattice> {
    let numbers = |list| elements(list).map(number).collect::<Option<Vec<_>>>().unwrap_or_default();
    let vectors = match numbers(vectors)[..] {
        [a, b, c, d, e, f, g, h, i] => [[a, b, c], [d, e, f], [g, h, i]],
        [x, y, z] => [[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z]],
        _ => return Err(title.error("Lattice needs nine finite numbers, in quotes")),
    };
    let origin = origin.map_or(Ok([0.0; 3]), |list| numbers(list).try_into());
    let origin = origin.map_err(|_| title.error("Origin needs three finite numbers, in quotes"))?;
    Ok(Lattice { origin, vectors })
}

fn periodic(title: &Line, list: &str) -> Result<[bool; 3]> {
    let flag = |word: &str| match &*word.to_lowercase() {
        "t" | "true" | "1" => Some(true),
        "f" | "false" | "0" => Some(false),
        _ => None,
    };
    let flags = elements(list).map(flag).collect::<Option<Vec<_>>>().unwrap_or_default();
    flags.try_into().map_err(|_| title.error("pbc needs three of T and F, in quotes"))
}

fn layout(title: &Line, properties: &str, wanted: &Wanted) -> Result<Layout> {
    let unfit = || title.error(format!("Properties must be like {DEFAULT_PROPERTIES}"));
    let (mut names, mut position, mut width) = (Names(Vec::new()), None, 0_usize);
    for property in properties.split(':').collect::<Vec<_>>().chunks(3) {
        let &[name, _, len] = property else { return Err(unfit()) };
        let (start, len) = (width, len.parse().map_err(|_| unfit())?);
        width = start.checked_add(len).ok_or_else(unfit)?;
        match len {
            1 => names.0.push((name, start)),
            3 if name.eq_ignore_ascii_case("pos") => position = Some([start, start + 1, start + 2]),
            _ => {}
        }
    }
    let position = position.ok_or_else(|| title.error("Properties has no pos:R:3"))?;
    Layout::new("Properties", width, position, &names, wanted)
}

fn elements(list: &str) -> impl Iterator<Item = &str> {
    list.split([' ', '\t', ',', '[', ']']).filter(|element| !element.is_empty())
}

/// Each key that has a value. Other words are passed.
fn pairs(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        while !text.is_empty() {
            let key = take_word(&mut text, &[' ', '\t', '=']);
            if let Some(rest) = text.trim_start().strip_prefix('=') {
                text = rest;
                return Some((key, take_word(&mut text, &[' ', '\t'])));
            }
        }
        None
    })
}

/// What is in the quotes or brackets that open `text`, or else before one of `ends`.
fn take_word<'a>(text: &mut &'a str, ends: &[char]) -> &'a str {
    let start = text.trim_start();
    let word;
    (word, *text) = match closing(start.as_bytes()) {
        Some(at) => (&start[1..at], start.get(at + 1..).unwrap_or_default()),
        None => start.split_at(start.find(ends).unwrap_or(start.len())),
    };
    word
}

/// Where the quote or bracket that opens `text` is closed. A bracket is by the end at the latest.
fn closing(text: &[u8]) -> Option<usize> {
    let &open = text.first()?;
    let close = match open {
        b'"' | b'\'' => open,
        b'{' => b'}',
        b'[' => b']',
        _ => return None,
    };
    let (mut depth, mut bytes) = (1, text.iter().enumerate().skip(1));
    while let Some((at, &byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            _ if byte == close && depth == 1 => return Some(at),
            _ => depth += i32::from(byte == open) - i32::from(byte == close),
        }
    }
    (open != close).then_some(text.len())
}
