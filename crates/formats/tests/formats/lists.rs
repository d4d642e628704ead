use std::os::unix::ffi::OsStrExt;

use gpuvision_formats::{Result, list};

use crate::{assert_refused, gzip, with_files};

fn read(bytes: &[u8]) -> Result<Vec<Vec<u8>>> {
    let names = with_files(&[("list", bytes)], list::read)?;
    Ok(names.paths().map(|name| name.as_os_str().as_bytes().to_vec()).collect())
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn a_list_is_read_as_editors_and_shells_save_it() {
    let text = "\u{feff}# May\r\na #1.png \r\n  \r\né.png";
    let wide = utf16(text, u16::to_le_bytes);
    for bytes in [text.as_bytes(), &wide, &utf16(text, u16::to_be_bytes), &gzip(&wide)] {
        assert_eq!(read(bytes).unwrap(), ["a #1.png", "é.png"].map(str::as_bytes));
    }
}

#[test]
fn names_need_not_be_utf8() {
    assert_eq!(read(b"\xe9.png\n").unwrap(), [b"\xe9.png"]);
}

#[test]
fn names_that_end_in_nuls_are_kept_whole() {
    assert_eq!(read(b"#a \0b\n\xe9\0").unwrap(), [b"#a ", b"b\n\xe9"]);
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_refused(read(&utf16("a.png\n", to_bytes)), "UTF-16 with no byte order mark");
    }
}

#[test]
fn a_list_may_be_empty() {
    assert!(read(b"").unwrap().is_empty());
    assert!(read(&gzip(b"")).unwrap().is_empty());
}
