use gpuvision_formats::Result;
use gpuvision_formats::volume::{Selection, Volume};
use ndarray::array;

use crate::tiff::{RGB, tiff};
use crate::{assert_refused, with_files};

fn read(files: &[(&str, &[u8])]) -> Result<Volume> {
    with_files(files, |path| {
        gpuvision_formats::read_volume(path.parent().unwrap(), Selection::default())
    })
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

#[test]
fn calibrated_slices_do_not_say_how_far_apart_they_are() {
    let lacks_step = |description| {
        let slice = tiff(description, &[&[0]], &[]);
        read(&[("1.tif", &slice), ("2.tif", &slice)]).unwrap().geometry.lacks_slice_step()
    };
    assert!(lacks_step("ImageJ=1\nunit=mm"));
    assert!(!lacks_step("ImageJ=1\nimages=2\nunit=mm\nspacing=4"));
    assert!(!lacks_step(""));
}

#[test]
fn slices_with_channels_need_one_picked() {
    for slice in [
        tiff("ImageJ=1\nchannels=3", &[&[4, 5, 6]], &RGB),
        tiff("ImageJ=1\nimages=3\nchannels=3", &[&[4], &[5], &[6]], &[]),
        tiff("", &[&[4, 5, 6]], &RGB[..1]),
    ] {
        let files = [("1.tif", &slice[..]), ("2.tif", &slice)];
        assert_refused(read(&files), "--channel (0 to 2)");
        let selection = Selection { channel: Some(1), ..Selection::default() };
        let volume = with_files(&files, |path| {
            gpuvision_formats::read_volume(path.parent().unwrap(), selection)
        });
        assert_eq!(volume.unwrap().samples, array![[[5_u8]], [[5]]].into());
    }
}

#[test]
fn slices_must_share_their_calibration() {
    let first = tiff("ImageJ=1\nunit=mm", &[&[0]], &[]);
    for (fields, cause) in
        [("unit=um", "pixels have another size"), ("cf=0\nc1=2", "values have another")]
    {
        let second = tiff(&format!("ImageJ=1\n{fields}"), &[&[0]], &[]);
        assert_refused(read(&[("1.tif", &first), ("2.tif", &second)]), cause);
    }
}
