//! Every format that the program writes, in every role that could read it.

use crate::sandbox::{Sandbox, column};

#[test]
fn the_labels_of_a_volume_serve_as_a_volume_a_mask_and_markers() {
    let sandbox = Sandbox::with(&["grains.nii.gz"]);
    let names = ["a.npy", "a.nii", "a.nii.gz", "a.tif", "a.ome.tif", "a.nrrd"];
    let outputs = names.map(|name| format!("-o {name}")).join(" ");
    sandbox.run(&format!("watershed grains.nii.gz --relief distance --depth 0.5 {outputs}"));
    for role in ["", "grains.nii.gz --mask", "grains.nii.gz --markers"] {
        let flooded = names.map(|name| {
            sandbox.run(&format!("watershed {role} {name} -o out.npy --threads 2"));
            sandbox.bytes("out.npy")
        });
        assert!(flooded.iter().all(|labels| *labels == flooded[0]), "{role}");
    }
}

#[test]
fn the_labels_of_a_picture_serve_every_command_alone_and_as_slices() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("a.pgm", "P2 4 2 9\n5 0 0 7\n5 0 7 7\n");
    for name in ["b.npy", "b.png", "b.tif", "b.ome.tif", "b.nii", "b.nii.gz", "b.nrrd"] {
        sandbox.run(&format!("lanecc a.pgm --labels {name}"));
        let table =
            sandbox.run(&format!("watershed a.pgm --mask {name} --markers {name} --table -"));
        assert_eq!(column(&table, "voxels"), [2.0, 3.0], "{name}");
    }
    for name in ["b.npy", "b.png", "b.tif", "b.ome.tif"] {
        assert_eq!(column(&sandbox.run(&format!("lanecc {name}")), "value"), [1.0, 2.0], "{name}");
        sandbox.run(&format!("hough {name}"));
        sandbox.run(&format!("evolve {name} --importance {name} -n 1 --effort fast"));
    }
    for format in ["png", "tif"] {
        for slice in [1, 2] {
            sandbox.run(&format!("lanecc a.pgm --labels {format}/{slice}.{format}"));
        }
        let roles = format!("watershed {format} --mask {format} --markers {format} --table -");
        assert_eq!(column(&sandbox.run(&roles), "voxels"), [4.0, 6.0], "{format}");
    }
}

#[test]
fn sites_and_their_table_serve_as_sites() {
    let sandbox = Sandbox::with(&["ring.tet"]);
    let outputs = "-o a.xyz -o a.csv -o a.ply -o a.npy --table cells.csv";
    sandbox.run(&format!("lloyd ring.tet --count 20 -n 1 {outputs}"));
    for name in ["a.xyz", "a.csv", "a.ply", "a.npy", "cells.csv"] {
        assert_eq!(sandbox.run(&format!("lloyd ring.tet {name} -n 0")), sandbox.text("a.xyz"));
    }
}

#[test]
fn a_drawing_serves_as_a_picture_and_as_a_start() {
    let sandbox = Sandbox::with(&["chelsea.png"]);
    sandbox.run("evolve chelsea.png -n 3 --effort fast -o a.png -o a.json");
    sandbox.run("evolve a.png --importance a.png --resume a.json --generations 0 -o b.json");
    assert_eq!(sandbox.json("a.json")["shapes"], sandbox.json("b.json")["shapes"]);
}
