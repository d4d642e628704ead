use std::io::ErrorKind;

use gpuvision_formats::table::{Cell, Format, Rows, write_header};

use crate::ClosedPipe;

fn table(format: Format, row: &[Cell]) -> String {
    let columns = &["a", "b", "c", "d"][..row.len()];
    let mut bytes = Vec::new();
    write_header(&mut bytes, format, columns).unwrap();
    let mut rows = Rows::new(&mut bytes, format, columns);
    rows.push(row).unwrap();
    rows.finish().unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn numbers_keep_their_precision_and_gaps_are_empty() {
    let row = [(0.1 + 0.2).into(), u64::MAX.into(), f64::NAN.into(), None::<bool>.into()];
    assert_eq!(table(Format::Csv, &row), "a,b,c,d\n0.30000000000000004,18446744073709551615,,\n");
    assert_eq!(
        table(Format::JsonLines, &row),
        "{\"a\":0.30000000000000004,\"b\":18446744073709551615,\"c\":null,\"d\":null}\n"
    );
}

#[test]
fn a_name_is_quoted_and_is_no_formula() {
    let row = [Cell::FileName("=1,\"2"), true.into()];
    assert_eq!(table(Format::Csv, &row), "a,b\n\"./=1,\"\"2\",true\n");
    assert_eq!(table(Format::JsonLines, &row), "{\"a\":\"=1,\\\"2\",\"b\":true}\n");
}

#[test]
fn a_closed_pipe_keeps_its_kind() {
    let long = "x".repeat(1 << 16);
    for &(_, format) in Format::EXTENSIONS {
        let error = Rows::new(ClosedPipe, format, &["a"]).push(&[Cell::Text(&long)]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BrokenPipe);
    }
}
