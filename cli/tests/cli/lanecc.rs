use gpuvision_formats::image;
use ndarray::array;

use crate::sandbox::{Sandbox, column};

const MASK: &str = "P2 4 2 255\n7 7 0 0\n0 0 9 0\n";

#[test]
fn the_table_has_a_row_for_each_component() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("mask.pgm", MASK);
    assert_eq!(
        sandbox.run("lanecc mask.pgm --connectivity 4"),
        "file,label,value,area,x,y,width,height,centroid_x,centroid_y,orientation,major_axis,minor_axis\n\
         mask.pgm,1,7,2,0,0,2,1,0.5,0.0,0.0,2.0,0.0\n\
         mask.pgm,2,9,1,2,1,1,1,2.0,1.0,0.0,0.0,0.0\n"
    );
    assert_eq!(column(&sandbox.run("lanecc mask.pgm"), "area"), [3.0]);
}

#[test]
fn the_label_image_keeps_its_size_under_a_region() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("mask.pgm", MASK);
    sandbox.run("lanecc mask.pgm --connectivity 4 --roi 1,0,3,2 --labels labels.png");
    let expected = array![[[0_u16], [1], [0], [0]], [[0], [0], [2], [0]]];
    assert_eq!(image::read(&sandbox.path("labels.png")).unwrap().samples, expected.into());
    assert!(sandbox.refusal("lanecc mask.pgm --roi 1,0,4,2", 2).contains("4x2"));
}

#[test]
fn a_colour_is_one_cell() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("mask.ppm", "P3 1 1 255\n0 20 30\n");
    assert!(sandbox.run("lanecc mask.ppm").contains("mask.ppm,1,\"0,20,30\",1,"));
}

#[test]
fn a_damaged_mask_is_refused() {
    Sandbox::with(&["road.png"])
        .assert_damage_is_refused("road.png", "lanecc road.png -o table.csv --labels labels.tif");
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_writes_the_same_files() {
    Sandbox::with(&["road.png"])
        .assert_devices_agree("lanecc road.png --labels labels.npy", &["labels.npy"]);
}
