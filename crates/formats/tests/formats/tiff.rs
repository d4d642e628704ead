use std::io::Cursor;

use gpuvision_formats::labels::Format;
use gpuvision_formats::volume::Scale;
use ndarray::array;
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
