use std::io::Cursor;

use gpuvision_formats::labels::Format;
use gpuvision_formats::volume::Scale;
use ndarray::{Array3, array};
use tiff::encoder::{Rational, TiffEncoder};
use tiff::tags::Tag;

use crate::{assert_refused, encode, images, read_volume, select};

/// A BigTIFF whose pages are one 8-bit pixel at 4 pixels a unit, unless `tags` say otherwise.
fn tiff(description: &str, pages: &[&[u8]], tags: &[(Tag, &[u16])]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new_big(&mut bytes).unwrap();
    for &data in pages {
        let mut page = encoder.image_directory().unwrap();
        let start = page.write_data(data).unwrap();
        let is_tiled = tags.iter().any(|&(tag, _)| tag == Tag::TileWidth);
        let (offsets, lens, len) = match is_tiled {
            true => (Tag::TileOffsets, Tag::TileByteCounts, 256),
            false => (Tag::StripOffsets, Tag::StripByteCounts, data.len()),
        };
        let starts: Vec<_> = (start..).step_by(len).take(data.len() / len).collect();
        page.write_tag(offsets, &starts[..]).unwrap();
        page.write_tag(lens, &vec![len as u64; starts.len()][..]).unwrap();
        for tag in [Tag::ImageWidth, Tag::ImageLength, Tag::PhotometricInterpretation] {
            page.write_tag(tag, 1_u16).unwrap();
        }
        for tag in [Tag::XResolution, Tag::YResolution] {
            page.write_tag(tag, Rational { n: 4, d: 1 }).unwrap();
        }
        page.write_tag(Tag::BitsPerSample, 8_u16).unwrap();
        page.write_tag(Tag::ImageDescription, description).unwrap();
        tags.iter().for_each(|&(tag, values)| page.write_tag(tag, values).unwrap());
        page.finish().unwrap();
    }
    bytes.into_inner()
}

fn four_pages(description: &str) -> Vec<u8> {
    tiff(description, &[&[0], &[1], &[2], &[3]], &[])
}

#[test]
fn plain_pages_are_slices_and_dpi_is_not_spacing() {
    let volume = read_volume(&four_pages("")).unwrap();
    assert_eq!((volume.samples.dim(), volume.geometry.spacing()), ((4, 1, 1), [1.0; 3]));
    assert_refused(images::read(&four_pages("")), "4 pages");
}

#[test]
fn a_hyperstack_has_channels_fastest_and_keeps_its_calibration() {
    let bytes = four_pages("ImageJ=1\nimages=4\nchannels=2\nslices=2\nunit=\\u00B5m\nspacing=3");
    let volume = select(&bytes, None, Some(1)).unwrap();
    assert_eq!(volume.samples, array![[[1_u8]], [[3]]].into());
    assert_eq!(volume.geometry.spacing(), [0.25, 0.25, 3.0]);
    let written = encode(Format::Tiff, volume.samples, &volume.geometry);
    assert_eq!(read_volume(&written).unwrap().geometry, volume.geometry);
    assert_refused(read_volume(&bytes), "--channel (0 to 1)");
}

#[test]
fn imagej_planes_may_follow_a_single_page() {
    let bytes = tiff("ImageJ=1\nimages=3\ncf=0\nc0=-32768.0\nc1=1.0", &[&[4, 5, 6]], &[]);
    let volume = read_volume(&bytes).unwrap();
    assert_eq!(volume.samples, array![[[4_u8]], [[5]], [[6]]].into());
    assert_eq!(volume.scale, Some(Scale { slope: 1.0, intercept: -32768.0 }));
    assert_refused(images::read(&bytes), "3 pages");
}

#[test]
fn ome_gives_the_order_and_the_spacing_in_one_unit() {
    let bytes = four_pages(
        r#"<OME><Image><Pixels DimensionOrder="XYZCT" SizeZ="2" SizeC="2" SizeT="1"
           PhysicalSizeX="0.5" PhysicalSizeZ="2" PhysicalSizeZUnit="mm"/></Image></OME>"#,
    );
    let volume = select(&bytes, None, Some(1)).unwrap();
    assert_eq!(volume.samples, array![[[2_u8]], [[3]]].into());
    assert_eq!(volume.geometry.spacing().map(|size| size as f32), [0.5, 1.0, 2000.0]);
}

#[test]
fn a_4d_array_is_not_run_together() {
    let bytes = four_pages(r#"{"shape": [2, 2, 1, 1]}"#);
    assert_eq!(select(&bytes, Some(1), None).unwrap().samples, array![[[2_u8]], [[3]]].into());
    assert_refused(read_volume(&bytes), "--frame");
}

#[test]
fn missing_pages_are_noticed() {
    assert_refused(read_volume(&four_pages("ImageJ=1\nimages=5")), "lists 5 planes, but it has 4");
}

#[test]
fn palette_and_min_is_white_pages_keep_their_values() {
    let one_bit = |photometric| {
        let tags = [
            (Tag::BitsPerSample, &[1][..]),
            (Tag::PhotometricInterpretation, &[photometric]),
            (Tag::ColorMap, &[0, 0xffff, 0, 0x8080, 0, 0]),
        ];
        let picture = images::read(&tiff("", &[&[0x80]], &tags)).unwrap();
        assert_eq!(picture.samples, array![[[1_u8]]].into());
        picture.into_colours().samples
    };
    assert_eq!(one_bit(3), array![[[255_u8, 128, 0]]].into());
    assert_eq!(one_bit(0), array![[[0_u8, 0, 0]]].into());

    let tags = [(Tag::BitsPerSample, &[16][..]), (Tag::PhotometricInterpretation, &[0])];
    let deep = images::read(&tiff("", &[&35_u16.to_ne_bytes()], &tags)).unwrap();
    assert_eq!(deep.samples, array![[[35_u16]]].into());
    assert_eq!(deep.into_colours().samples, array![[[65_500_f64]]].into());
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
fn a_palette_may_have_alpha_beside_it() {
    let tags = [
        (Tag::SamplesPerPixel, &[2][..]),
        (Tag::PhotometricInterpretation, &[3]),
        (Tag::ExtraSamples, &[2]),
        (Tag::ColorMap, &[0, 0xffff, 0, 0, 0, 0]),
    ];
    let bytes = tiff("", &[&[1, 9]], &tags);
    assert_eq!(images::read(&bytes).unwrap().samples, array![[[255_u8, 0, 0, 9]]].into());
    assert_eq!(read_volume(&bytes).unwrap().samples, array![[[76_u8]]].into());
}

#[test]
fn cmyk_becomes_rgb() {
    let tags = [(Tag::SamplesPerPixel, &[4][..]), (Tag::PhotometricInterpretation, &[5])];
    let bytes = tiff("", &[&[0, 255, 255, 55]], &tags);
    assert_eq!(images::read(&bytes).unwrap().samples, array![[[200_u8, 0, 0, 255]]].into());
    assert_eq!(read_volume(&bytes).unwrap().samples, array![[[60_u8]]].into());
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
