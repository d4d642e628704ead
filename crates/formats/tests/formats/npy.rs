use ndarray::array;

use crate::{assert_refused, images, read_volume, select};

pub(crate) fn npy(dtype: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {fortran}, 'shape': {shape}}}\n");
    [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes(), data].concat()
}

#[test]
fn fortran_order_and_big_endian_are_undone() {
    let bytes = npy(">i2", "True", "(2, 1, 2)", &[0, 1, 0, 2, 0, 3, 1, 0]);
    assert_eq!(read_volume(&bytes).unwrap().samples, array![[[1_i16, 3]], [[2, 256]]].into());
}

#[test]
fn booleans_and_half_floats_have_a_white_of_one() {
    let mask = images::read(&npy("|b1", "False", "(1, 2)", &[1, 0])).unwrap();
    assert_eq!((mask.samples, mask.full_scale), (array![[[1_u8], [0]]].into(), 1.0));
    let half = images::read(&npy("<f2", "False", "(1, 1)", &[0, 0x38])).unwrap();
    assert_eq!((half.samples, half.full_scale), (array![[[0.5_f32]]].into(), 1.0));
}

#[test]
fn the_option_says_which_of_four_axes_is_not_space() {
    let bytes = npy("|u1", "False", "(2, 1, 1, 2)", &[1, 2, 3, 4]);
    assert_eq!(select(&bytes, Some(1), None).unwrap().samples, array![[[3_u8, 4]]].into());
    assert_eq!(select(&bytes, None, Some(1)).unwrap().samples, array![[[2_u8]], [[4]]].into());
    assert_refused(read_volume(&bytes), "--frame");
}

#[test]
fn other_arrays_are_refused() {
    assert_refused(read_volume(&npy("<c8", "False", "(1, 1)", &[0; 8])), "dtype '<c8'");
    assert_refused(read_volume(&npy("|u1", "False", "(0, 3)", &[])), "holds nothing");
    assert_refused(images::read(&npy("|u1", "False", "(2, 2, 1, 5)", &[0; 20])), "2 frames");
}

#[test]
fn a_header_takes_neither_long_nor_much_memory() {
    assert_refused(read_volume(&npy("|u1", "False", &"[".repeat(60), &[])), "a record");
    assert_refused(read_volume(b"\x93NUMPY\x02\0\xff\xff\xff\xff{"), "4294967295 bytes");
}

#[test]
fn a_header_is_any_spelling_of_its_dictionary() {
    let read = |header: &str| {
        let len = (header.len() as u32).to_le_bytes();
        read_volume(&[b"\x93NUMPY\x02\0", &len[..], header.as_bytes(), &[1, 2]].concat())
    };
    for header in [
        "{'descr': '|u1', 'fortran_order': False, 'shape': (1, 2), }     \n",
        "{\"shape\":(1,2,),\"descr\":\"u1\",\"fortran_order\":False}",
        "{ 'fortran_order' : False , 'shape' : (1L, 2L) , 'descr' : '<u1' }\n",
    ] {
        assert_eq!(read(header).unwrap().samples, array![[[1_u8, 2]]].into(), "{header}");
    }
    for header in [
        "{'descr': '|u1', 'shape': (1, 2)}",
        "{'descr': '|u1', 'fortran_order': 0, 'shape': (1, 2)}",
        "{'descr': '|u1', 'fortran_order': False, 'shape': (1, -2)}",
        "{'descr': '|u1', 'fortran_order': False, 'shape': (1,, 2)}",
        "{'descr': '|u1', 'fortran_order': False, 'shape': (1, 2), 'offset': 1}",
    ] {
        assert_refused(read(header), "no dictionary");
    }
    assert_refused(read_volume(&npy("|u1", "False", "(1, 2)", &[])[..30]), "cut short");
}
