//! Wavefront OBJ: the vertices and faces of all its objects.
//!
//! `tobj` refuses continued lines and names that are not UTF-8, and its errors give no line.

use super::faces::{Faces, is_padding};
use crate::error::{Error, Result};
use crate::scanner::{Place, parse_number};
use crate::window::Window;

pub(super) fn read(window: &mut Window) -> Result<Faces> {
    let (mut faces, mut statement) = (Faces::default(), Vec::new());
    // A face may come before its vertices, so the highest index is checked at the end.
    let mut highest: Option<(u32, Place)> = None;
    while let Some(place) = read_statement(window, &mut statement)? {
        let mut words = statement.split(is_padding).filter(|word| !word.is_empty());
        match words.next().unwrap_or_default() {
            b"v" | b"V" => {
                let mut next = || parse_coordinate(words.next(), place);
                faces.vertices.push([next()?, next()?, next()?]);
            }
            b"f" | b"F" | b"fo" => {
                let corners = words.map(|word| parse_corner(word, faces.vertices.len(), place));
                let polygon = corners.collect::<Result<Vec<_>>>()?;
                if let Some(&index) = polygon.iter().max()
                    && highest.is_none_or(|(highest, _)| index > highest)
                {
                    highest = Some((index, place));
                }
                faces.polygons.push(polygon);
            }
            b"surf" => return Err(place.error("a free-form surface is not read: export a mesh")),
            b"curv2" => {}
            keyword if keyword.iter().all(|&it| it.is_ascii_alphabetic() || it == b'_') => {}
            // It may be a damaged vertex, without which all later indices would be off.
            word => return Err(unexpected(word, "a keyword of OBJ, such as v or f", place)),
        }
    }
    match (highest, faces.vertices.len()) {
        (Some((index, place)), count) if index as usize >= count => {
            Err(place.error(format!("there is no vertex {}: the file has {count}", index + 1)))
        }
        _ => Ok(faces),
    }
}

/// Takes a line and those that a backslash joins to it, without their comments.
fn read_statement(window: &mut Window, statement: &mut Vec<u8>) -> Result<Option<Place>> {
    statement.clear();
    let mut start = None;
    while let Some(len) = window.next_line_len()? {
        start.get_or_insert(Place::Line(window.line_number()));
        let line = window.advance(len);
        statement.extend(line[..memchr::memchr(b'#', line).unwrap_or(len)].trim_ascii_end());
        match statement.last_mut() {
            Some(last @ b'\\') => *last = b' ',
            _ => break,
        }
    }
    Ok(start)
}

fn parse_coordinate(word: Option<&[u8]>, place: Place) -> Result<f64> {
    let word = word.ok_or_else(|| place.error("a vertex needs three coordinates"))?;
    parse_number(word).filter(|number| number.is_finite()).ok_or_else(|| {
        let has_comma = word.contains(&b',');
        unexpected(
            word,
            if has_comma { "a number without a comma" } else { "a finite number" },
            place,
        )
    })
}

/// The vertex of `v`, `v/vt`, `v//vn` or `v/vt/vn`, numbered from 0.
fn parse_corner(word: &[u8], vertices_so_far: usize, place: Place) -> Result<u32> {
    let vertex = word.split(|&byte| byte == b'/').next().unwrap_or(word);
    let index = match str::from_utf8(vertex).ok().and_then(|it| it.parse::<i32>().ok()) {
        Some(number @ 1..) => i64::from(number) - 1,
        Some(back @ ..=-1) => vertices_so_far as i64 + i64::from(back),
        _ => return Err(unexpected(word, "the number of a vertex, from 1", place)),
    };
    u32::try_from(index).map_err(|_| {
        place.error(format!("a face counts back past the {vertices_so_far} vertices before it"))
    })
}

fn unexpected(word: &[u8], expected: &str, place: Place) -> Error {
    place.unexpected(&String::from_utf8_lossy(word), expected)
}
