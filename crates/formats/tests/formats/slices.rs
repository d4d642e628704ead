use gpuvision_formats::Result;
use gpuvision_formats::volume::{self, Selection, Volume};
use ndarray::array;

use crate::{assert_refused, with_files};

fn read(files: &[(&str, &[u8])]) -> Result<Volume> {
    with_files(files, |path| volume::read(path.parent().unwrap(), Selection::default()))
}

#[test]
fn pictures_stack_in_natural_order() {
    let volume = read(&[
        ("s010.pgm", b"P2 1 1 255 10 "),
        ("S9.PGM", b"P2 1 1 255 9 "),
        ("s0.pgm", b"P2 1 1 255 0 "),
        ("._s0.pgm", b"not a slice"),
        ("scan.log", b"not a slice"),
    ]);
    assert_eq!(volume.unwrap().samples, array![[[0_u8]], [[9]], [[10]]].into());
}

#[test]
fn a_slice_that_does_not_fit_is_named() {
    let first = ("1.pgm", &b"P2 1 1 255 0 "[..]);
    assert_refused(read(&[first, ("2.pgm", b"P2 2 1 255 0 0 ")]), "2.pgm: it is 2 x 1");
    assert_refused(read(&[first, ("2.pgm", b"")]), "2.pgm: the file is empty");
    assert_refused(read(&[("notes.txt", b"")]), "no pictures");
}
