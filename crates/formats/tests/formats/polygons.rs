use base64::prelude::{BASE64_STANDARD, Engine};
use gpuvision_formats::polygons::{self, Format};
use ply_rs::parser::Parser;
use ply_rs::ply::{DefaultElement, Property};

/// A triangle of site 7, and a polygon of site 9 with 300 corners.
fn write(format: Format) -> Vec<u8> {
    let corners: Vec<_> = [2, 1, 0].into_iter().chain(0..300).collect();
    let mut bytes = Vec::new();
    polygons::write(&mut bytes, format, &[[0.1; 3]; 300], &corners, &[3, 303], &[7, 9]).unwrap();
    bytes
}

#[test]
fn a_long_ply_face_is_cut_along_a_diagonal() {
    let ply = Parser::<DefaultElement>::new().read_ply(&mut &write(Format::Ply)[..]).unwrap();
    assert_eq!(ply.payload["vertex"][299]["z"], Property::Double(0.1));
    let faces: Vec<_> = (ply.payload["face"].iter())
        .map(|face| (face["vertex_indices"].to_u32_list().unwrap(), face["site"].clone()))
        .collect();
    let expected = [
        (vec![2, 1, 0], Property::Int(7)),
        ((0..255).collect(), Property::Int(9)),
        ([0].into_iter().chain(254..300).collect(), Property::Int(9)),
    ];
    assert_eq!(faces, expected);
}

#[test]
fn a_vtu_array_follows_its_length_in_bytes() {
    let text = String::from_utf8(write(Format::Vtu)).unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    let array = |name| {
        let node = document.descendants().find(|node| node.attribute("Name") == Some(name));
        let bytes = BASE64_STANDARD.decode(node.unwrap().text().unwrap().trim()).unwrap();
        assert_eq!(bytes[..8], (bytes.len() as u64 - 8).to_ne_bytes());
        bytes[8..].to_vec()
    };
    assert_eq!(array("offsets"), [3, 303].map(usize::to_ne_bytes).concat());
    assert_eq!(array("types"), [7, 7]);
    assert_eq!(array("site"), [7, 9].map(i32::to_ne_bytes).concat());
}
