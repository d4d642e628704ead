use std::io::Cursor;
use std::path::Path;

use gpuvision_formats::image::{self, Image};
use gpuvision_formats::{Input, Purpose, Result};
use ndarray::{Array3, array};
use png::{BitDepth, ColorType};

use crate::{assert_refused, read_volume, select, with_files};

pub(crate) fn read(bytes: &[u8]) -> Result<Image> {
    with_files(&[("misnamed.jpg", bytes)], gpuvision_formats::read_picture)
}

/// A picture of one row.
fn png(width: u32, rows: &[u8], describe: impl FnOnce(&mut png::Info)) -> Vec<u8> {
    let (mut bytes, mut info) = (Vec::new(), png::Info::with_size(width, 1));
    describe(&mut info);
    let encoder = png::Encoder::with_info(&mut bytes, info).unwrap();
    encoder.write_header().unwrap().write_image_data(rows).unwrap();
    bytes
}

fn red_and_clear_blue() -> Vec<u8> {
    png(2, &[0b0100_0000], |info| {
        (info.color_type, info.bit_depth) = (ColorType::Indexed, BitDepth::Two);
        info.palette = Some(vec![0, 0, 255, 255, 0, 0].into());
        info.trns = Some(vec![9].into());
    })
}

fn encoded(format: ::image::ImageFormat) -> Vec<u8> {
    let picture = ::image::RgbImage::from_fn(40, 40, |x, y| [(x * y) as u8, x as u8, 7].into());
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn palette_indices_stay_until_colours_are_asked_for() {
    let picture = read(&red_and_clear_blue()).unwrap();
    assert_eq!(picture.samples, array![[[1_u8], [0]]].into());
    assert_eq!(
        picture.into_colours().samples,
        array![[[255_u8, 0, 0, 255], [0, 0, 255, 9]]].into()
    );
}

#[test]
fn a_colour_picture_is_luma_a_channel_or_labels() {
    let bytes = red_and_clear_blue();
    assert_eq!(read_volume(&bytes).unwrap().samples, array![[[76_u8, 29]]].into());
    assert_eq!(select(&bytes, None, Some(2)).unwrap().samples, array![[[0_u8, 255]]].into());
    let labels = |bytes| {
        with_files(&[("mask", bytes)], |path| {
            Input::open(path, Purpose::Overlay.of_whole()).and_then(|it| it.volume())
        })
        .unwrap()
        .samples
    };
    assert_eq!(labels(&bytes), array![[[1_u8, 0]]].into());
    assert_eq!(labels(b"P3 2 1 255 0 0 1 1 0 0 "), array![[[1_u32, 0x01_0000]]].into());
}

#[test]
fn depth_is_as_stored() {
    let one = read(&png(3, &[0b1010_0000], |info| info.bit_depth = BitDepth::One)).unwrap();
    assert_eq!((one.samples, one.full_scale), (array![[[1_u8], [0], [1]]].into(), 1.0));
    let sixteen = read(&png(1, &[1, 3], |info| info.bit_depth = BitDepth::Sixteen)).unwrap();
    assert_eq!((sixteen.samples, sixteen.full_scale), (array![[[259_u16]]].into(), 65535.0));
    let twelve = read(b"P2 2 1 4095 3 4094 ").unwrap();
    assert_eq!((twelve.samples, twelve.full_scale), (array![[[3_u16], [4094]]].into(), 4095.0));
}

#[test]
fn a_bitmap_keeps_indices_that_share_a_colour() {
    let mut bytes = Vec::new();
    ::image::codecs::bmp::BmpEncoder::new(&mut bytes)
        .encode_with_palette(&[1, 0], 2, 1, ::image::ExtendedColorType::L8, Some(&[[1, 2, 3]; 2]))
        .unwrap();
    let picture = read(&bytes).unwrap();
    assert_eq!(picture.samples, array![[[1_u8], [0]]].into());
    assert_eq!(picture.palette, Some(vec![[1, 2, 3, 255]; 2]));
}

fn exif(orientation: u8) -> Vec<u8> {
    let entry = [0x12, 1, 3, 0, 1, 0, 0, 0, orientation, 0, 0, 0];
    [&b"II*\0\x08\0\0\0\x01\0"[..], &entry, &[0; 4]].concat()
}

#[test]
fn exif_may_have_jpegs_prefix_in_any_format() {
    let prefixed = [&b"Exif\0\0"[..], &exif(6)].concat();
    let (mut webp, mut jpeg) = (Vec::new(), Vec::new());
    let mut encoder = image_webp::WebPEncoder::new(&mut webp);
    encoder.set_exif_metadata(prefixed.clone());
    encoder.encode(&[1, 2], 2, 1, image_webp::ColorType::L8).unwrap();
    let mut encoder = ::image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
    ::image::ImageEncoder::set_exif_metadata(&mut encoder, exif(6)).unwrap();
    encoder.encode(&[1, 2], 2, 1, ::image::ExtendedColorType::L8).unwrap();
    for bytes in [webp, jpeg, png(2, &[1, 2], |info| info.exif_metadata = Some(prefixed.into()))] {
        assert_eq!(read_volume(&bytes).unwrap().samples.dim(), (1, 2, 1));
    }
}

#[test]
fn exif_turns_a_picture() {
    let turned = |orientation: u8| {
        let exif = exif(orientation);
        read(&png(2, &[1, 2], |info| info.exif_metadata = Some(exif.into()))).unwrap().samples
    };
    assert_eq!(turned(3), array![[[2_u8], [1]]].into());
    assert_eq!(turned(6), array![[[1_u8]], [[2]]].into());
    assert_eq!(turned(8), array![[[2_u8]], [[1]]].into());
}

#[test]
fn whole_files_are_read_and_cut_ones_refused() {
    use ::image::ImageFormat::{Bmp, Jpeg, Pnm, WebP};
    for format in [Bmp, Jpeg, Pnm, WebP] {
        let bytes = encoded(format);
        let picture = read(&bytes).unwrap();
        assert_eq!((picture.samples.dim(), picture.lossy), ((40, 40, 3), format == Jpeg));
        assert_refused(read(&bytes[..bytes.len() - 30]), "cut short");
    }
}

#[test]
fn missing_empty_and_foreign_files_are_told_apart() {
    assert_refused(gpuvision_formats::read_picture(Path::new("no such picture")), "cannot be read");
    assert_refused(read(b""), "empty");
    assert_refused(read(b"hello"), "not a PNG");
    assert_refused(read_volume(b"hello"), "nor NIfTI");
}

#[test]
fn a_header_is_not_believed_beyond_its_file() {
    assert_refused(read(b"P5 65000 65000 255 x"), "too small for the 4225000000 bytes");
    assert_refused(read(b"P5 65536 65536 255 x"), "over the limit");
    let mut bytes = Vec::new();
    drop(png::Encoder::new(&mut bytes, 65_000, 65_000).write_header());
    assert_refused(read(&bytes), "too small");
}

#[test]
fn a_written_png_reads_back_in_raster_order() {
    for channels in [1, 3, 4] {
        let pixels =
            Array3::from_shape_fn((channels, 2, 3), |(c, x, y)| (c + 5 * x + 20 * y) as u8)
                .reversed_axes();
        let mut bytes = Vec::new();
        image::write_png(&mut bytes, pixels.view()).unwrap();
        assert_eq!(read(&bytes).unwrap().samples, pixels.into());
    }
}

#[test]
fn the_order_of_a_pams_colours_is_not_guessed() {
    let pam = |kind| format!("P7\nWIDTH 1\nHEIGHT 1\nDEPTH 3\nMAXVAL 255\n{kind}ENDHDR\nabc");
    assert_eq!(
        read(pam("TUPLTYPE RGB\n").as_bytes()).unwrap().samples,
        array![[[97_u8, 98, 99]]].into()
    );
    assert_refused(read(pam("").as_bytes()), "no TUPLTYPE");
}

#[test]
fn every_true_in_an_array_is_1() {
    let picture = read(&crate::npy::npy("|b1", "False", "(1, 3)", &[0, 1, 255])).unwrap();
    assert_eq!(picture.samples, array![[[0_u8], [1], [1]]].into());
}
