use gpuvision_formats::labels::Format;
use gpuvision_formats::volume::{Geometry, Selection};
use ndarray::array;

use crate::{assert_refused, encode, gzip, read_volume, select, with_files};

const SHORTS: &str = "type: short int\ndimension: 3\nsizes: 2 1 1\nendian: big";

pub(crate) fn nrrd(fields: &str, data: &[u8]) -> Vec<u8> {
    [format!("NRRD0005\n# note\nkey:=value\n{fields}\n\n").as_bytes(), data].concat()
}

fn placed_in(space: &str) -> Geometry {
    let fields = format!(
        "{SHORTS}\nencoding: text\nspace: {space}\nspace directions: (0,2,0) (3, 0, 0) (0,0,4)\n\
         space origin: (7,8,9)\nspace units: \"mm\" \"mm\" \"mm\""
    );
    read_volume(&nrrd(&fields, b"1 2")).unwrap().geometry
}

fn through(format: Format, geometry: &Geometry) -> Geometry {
    read_volume(&encode(format, array![[[1_u32, 2]]], geometry)).unwrap().geometry
}

#[test]
fn every_encoding_gives_the_same_voxels() {
    for (fields, data) in [
        ("encoding: raw", vec![0, 5, 1, 0]),
        ("encoding: raw\nbyteskip: -1", vec![9, 9, 9, 0, 5, 1, 0]),
        ("encoding: raw\nline skip: 1", vec![9, b'\n', 0, 5, 1, 0]),
        ("encoding: gz\nbyte skip: 1", gzip(&[9, 0, 5, 1, 0])),
        ("encoding: gz\nbyte skip: -1", gzip(&[9, 9, 9, 0, 5, 1, 0])),
        ("encoding: ASCII", b"5\n256\n".to_vec()),
    ] {
        let volume = read_volume(&nrrd(&format!("{SHORTS}\n{fields}"), &data)).expect(fields);
        assert_eq!(volume.samples, array![[[5_i16, 256]]].into(), "{fields}");
    }
}

#[test]
fn detached_data_lies_beside_its_header() {
    let header = nrrd(&format!("{SHORTS}\nencoding: raw\ndata file: a.raw"), b"");
    let read = |data: &[u8]| {
        let files = [("a.nhdr", &header[..]), ("a.raw", data)];
        with_files(&files, |path| gpuvision_formats::read_volume(path, Selection::default()))
    };
    assert_eq!(read(&[0, 1, 0, 2]).unwrap().samples, array![[[1_i16, 2]]].into());
    assert_refused(read(&[0, 1]), "a.raw: the file is cut short");
}

#[test]
fn a_vector_axis_is_a_channel() {
    let fields =
        "type: uchar\ndimension: 3\nsizes: 2 2 1\nkinds: vector domain domain\nencoding: raw";
    let bytes = nrrd(fields, &[1, 2, 3, 4]);
    assert_eq!(select(&bytes, None, Some(1)).unwrap().samples, array![[[2_u8, 4]]].into());
    assert_refused(read_volume(&bytes), "--channel (0 to 1)");
}

#[test]
fn labels_keep_the_space() {
    let geometry = placed_in("right-anterior-superior");
    assert_eq!(geometry.spacing(), [2.0, 3.0, 4.0]);
    assert_eq!(through(Format::Nrrd, &geometry), geometry);
}

#[test]
fn lps_becomes_ras_in_nifti_and_back() {
    let lps = placed_in("left-posterior-superior");
    let nifti = through(Format::Nifti, &lps);
    let flipped = [[0.0, -3.0, 0.0, -7.0], [-2.0, 0.0, 0.0, -8.0], [0.0, 0.0, 4.0, 9.0]];
    assert_eq!(nifti.to_world(), Some(flipped));
    assert_eq!(through(Format::Nrrd, &nifti), lps);
    assert_eq!(through(Format::Nifti, &placed_in("RAS")).to_world(), lps.to_world());
}

#[test]
fn a_new_spacing_keeps_origin_and_directions() {
    let stretched = [[0.0, 6.0, 0.0, 7.0], [1.0, 0.0, 0.0, 8.0], [0.0, 0.0, 2.0, 9.0]];
    assert_eq!(placed_in("LPS").with_spacing([1.0, 6.0, 2.0]).to_world(), Some(stretched));
}

#[test]
fn a_bad_field_is_named() {
    let read = |fields: &str| read_volume(&nrrd(&format!("{SHORTS}\n{fields}"), b"1 2 3"));
    assert_refused(read("encoding: bzip2"), "bzip2");
    assert_refused(read("encoding: raw\nspacings: 1 1"), "`spacings` should have 3");
    assert_refused(read("encoding: text"), "more values");
    assert_refused(read("content: none"), "no `encoding`");
}

#[test]
fn a_device_is_no_data_file() {
    let header = nrrd(&format!("{SHORTS}\nencoding: raw\ndata file: /dev/null"), &[]);
    assert_refused(read_volume(&header), "not a regular file");
}
