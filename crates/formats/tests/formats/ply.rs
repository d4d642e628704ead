use gpuvision_formats::Result;

use crate::assert_refused;
use crate::points::read_named;

fn read(encoding: &str, count: u64, body: &[u8]) -> Result<Vec<[f64; 3]>> {
    let header = format!(
        "ply\r\nformat {encoding} 1.0\r\nelement camera 1\r\nproperty uchar zoom\r\n\
         element vertex {count}\r\nproperty uchar gap_(0.1)\r\nproperty char z\r\n\
         property short x\r\nproperty float y\r\nend_header\r\n"
    );
    read_named("a.ply", [header.as_bytes(), body].concat())
}

#[test]
fn coordinates_are_found_by_name_in_any_type() {
    assert_eq!(read("ascii", 1, b"7\nnan -1 256 .5\n").unwrap(), [[256.0, 0.5, -1.0]]);
    let body = [7, 9, 255, 1, 0, 0x3f, 0, 0, 0];
    assert_eq!(read("binary_big_endian", 1, &body).unwrap(), [[256.0, 0.5, -1.0]]);
}

#[test]
fn the_count_must_match_the_rows() {
    assert_refused(read("ascii", 1, b"7\n0 1 2 3\n0 1 2 3"), "declares 2 rows, but 3");
    assert_refused(read("ascii", 1, b"7\n1 2 3"), "line 12: it has 3 columns");
    assert_refused(read("binary_big_endian", u64::MAX, &[0; 9]), "cut short");
    assert_refused(read("binary_big_endian", 1, &[0; 17]), "more follows");
    assert_refused(read("binary_big_endian", 0, &[0]), "no points");
}

#[test]
fn a_comment_may_hold_anything() {
    let text = "ply\nformat ascii 1.0\ncomment\u{a0}caf\u{e9}\nelement vertex 1\nproperty float x\n\
                property float y\nproperty float z\nend_header\n1 2 3";
    assert_eq!(read_named("a.ply", text).unwrap(), [[1.0, 2.0, 3.0]]);
}
