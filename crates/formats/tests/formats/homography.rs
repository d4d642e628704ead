use gpuvision_formats::{Result, homography};

use crate::npy::npy;
use crate::{assert_refused, with_files};

const MATRIX: [[f64; 3]; 3] = [[1.0, 0.5, 3.0], [4.0, 5.0, -6.0], [7.0, 8.0, 9.0]];

fn read(bytes: impl AsRef<[u8]>) -> Result<[[f64; 3]; 3]> {
    with_files(&[("matrix", bytes.as_ref())], homography::read)
}

#[test]
fn a_matrix_is_read_as_programs_and_people_write_it() {
    for text in [
        "1 0.5 3\n4 5 -6\n7 8 9\n",
        "\u{feff}# camera 2\r\n1,0.5,3,4,5,-6,7,8,9",
        "0,1,2\n1,0.5,3\n4,5,-6\n7,8,9\n",
        "a;b;c\n1;0,5;3\n4;5;-6\n7;8;9",
        "data: [ 1., 5e-01, 3., 4., # camera [2]\n 5., -6., 7.,\n 8., 9. ]",
        "[[1, 0.5, 3], [4, 5, -6], [7, 8, 9]]",
        "H = array([[1. , 0.5, 3. ],\n [4., 5., -6.],\n [7., 8., 9.]], dtype=float32)",
        "H: !!opencv-matrix\n  rows: 3\n  cols: 3\n  dt: d\n  data: [ 1., 5e-01, 3., 4.,\n 5., -6., 7., 8., 9. ]",
    ] {
        assert_eq!(read(text).unwrap(), MATRIX, "{text}");
    }
    let values = bytemuck::cast_slice(MATRIX.as_flattened());
    assert_eq!(read(npy("<f8", "False", "(3, 3)", values)).unwrap(), MATRIX);
}

#[test]
fn anything_but_nine_finite_numbers_is_refused() {
    assert_refused(read("1 0 0\n0 1 0\n"), "it has 6 numbers");
    assert_refused(read("1 0 0\n0 nan 0\n0 0 1"), "line 2");
    assert_refused(read("NA,NA,NA\n1,0,0\n0,1,0\n0,0,1"), "line 1");
    assert_refused(read("1,5\n0,5\n2,5\n0\n0\n1"), "line 4");
    assert_refused(read("l 0 0\n0 1 0\n0 0 1"), "line 1");
    assert_refused(read("[[null, 0, 0], [0, 1, 0], [0, 0, 1]]"), "\"null\" in column 1");
    assert_refused(read("1 0 0 0\n1 0\n0 0 1"), "line 2");
    assert_refused(read(npy("|u1", "False", "(2, 3)", &[0; 6])), "[2, 3]");
}
