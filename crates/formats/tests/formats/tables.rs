use std::io::ErrorKind;

use gpuvision_formats::table::{Format, Origin, header, write_rows};
use gpuvision_interface::{Cell, Column, Kind, Table};

use crate::ClosedPipe;

struct Rows<'a>(Vec<Vec<Cell<'a>>>);

impl Table for Rows<'_> {
    fn columns(&self) -> Vec<Column<'_>> {
        [("a", Kind::Text), ("b", Kind::Text), ("c", Kind::Text), ("d", Kind::Text)]
            [..self.0[0].len()]
            .to_vec()
    }

    fn rows(&self) -> usize {
        self.0.len()
    }

    fn row(&self, index: usize, take: &mut dyn FnMut(&[Cell])) {
        take(&self.0[index]);
    }
}

fn written(format: Format, file: Option<&str>, rows: &Rows) -> String {
    let mut bytes = header(format, Origin { file, frame: None }, &rows.columns());
    write_rows(&mut bytes, format, Origin { file, frame: None }, rows).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn numbers_keep_their_precision_and_gaps_are_empty() {
    let rows =
        Rows(vec![vec![(0.1 + 0.2).into(), u64::MAX.into(), f64::NAN.into(), None::<bool>.into()]]);
    assert_eq!(
        written(Format::Csv, None, &rows),
        "a,b,c,d\n0.30000000000000004,18446744073709551615,,\n"
    );
    assert_eq!(
        written(Format::JsonLines, None, &rows),
        "{\"a\":0.30000000000000004,\"b\":18446744073709551615,\"c\":null,\"d\":null}\n"
    );
}

#[test]
fn a_name_is_quoted_and_is_no_formula() {
    let (file, rows) = (Some("=1,\"2"), Rows(vec![vec![true.into()]]));
    assert_eq!(written(Format::Csv, file, &rows), "file,a\n\"./=1,\"\"2\",true\n");
    assert_eq!(written(Format::JsonLines, file, &rows), "{\"file\":\"=1,\\\"2\",\"a\":true}\n");
}

#[test]
fn a_long_table_keeps_its_order() {
    let rows = Rows((0..300_000_u32).map(|index| vec![index.into()]).collect());
    let lines = (0..300_000).map(|index| format!("{index}\n"));
    assert!(written(Format::Csv, None, &rows) == "a\n".to_owned() + &lines.collect::<String>());
}

#[test]
fn a_closed_pipe_keeps_its_kind() {
    for &(_, format) in Format::EXTENSIONS {
        let written =
            write_rows(ClosedPipe, format, Origin::default(), &Rows(vec![vec![true.into()]]));
        assert_eq!(written.unwrap_err().kind(), ErrorKind::BrokenPipe);
    }
}
