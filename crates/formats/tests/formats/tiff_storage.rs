//! How a TIFF page keeps its samples.

use std::io::{Cursor, Write};

use flate2::write::ZlibEncoder;
use gpuvision_samples::Samples;
use ndarray::{Array3, array};
use tiff::encoder::{Compression, Predictor, TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::tiff::{RGB, four_pages, retagged, tiff};
use crate::{assert_refused, images, read_volume};

/// The samples of a page of one row that is stored as `data`.
fn row(width: u16, data: &[u8], tags: &[(Tag, &[u16])]) -> gpuvision_formats::Result<Samples> {
    let width = [width];
    let tags = [&[(Tag::ImageWidth, &width[..])], tags].concat();
    images::read(&tiff("", &[data], &tags)).map(|picture| picture.samples)
}

#[test]
fn every_lossless_compression_gives_the_samples_or_says_that_they_end_early() {
    let plain = [7, 7, 7, 1, 2];
    let mut deflate = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    deflate.write_all(&plain).unwrap();
    let mut lzw = weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
    for (code, data) in [
        (5, lzw.encode(&plain).unwrap()),
        (8, deflate.finish().unwrap()),
        (32_773, vec![254, 7, 128, 1, 1, 2]),
        (50_000, zstd::encode_all(&plain[..], 1).unwrap()),
    ] {
        let tags = [(Tag::Compression, &[code][..])];
        assert_eq!(row(5, &data, &tags).unwrap(), array![[[7_u8], [7], [7], [1], [2]]].into());
        assert_refused(row(6, &data, &tags), "end early");
    }
}

#[test]
fn group_4_has_black_as_1() {
    // A horizontal code with runs of 2 white and 3 black, a vertical code, and the end.
    let data = [0b0010_1111, 0b0100_0000, 0b0000_0100, 0b0000_0000, 0b0100_0000];
    let tags = [(Tag::Compression, &[4][..]), (Tag::BitsPerSample, &[1])];
    assert_eq!(row(6, &data, &tags).unwrap(), array![[[0_u8], [0], [1], [1], [1], [0]]].into());
}

#[test]
fn jpeg_in_ycbcr_becomes_rgb() {
    let mut jpeg = Vec::new();
    let picture = image::RgbImage::from_pixel(2, 1, [200, 90, 30].into());
    image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 100)
        .encode_image(&picture)
        .unwrap();
    let tags = [RGB[0], (Tag::PhotometricInterpretation, &[6]), (Tag::Compression, &[7])];
    let Ok(Samples::U8(pixels)) = row(2, &jpeg, &tags) else { panic!("not read as bytes") };
    assert!(pixels.iter().zip(picture.iter()).all(|(a, b)| a.abs_diff(*b) <= 2), "{pixels}");
    assert_refused(row(3, &jpeg, &tags), "another size");
}

#[test]
fn differences_are_summed_for_each_channel_in_strips_of_any_height() {
    let pixels =
        Array3::from_shape_fn((5, 4, 3), |(y, x, c)| (y * 9001 + x * x * 7919 + c * 31) as u16);
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = (TiffEncoder::new(&mut bytes).unwrap())
        .with_compression(Compression::Packbits)
        .with_predictor(Predictor::Horizontal);
    let mut page = encoder.new_image::<colortype::RGB16>(4, 5).unwrap();
    page.rows_per_strip(2).unwrap();
    page.write_data(pixels.as_slice().unwrap()).unwrap();
    assert_eq!(images::read(bytes.get_ref()).unwrap().samples, pixels.into());
}

#[test]
fn floats_may_be_differences_of_their_bytes() {
    let tags = [(Tag::BitsPerSample, &[32][..]), (Tag::SampleFormat, &[3]), (Tag::Predictor, &[3])];
    // 3f 80 00 00 and c0 20 00 00, as 3f c0, 80 20, 00 00, 00 00.
    let data = [0x3f, 0x81, 0xc0, 0xa0, 0xe0, 0, 0, 0];
    assert_eq!(row(2, &data, &tags).unwrap(), array![[[1.0_f32], [-2.5]]].into());
}

#[test]
fn a_big_endian_page_needs_only_its_size_and_its_place() {
    let field = |tag: u16, value: u16| [tag, 3, 0, 1, value, 0].map(u16::to_be_bytes).concat();
    let fields = [field(256, 1), field(257, 1), field(258, 32), field(273, 8), field(339, 3)];
    let head =
        [&b"MM\0*\0\0\0\x0c"[..], &1.5_f32.to_be_bytes(), &[0, 5], &fields.concat()].concat();
    let linked_to = |next: u8| [&head[..], &[0, 0, 0, next]].concat();
    assert_eq!(read_volume(&linked_to(0)).unwrap().samples, array![[[1.5_f32]]].into());
    assert_refused(read_volume(&linked_to(12)), "directories overlap");
    assert_refused(read_volume(&linked_to(200)), "cut short");
}

#[test]
fn tiles_may_be_listed_as_strips() {
    let tags = [
        (Tag::ImageWidth, &[17][..]),
        (Tag::TileWidth, &[16]),
        (Tag::TileLength, &[16]),
        (Tag::Unknown(32997), &[1]),
    ];
    let bytes = tiff("", &[[[1; 256], [2; 256]].as_flattened()], &tags);
    let bytes = retagged(bytes, Tag::TileOffsets, Tag::StripOffsets);
    let bytes = retagged(bytes, Tag::TileByteCounts, Tag::StripByteCounts);
    let expected = Array3::from_shape_fn((1, 1, 17), |(.., x)| 1 + x as u8 / 16);
    assert_eq!(read_volume(&bytes).unwrap().samples, expected.into());
}

#[test]
fn strips_that_are_not_there_are_not_made_up() {
    let two_strips = [(Tag::ImageLength, &[2][..]), (Tag::RowsPerStrip, &[1])];
    assert_refused(row(1, &[1, 2], &two_strips), "lists 1 strips or tiles, but needs 2");
    assert_refused(row(1, &[1], &[(Tag::StripOffsets, &[0])]), "never written");
    assert_refused(row(1, &[1], &[(Tag::RowsPerStrip, &[0])]), "no size");
    let whole = four_pages("");
    for len in 1..whole.len() - 3 {
        assert!(read_volume(&whole[..len]).is_err(), "{len} bytes");
    }
}

#[test]
fn planes_in_padded_tiles_are_interleaved() {
    let tags = [
        (Tag::SamplesPerPixel, &[3][..]),
        (Tag::PhotometricInterpretation, &[2]),
        (Tag::PlanarConfiguration, &[2]),
        (Tag::TileWidth, &[16]),
        (Tag::TileLength, &[16]),
    ];
    let bytes = tiff("", &[[[1; 256], [2; 256], [3; 256]].as_flattened()], &tags);
    assert_eq!(images::read(&bytes).unwrap().samples, array![[[1_u8, 2, 3]]].into());
}

#[test]
fn lzw_tiles_are_read_to_their_last_row() {
    // Columns of 0 and 1 in turn, so that a code spans the last rows.
    let codes = [
        128, 0, 0, 48, 40, 36, 14, 13, 5, 132, 65, 225, 80, 152, 100, 46, 29, 13, 136, 67, 226, 81,
        24, 164, 78, 45, 21, 140, 69, 227, 81, 152, 228, 110, 61, 29, 128, 128,
    ];
    let tags = [
        (Tag::ImageWidth, &[20][..]),
        (Tag::ImageLength, &[16]),
        (Tag::Compression, &[5]),
        (Tag::TileWidth, &[16]),
        (Tag::TileLength, &[16]),
        (Tag::TileByteCounts, &[codes.len() as u16; 2]),
    ];
    let mut tiles = [[0; 256]; 2];
    tiles.iter_mut().for_each(|tile| tile[..codes.len()].copy_from_slice(&codes));
    let picture = images::read(&tiff("", &[tiles.as_flattened()], &tags)).unwrap();
    assert_eq!(picture.samples, Array3::from_shape_fn((16, 20, 1), |(_, x, _)| x as u8 % 2).into());
}

#[test]
fn bits_may_be_filled_from_the_low_end() {
    let bytes = tiff("", &[&[0b0000_0011]], &[(Tag::FillOrder, &[2])]);
    assert_eq!(images::read(&bytes).unwrap().samples, array![[[0b1100_0000_u8]]].into());
}

#[test]
fn what_is_not_supported_is_named() {
    assert_refused(images::read(&tiff("", &[&[0]], &[(Tag::Compression, &[34925])])), "LZMA");
    let deep = [(Tag::Unknown(32997), &[2][..]), (Tag::TileWidth, &[16]), (Tag::TileLength, &[16])];
    for tiles in [&[0; 256][..], &[0; 512]] {
        assert_refused(read_volume(&tiff("", &[tiles], &deep)), "ImageDepth");
    }
}
