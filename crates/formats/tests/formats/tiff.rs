use std::io::Cursor;

use gpuvision_formats::labels::Format;
use gpuvision_formats::volume::Scale;
use ndarray::array;
use tiff::encoder::{Rational, TiffEncoder};
use tiff::tags::Tag;

use crate::{assert_refused, encode, images, read_volume, select};

/// A BigTIFF whose pages are one 8-bit pixel at 4 pixels a unit, unless `tags` say otherwise.
pub(crate) fn tiff(description: &str, pages: &[&[u8]], tags: &[(Tag, &[u16])]) -> Vec<u8> {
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

pub(crate) fn four_pages(description: &str) -> Vec<u8> {
    tiff(description, &[&[0], &[1], &[2], &[3]], &[])
}

/// Gives every field of one tag another, which our encoder cannot do. It looks for a tag's code
/// followed by one of the types that [`tiff`] writes.
pub(crate) fn retagged(mut bytes: Vec<u8>, from: Tag, to: Tag) -> Vec<u8> {
    let entries = [2_u16, 3, 16].map(|kind| [from.to_u16(), kind].map(u16::to_ne_bytes).concat());
    let at = |bytes: &[u8]| bytes.windows(4).position(|it| entries.iter().any(|entry| entry == it));
    assert!(at(&bytes).is_some(), "there is no {from:?}");
    while let Some(start) = at(&bytes) {
        bytes[start..][..2].copy_from_slice(&to.to_u16().to_ne_bytes());
    }
    bytes
}

pub(crate) const RGB: [(Tag, &[u16]); 2] =
    [(Tag::SamplesPerPixel, &[3]), (Tag::PhotometricInterpretation, &[2])];

#[test]
fn plain_pages_are_slices_and_dpi_is_not_spacing() {
    let volume = read_volume(&four_pages("")).unwrap();
    assert_eq!((volume.samples.dim(), volume.geometry.spacing()), ((4, 1, 1), [1.0; 3]));
    assert_refused(images::read(&four_pages("")), "4 frames");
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
    assert_refused(images::read(&bytes), "3 frames");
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
fn a_palette_of_16_bits_gives_colours_of_16_bits() {
    let mut map = vec![0; 3 << 16];
    (map[300], map[(1 << 16) + 300], map[(2 << 16) + 300]) = (1001, 2002, 65_535);
    let tags = [
        (Tag::BitsPerSample, &[16][..]),
        (Tag::PhotometricInterpretation, &[3]),
        (Tag::ColorMap, &map),
    ];
    let page = |description| tiff(description, &[&300_u16.to_ne_bytes()], &tags);
    let picture = images::read(&page("")).unwrap();
    assert_eq!(picture.samples, array![[[300_u16]]].into());
    assert_eq!(picture.into_colours().samples, array![[[1001_u16, 2002, 65_535]]].into());
    assert_eq!(select(&page(""), None, Some(1)).unwrap().samples, array![[[2002_u16]]].into());
    assert_eq!(read_volume(&page("ImageJ=1")).unwrap().samples, array![[[300_u16]]].into());
}

#[test]
fn imagej_needs_no_count_of_images_and_may_have_slices_fastest() {
    for (fields, second_channel) in [
        ("channels=2\nslices=2", [1_u8, 3]),
        ("channels=2", [1, 3]),
        ("channels=2\nslices=2\norder=zct", [2, 3]),
    ] {
        let bytes = four_pages(&format!("ImageJ=1\n{fields}"));
        let [near, far] = second_channel;
        assert_eq!(
            select(&bytes, None, Some(1)).unwrap().samples,
            array![[[near]], [[far]]].into()
        );
        assert_refused(read_volume(&bytes), "--channel (0 to 1)");
    }
    assert_refused(read_volume(&four_pages("ImageJ=1\nframes=4")), "--frame (0 to 3)");
    assert_refused(read_volume(&four_pages("ImageJ=1\nchannels=3")), "but it has 4");
}

#[test]
fn pixels_a_centimetre_are_converted_to_imagejs_unit() {
    let spacing = |unit, tags_unit| {
        let description = format!("ImageJ=1\nunit={unit}\nspacing=2");
        let bytes = tiff(&description, &[&[0], &[1]], &[(Tag::ResolutionUnit, &[tags_unit])]);
        read_volume(&bytes).unwrap().geometry.spacing()
    };
    assert_eq!(spacing("um", 3), [2500.0, 2500.0, 2.0]);
    assert_eq!(spacing("mm", 3), [2.5, 2.5, 2.0]);
    assert_eq!(spacing("cm", 3), [0.25, 0.25, 2.0]);
    assert_eq!(spacing("um", 1), [0.25, 0.25, 2.0]);
}

#[test]
fn channels_that_are_stored_as_rgb_are_not_mixed() {
    let ome = |channels: &str| format!(r#"<OME><Pixels SizeC="3">{channels}</Pixels></OME>"#);
    let page = |description: &str| tiff(description, &[&[255, 0, 7]], &RGB);
    for description in [
        "ImageJ=1\nchannels=3\nmode=composite",
        "ImageJ=1\nimages=3\nchannels=3\nslices=1",
        r#"{"shape": [1, 1, 3], "axes": "YXC"}"#,
        &ome(&"<Channel/>".repeat(3)),
    ] {
        assert_refused(read_volume(&page(description)), "--channel (0 to 2)");
        let picked = select(&page(description), None, Some(2)).unwrap();
        assert_eq!(picked.samples, array![[[7_u8]]].into(), "{description}");
    }
    let miscounted = r#"<OME><Pixels SizeC="1"><Channel/></Pixels></OME>"#;
    for photograph in [
        "ImageJ=1",
        miscounted,
        r#"{"shape": [1, 1, 3]}"#,
        &ome(r#"<Channel SamplesPerPixel="3"/>"#),
    ] {
        assert_eq!(read_volume(&page(photograph)).unwrap().samples, array![[[77_u8]]].into());
    }
}

#[test]
fn the_fields_behind_a_page_are_not_more_planes() {
    let bytes = tiff("ImageJ=1\nimages=30", &[&[4]], &[]);
    assert_refused(read_volume(&bytes), "lists 30 planes, but it has 1");
    assert_eq!(images::read(&bytes).unwrap().samples, array![[[4_u8]]].into());
}
