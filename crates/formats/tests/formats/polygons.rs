use gpuvision_formats::polygons::{self, Format};
use ply_rs::parser::Parser;
use ply_rs::ply::{DefaultElement, Property};

use crate::{ClosedPipe, assert_refused, vtu_array};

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
    let file = write(Format::Vtu);
    assert_eq!(vtu_array::<usize>(&file, "offsets"), [3, 303]);
    assert_eq!(vtu_array::<u8>(&file, "types"), [7, 7]);
    assert_eq!(vtu_array::<i32>(&file, "site"), [7, 9]);
}

#[test]
fn polyhedra_list_their_points_and_faces_across_blocks() {
    // Pyramids, of which the first is longer than a block.
    let sides: Vec<u32> = [30_000].into_iter().chain((0..40_000).map(|it| 3 + it % 7)).collect();
    let (mut corners, mut polygon_ends, mut cell_ends) = (vec![], vec![], vec![]);
    let (mut faces, mut face_ends, mut members, mut member_ends) = (vec![], vec![], vec![], vec![]);
    for &apex in &sides {
        faces.push(apex + 1);
        let walls = (0..apex).map(|corner| vec![corner, (corner + 1) % apex, apex]);
        for polygon in walls.chain([(0..apex).rev().collect()]) {
            faces.push(polygon.len() as u32);
            faces.extend(&polygon);
            corners.extend(polygon);
            polygon_ends.push(corners.len());
        }
        members.extend(0..=apex);
        cell_ends.push(polygon_ends.len());
        face_ends.push(faces.len());
        member_ends.push(members.len());
    }
    let points: Vec<_> = (0..=30_000).map(|x| [x.into(), 0.1, 0.2]).collect();
    let mut file = Vec::new();
    polygons::write_polyhedra(&mut file, &points, &corners, &polygon_ends, &cell_ends, &sides)
        .unwrap();
    assert!(vtu_array::<[f64; 3]>(&file, "Points") == points);
    for (name, expected) in [("connectivity", members), ("faces", faces), ("site", sides)] {
        assert!(vtu_array::<u32>(&file, name) == expected, "{name}");
    }
    assert!(vtu_array::<usize>(&file, "offsets") == member_ends);
    assert!(vtu_array::<usize>(&file, "faceoffsets") == face_ends);
    assert!(vtu_array::<u8>(&file, "types") == [42; 40_001]);
}

#[test]
fn there_may_be_no_polyhedra() {
    let mut file = Vec::new();
    polygons::write_polyhedra(&mut file, &[], &[], &[], &[], &[]).unwrap();
    assert!(vtu_array::<u32>(&file, "faces").is_empty());
    let outcome = polygons::write_polyhedra(ClosedPipe, &[], &[], &[], &[], &[]);
    assert_refused(outcome, "cannot be written");
}
