//! OME-TIFF, in one file or a set.

use std::io::Cursor;

use gpuvision_formats::Result;
use gpuvision_formats::labels::Format;
use gpuvision_formats::volume::{Selection, Volume};
use ndarray::array;
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::tiff::{four_pages, retagged, tiff};
use crate::{assert_refused, encode, read_volume, select, with_files};

fn xml(uuid: &str, sizes: &str, blocks: &str) -> String {
    format!(
        r#"<OME UUID="{uuid}"><Image><Pixels DimensionOrder="XYZCT" PhysicalSizeX="0.5"
           PhysicalSizeY="0.5" {sizes}>{blocks}</Pixels></Image></OME>"#
    )
}

/// Planes from a position on, in the file whose UUID is its name.
fn block(position: &str, file: &str) -> String {
    format!(r#"<TiffData {position}><UUID FileName="{file}">{file}</UUID></TiffData>"#)
}

/// Reads the first of the files, or their folder.
fn read(files: &[(&str, Vec<u8>)], folder: bool, channel: Option<usize>) -> Result<Volume> {
    let files: Vec<_> = files.iter().map(|(name, bytes)| (*name, &bytes[..])).collect();
    with_files(&files, |path| {
        let path = if folder { path.parent().unwrap() } else { path };
        gpuvision_formats::read_volume(path, Selection { channel, ..Selection::default() })
    })
}

#[test]
fn of_two_descriptions_omes_counts_in_either_order() {
    let ome = xml("a", r#"SizeZ="2" SizeC="2" PhysicalSizeZ="3""#, "");
    for [first, second] in [[&ome, "ImageJ=1\nunit=cm"], ["ImageJ=1\nunit=cm", &ome]] {
        let mut bytes = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
        for value in 0..4 {
            let mut page = encoder.new_image::<colortype::Gray8>(1, 1).unwrap();
            page.encoder().write_tag(Tag::ImageDescription, first).unwrap();
            page.encoder().write_tag(Tag::Make, second).unwrap();
            page.write_data(&[value]).unwrap();
        }
        let bytes = retagged(bytes.into_inner(), Tag::Make, Tag::ImageDescription);
        let volume = select(&bytes, None, Some(1)).unwrap();
        assert_eq!(volume.samples, array![[[2_u8]], [[3]]].into());
        assert_eq!(volume.geometry.spacing(), [0.5, 0.5, 3.0]);
    }
}

#[test]
fn planes_may_be_on_any_page_and_the_last_may_be_missing() {
    let blocks = r#"<TiffData FirstZ="1" IFD="0" PlaneCount="3"/><TiffData IFD="3"/>"#;
    let bytes = four_pages(&xml("a", r#"SizeZ="2" SizeT="3""#, blocks));
    assert_eq!(select(&bytes, Some(0), None).unwrap().samples, array![[[3_u8]], [[0]]].into());
    assert_refused(select(&bytes, Some(2), None), "lists 6 planes, but it has 4");
}

#[test]
fn a_file_for_each_slice_is_read_as_a_folder_in_the_order_of_its_xml() {
    let blocks = block(r#"IFD="0""#, "b.tif") + &block(r#"FirstZ="1" IFD="0""#, "a.tif");
    // Each has room for a second plane behind its page.
    let file = |name, value| (name, tiff(&xml(name, r#"SizeZ="2""#, &blocks), &[&[value, 9]], &[]));
    let set = [file("a.tif", 1), file("b.tif", 2), ("c.tif", tiff("", &[&[3]], &[]))];
    let volume = read(&set[..2], true, None).unwrap();
    assert_eq!(volume.samples, array![[[2_u8]], [[1]]].into());
    assert!(volume.geometry.lacks_slice_step());
    assert_refused(read(&set, false, None), "is in b.tif: give a folder");
    assert_refused(read(&set[..1], true, None), "is in b.tif");
    assert_refused(read(&set, true, None), "c.tif: it is not of the OME-TIFF set");
}

#[test]
fn a_file_for_each_channel_is_that_channel_and_their_folder_has_both() {
    let blocks = block("", "a.tif") + &block(r#"FirstC="1""#, "b.tif");
    let file = |name, value: u8| {
        let description = xml(name, r#"SizeZ="2" SizeC="2""#, &blocks);
        (name, tiff(&description, &[&[value], &[value + 1]], &[]))
    };
    let set = [file("b.tif", 7), file("a.tif", 1)];
    assert_eq!(read(&set, false, None).unwrap().samples, array![[[7_u8]], [[8]]].into());
    assert_eq!(read(&set, true, Some(1)).unwrap().samples, array![[[7_u8]], [[8]]].into());
    assert_refused(read(&set, true, None), "--channel (0 to 1)");
    assert_refused(read(&set, false, Some(0)), "is in a.tif");
}

#[test]
fn of_several_images_a_file_is_the_one_that_it_holds() {
    let image = |size, file| {
        format!(
            r#"<Image><Pixels SizeZ="4" PhysicalSizeZ="{size}">{}</Pixels></Image>"#,
            block("", file)
        )
    };
    let file = |other| {
        [("b.tif", four_pages(&format!("<OME>{}{}</OME>", image(2, other), image(3, "b.tif"))))]
    };
    assert_eq!(read(&file("a.tif"), false, None).unwrap().geometry.spacing()[2], 3.0);
    assert_refused(read(&file("b.tif"), false, None), "holds 2 OME images");
}

#[test]
fn the_xml_may_be_in_a_file_beside_it() {
    let pointer = r#"<OME UUID="a.tif"><BinaryOnly MetadataFile="all.ome"/></OME>"#;
    let whole = xml("all", r#"SizeZ="2" SizeC="2""#, &block("", "a.tif"));
    let files = [("a.tif", four_pages(pointer)), ("all.ome", whole.into_bytes())];
    assert_eq!(read(&files, false, Some(1)).unwrap().samples, array![[[2_u8]], [[3]]].into());
    assert_refused(read(&files[..1], false, None), "in all.ome, which is not beside it");
}

#[test]
fn labels_get_omes_description_in_ascii() {
    let scan = read_volume(&four_pages("ImageJ=1\nunit=micron\nspacing=3")).unwrap();
    let bytes = encode(Format::OmeTiff, scan.samples.clone(), &scan.geometry);
    assert_eq!(read_volume(&bytes).unwrap(), scan);
    let mut decoder = tiff::decoder::Decoder::new(Cursor::new(bytes)).unwrap();
    let text = decoder.get_tag_ascii_string(Tag::ImageDescription).unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    let pixels = document.descendants().find(|node| node.has_tag_name("Pixels")).unwrap();
    let found =
        ["Type", "SizeZ", "PhysicalSizeZ", "PhysicalSizeZUnit"].map(|it| pixels.attribute(it));
    assert_eq!(found, ["uint8", "4", "3", "\u{b5}m"].map(Some));
}
