use std::io::ErrorKind;

use gpuvision_formats::table::{Cell, Format, write_header, write_rows};

use crate::ClosedPipe;

fn table(format: Format, row: &[Cell]) -> String {
    let columns = &["a", "b", "c", "d"][..row.len()];
    let mut bytes = Vec::new();
    write_header(&mut bytes, format, columns).unwrap();
    write_rows(&mut bytes, format, columns, &[row], |rows, _, row| rows.push(row)).unwrap();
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
fn a_long_table_keeps_its_order() {
    let (items, mut bytes): (Vec<u32>, _) = ((0..300_000).rev().collect(), Vec::new());
    write_rows(&mut bytes, Format::Csv, &["a", "b"], &items, |rows, index, &item| {
        rows.push(&[index.into(), item.into()])
    })
    .unwrap();
    let lines = (0..300_000).map(|index| format!("{index},{}\n", 299_999 - index));
    assert!(bytes == lines.collect::<String>().into_bytes());
}

#[test]
fn a_closed_pipe_keeps_its_kind() {
    for &(_, format) in Format::EXTENSIONS {
        let written =
            write_rows(ClosedPipe, format, &["a"], &[[true.into()]], |rows, _, row| rows.push(row));
        assert_eq!(written.unwrap_err().kind(), ErrorKind::BrokenPipe);
    }
}
