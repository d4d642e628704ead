//! `--roi` on volumes.

use gpuvision_formats::labels::Format;
use gpuvision_formats::read_volume;
use gpuvision_formats::volume::{self, Geometry};
use ndarray::{Array3, s};

use crate::sandbox::{Sandbox, column};

/// `boxes.nii` has two that touch, of the values 1 and 2, and a third in its first voxel.
pub(crate) fn boxes() -> Sandbox {
    let (sandbox, mut boxes) = (Sandbox::with(&[]), Array3::<u8>::zeros((8, 10, 12)));
    boxes.slice_mut(s![3..6, 4..7, 5..7]).fill(1);
    boxes.slice_mut(s![3..6, 4..7, 7..10]).fill(2);
    boxes[(0, 0, 0)] = 3;
    for (name, depth) in [("boxes.nii", 8), ("shorter.nii", 7)] {
        let (mut file, samples) = (Vec::new(), boxes.slice(s![..depth, .., ..]).to_owned().into());
        let geometry = Geometry::placed([100.0, 200.0, 300.0], 2.0);
        volume::write(&mut file, Format::Nifti, &samples, &geometry).unwrap();
        sandbox.write(name, file);
    }
    sandbox
}

#[test]
fn tables_keep_the_wholes_coordinates_and_have_the_parts_border() {
    let sandbox = boxes();
    for command in [
        "measure boxes.nii --image boxes.nii --contacts contacts.csv",
        "watershed boxes.nii --markers boxes.nii --mask boxes.nii --table - -o part.nii",
        "lanecc boxes.nii --by-value",
    ] {
        let table = sandbox.run(&format!("{command} --roi 4,3,2,5,6,5"));
        assert_eq!(column(&table, "centroid_x"), [5.5, 7.5], "{command}");
        assert_eq!([column(&table, "min_y"), column(&table, "max_z")], [[4.0; 2], [5.0; 2]]);
        if !command.starts_with("lanecc") {
            assert_eq!(column(&table, "world_x"), [111.0, 115.0]);
            let touches: Vec<_> = table.lines().skip(1).map(|row| row.contains("true")).collect();
            assert_eq!(touches, [false, true]);
        }
    }
    assert_eq!(column(&sandbox.text("contacts.csv"), "centroid_x"), [6.5]);
    let labels = read_volume(&sandbox.path("part.nii"), Default::default()).unwrap();
    assert_eq!(labels.samples.dim(), (5, 6, 5));
    assert_eq!(labels.geometry.to_world().unwrap().map(|row| row[3]), [108.0, 206.0, 304.0]);
}

#[test]
fn one_slice_of_a_volume_keeps_its_z() {
    assert_eq!(column(&boxes().run("lanecc boxes.nii --roi 0,0,4,12,10,1"), "centroid_z"), [4.0]);
}

#[test]
fn a_picture_is_cut_by_four_numbers_or_six() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("mask.pgm", "P2 4 3 9  1 0 0 0  0 0 2 2  0 0 0 0\n");
    assert_eq!(column(&sandbox.run("measure mask.pgm --roi 1,1,3,2"), "centroid_x"), [2.5]);
    let tables = [("1,1,3,2", (1, 3, 4)), ("1,1,0,3,2,1", (1, 2, 3))].map(|(roi, dim)| {
        let table = sandbox.run(&format!("lanecc mask.pgm --roi {roi} --labels found.npy"));
        let labels = read_volume(&sandbox.path("found.npy"), Default::default()).unwrap();
        assert_eq!(labels.samples.dim(), dim);
        table
    });
    assert_eq!(tables[0], tables[1]);
}

#[test]
fn a_part_that_does_not_suit_is_refused() {
    let sandbox = boxes();
    for (arguments, code, cause) in [
        ("measure boxes.nii --roi 4,3,2,9,6,5", 1, "12x10x8"),
        ("measure boxes.nii --roi 0,0,2,2", 1, "six numbers"),
        ("lanecc boxes.nii --roi 0,0,2,2", 1, "six numbers"),
        (
            "measure boxes.nii --roi 0,0,0,2,2,2 --image shorter.nii",
            1,
            "shorter.nii: it is 12x10x7",
        ),
        (
            "watershed boxes.nii --roi 0,0,0,2,2,2 --mask shorter.nii",
            1,
            "shorter.nii: it is 12x10x7",
        ),
        ("measure boxes.nii --level 1", 1, "it has one level"),
        ("measure boxes.nii --roi 0,0,0,2,0,2", 2, "at least 1"),
        ("measure boxes.nii --roi 0,0,0,2,2", 2, "expected 6"),
        ("lanecc boxes.nii --roi 0,0,0,2,2,1 --lanes a.json", 2, "X,Y,W,H"),
    ] {
        let message = sandbox.refusal(arguments, code);
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}
