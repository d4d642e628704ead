use gpuvision_formats::{Result, numbers};

use crate::npy::npy;
use crate::{assert_refused, with_files};

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<f64>> {
    with_files(&[("weights", bytes.as_ref())], numbers::read)
}

#[test]
fn titles_are_passed_over_but_not_a_count_or_a_broken_number() {
    assert_eq!(read("May\nweight (kg)\n2\n0.5\n1").unwrap(), [2.0, 0.5, 1.0]);
    assert_refused(read("#N/A\n1"), "line 1");
    assert_refused(read("weight\nN/A\n1"), "line 2");
    assert_refused(read("NA,\n1,"), "line 1");
    assert_refused(read("nan\n1"), "line 1");
}

#[test]
fn a_decimal_comma_is_read_where_it_cannot_be_a_separator() {
    assert_eq!(read("0,5\n2\n").unwrap(), [0.5, 2.0]);
    assert_eq!(read("weight\n0,5\n-1,5\n").unwrap(), [0.5, -1.5]);
    assert_eq!(read("0,5\n1,05\n").unwrap(), [0.5, 1.05]);
    assert_refused(read("0,5\n1,7\n"), "line 1: its comma may be a decimal comma or separate");
    assert_refused(read("999\n1,250\n"), "line 2: its comma may be a decimal comma or mark");
}

#[test]
fn an_array_has_one_column() {
    assert_eq!(read(npy("|i1", "False", "(2,)", &[1, 255])).unwrap(), [1.0, -1.0]);
    assert_eq!(read(npy("|u1", "False", "(2, 1)", &[1, 2])).unwrap(), [1.0, 2.0]);
    assert_refused(read(npy("|u1", "False", "(1, 2)", &[1, 2])), "[1, 2]");
    assert_refused(read(npy("<f2", "False", "(1,)", &[0, 0x7c])), "value 0");
}
