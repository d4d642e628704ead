use ndarray::array;
use serde_json::{Value, json};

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
    assert_eq!(
        gpuvision_formats::read_picture(&sandbox.path("labels.png")).unwrap().samples,
        expected.into()
    );
    assert!(sandbox.refusal("lanecc mask.pgm --roi 1,0,4,2", 1).contains("4x2"));
}

#[test]
fn a_colour_is_one_cell() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("mask.ppm", "P3 1 1 255\n0 20 30\n");
    assert!(sandbox.run("lanecc mask.ppm").contains("mask.ppm,1,\"0,20,30\",1,"));
}

#[test]
fn the_options_choose_the_foreground() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("mask.pgm", "P2 5 1 1000\n0 499 500 0 1000\n");
    let values = |options| column(&sandbox.run(&format!("lanecc mask.pgm {options}")), "value");
    assert_eq!(values("--threshold 50%"), [500.0, 1000.0]);
    assert_eq!(values("--threshold 501"), [1000.0]);
    assert_eq!(values("--by-value --ignore 1000"), [499.0, 500.0]);
    assert_eq!(values("--background 499 --min-area 2"), [500.0]);
    assert!(sandbox.refusal("lanecc mask.pgm --ignore 1,2,3", 1).contains("no R,G,B"));
    assert!(
        sandbox
            .refusal("lanecc mask.pgm", 0)
            .contains("60% of the image is foreground; see --background")
    );
}

#[test]
fn outlines_are_a_line_a_component() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("mask.pgm", MASK);
    sandbox.run("lanecc mask.pgm --outlines outlines.jsonl");
    let expected =
        json!({ "file": "mask.pgm", "label": 1, "y": 0, "left": [0, 2], "right": [1, 2] });
    assert_eq!(sandbox.json("outlines.jsonl"), expected);
}

#[test]
fn a_batch_collects_tusimple_lanes_and_writes_culane_files_apart() {
    let sandbox = Sandbox::with(&["road.png"]);
    sandbox.write("clips/7/20.png", sandbox.bytes("road.png"));
    let printed = sandbox.run(
        "lanecc road.png clips/7/20.png --lanes - --lanes {dir}/{stem}.lines.txt --rows 400:700:100 \
         --frame-size 1280x720 --raw-file {dir}/{stem}.jpg --report {stem}.json",
    );
    let frames: Vec<Value> = printed.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((frames.len(), &frames[1]["raw_file"]), (2, &json!("clips/7/20.jpg")));
    assert_eq!(frames[1]["h_samples"], json!([400, 500, 600, 700]));
    assert_eq!(sandbox.text("clips/7/20.lines.txt").lines().count(), 4);
    assert_eq!(sandbox.json("20.json")["lanes"], 4);
}

#[test]
fn lanes_that_cannot_be_given_are_refused() {
    let sandbox = Sandbox::with(&["road.png"]);
    sandbox.write("flat.txt", "1 2 3\n2 4 6\n0 0 1\n");
    for (options, code, cause) in [
        ("--lanes a.jsonl --homography flat.txt", 1, "flat.txt: the matrix is singular"),
        ("--lanes a.json --homography flat.txt", 2, "only native lanes"),
        ("--lanes a.json --rows 0:5000:10", 1, "rows 0 to 5000 do not lie in the frame"),
        ("--lanes a.json --rows 0:50:0", 2, "the step of --rows"),
        ("--rows 0:50:1", 2, "--lanes"),
    ] {
        let message = sandbox.refusal(&format!("lanecc road.png {options}"), code);
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(sandbox.files(), ["flat.txt", "road.png"]);
}

#[test]
fn a_damaged_mask_is_refused() {
    Sandbox::with(&["road.png"])
        .assert_damage_is_refused("road.png", "lanecc road.png -o table.csv --labels labels.tif");
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_writes_the_same_files() {
    Sandbox::with(&["road.png"]).assert_devices_agree(
        "lanecc road.png --by-value --labels labels.npy --outlines outlines.jsonl --lanes a.txt",
        &["labels.npy", "outlines.jsonl", "a.txt"],
    );
}

#[test]
fn a_pnm_that_ends_inside_a_comment_is_cut_short() {
    let sandbox = Sandbox::with(&[]);
    for header in ["P2\n# Made by", "P6\n3 2 #", "P7\n# Made by"] {
        sandbox.write("cut.pnm", header);
        let mut command = sandbox.command("lanecc cut.pnm");
        command.timeout(std::time::Duration::from_secs(60)).assert().code(1);
    }
}
