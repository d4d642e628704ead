//! The header of a PLY file.

use std::io;

use ply_rs::parser::Parser;
use ply_rs::ply::{DefaultElement, Header};

use crate::error::{Error, Result, invalid};
use crate::window::{MAX_SPAN, Window};

const END_OF_HEADER: &str = "end_header";

/// `ply-rs` refuses blank lines, some comments, and names such as `scalar_Roughness_(0.1)`.
pub(super) fn read(window: &mut Window) -> Result<Header> {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || character.is_whitespace();
    let mut header = String::new();
    while let Some(len) = window.next_line_len()? {
        let line = String::from_utf8_lossy(window.advance(len));
        let line = line.split(" #").next().unwrap_or_default().trim();
        let is_last = line == END_OF_HEADER;
        if line.starts_with("property") {
            header += &(line.replace(|character| !is_plain(character), "_") + "\n");
        } else if !line.is_empty() && !line.starts_with("comment") && !line.starts_with('#') {
            header.extend([line, "\n"]);
        }
        if !header.is_empty() && !header.starts_with("ply") {
            return Err(invalid!("not a PLY file: it does not start with `ply`"));
        } else if header.len() > MAX_SPAN {
            return Err(invalid!("it has no `{END_OF_HEADER}` in its first 1 MB"));
        } else if is_last {
            window.skip_line()?;
            break;
        }
    }
    Parser::<DefaultElement>::new().read_ply_header(&mut header.as_bytes()).map_err(undecodable)
}

pub(super) fn undecodable(error: ply_rs::parser::ParseError) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::Cut,
        // What follows is the state of its grammar.
        _ => Error::undecodable("PLY", error.to_string().split("Error:").next().unwrap_or("")),
    }
}
