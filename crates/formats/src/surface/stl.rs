//! STL, text or binary.
//!
//! `stl_io` rounds text to single precision, and reads only its first solid.

use std::array;

use super::faces::{Faces, Surface, is_padding};
use crate::error::{Error, Result, invalid};
use crate::scanner::{DOUBLE, Encoding, Scanner};
use crate::source::{self, Source};
use crate::window::Window;

const TITLE_LEN: usize = 80;
const HEADER_LEN: usize = TITLE_LEN + 4;
const TRIANGLE_LEN: usize = 50;
/// Enough of a text file to reach its first vertex.
const HEAD_LEN: usize = 1024;

pub(super) fn read(source: &Source) -> Result<Surface> {
    if !is_binary(source)? {
        return source.scan(read_text)?.into_surface();
    }
    // Not through `scan`, since the title may start like a byte order mark.
    let mut stream = source.stream()?;
    let surface = read_binary(&mut Window::new(&mut stream.reader));
    stream.finish().and(surface)
}

fn declared_count(header: &[u8]) -> Option<u32> {
    header.get(TITLE_LEN..)?.first_chunk().copied().map(u32::from_le_bytes)
}

/// The word `solid` settles nothing: many binary files start with it too.
fn is_binary(source: &Source) -> Result<bool> {
    let mut stream = source.stream()?;
    let len_for = |count| HEADER_LEN as u64 + TRIANGLE_LEN as u64 * u64::from(count);
    if declared_count(&stream.head(HEADER_LEN as u64)?).map(len_for) == Some(source.len()) {
        return Ok(true);
    }
    let mut stream = source.stream()?;
    let mut window = Window::new(source::decoded(&mut stream.reader));
    let body = window.fill(HEAD_LEN)?.get(TITLE_LEN..).unwrap_or_default();
    let body = &body[..body.len().min(HEAD_LEN)];
    let has_keyword = body.windows(6).any(|word| word.eq_ignore_ascii_case(b"vertex"));
    Ok(body.contains(&0) && !has_keyword)
}

fn read_binary(window: &mut Window) -> Result<Surface> {
    let mut scanner = Scanner::new(window, Encoding::LittleEndian);
    let count = declared_count(scanner.take(HEADER_LEN)?).ok_or(Error::Cut)?;
    let mut surface = Surface::default();
    for triangle in 0..count {
        let (numbers, _) = scanner.take(TRIANGLE_LEN)?.as_chunks();
        // The normal comes first. The order of the corners says the same, and is right more often.
        let corners: [[f64; 3]; 3] =
            [3, 6, 9].map(|x| array::from_fn(|axis| f32::from_le_bytes(numbers[x + axis]).into()));
        if !corners.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(invalid!("triangle {} has a corner that is not finite", triangle + 1));
        }
        let first = surface.vertices.len();
        surface.triangles.push(array::from_fn(|corner| (first + corner) as u32));
        surface.vertices.extend(corners);
    }
    if window.fill(TRIANGLE_LEN)?.len() >= TRIANGLE_LEN && window.skip_while(is_padding)? {
        return Err(invalid!("more follows the {count} triangles that it declares"));
    }
    Ok(surface)
}

fn read_text(window: &mut Window) -> Result<Faces> {
    let (mut scanner, mut faces) = (Scanner::new(window, Encoding::Text), Faces::default());
    loop {
        read_solid(&mut scanner, &mut faces)?;
        if !scanner.window.skip_while(is_padding)? || !scanner.has_word()? {
            return Ok(faces);
        }
    }
}

fn read_solid(scanner: &mut Scanner, faces: &mut Faces) -> Result<()> {
    scanner.expect("solid")?;
    scanner.skip_line()?;
    while scanner.accept("facet")? {
        if scanner.accept("normal")? {
            scanner.skip(DOUBLE, 3)?;
        }
        ["outer", "loop"].into_iter().try_for_each(|keyword| scanner.expect(keyword))?;
        let first = faces.vertices.len() as u32;
        for _ in 0..3 {
            scanner.expect("vertex")?;
            faces.vertices.push(scanner.point(DOUBLE)?);
        }
        while scanner.accept("vertex")? {
            faces.vertices.push(scanner.point(DOUBLE)?);
        }
        faces.polygons.push((first..faces.vertices.len() as u32).collect());
        ["endloop", "endfacet"].into_iter().try_for_each(|keyword| scanner.expect(keyword))?;
    }
    // Padding or the solid's name may follow without a blank.
    let word = scanner.word()?;
    if !word.to_lowercase().starts_with("endsolid") {
        return Err(scanner.unexpected(&word, "facet or endsolid"));
    }
    scanner.skip_line().map(drop)
}
