//! Zarr as an input, and as labels.

use std::process::Command;
use std::time::Duration;

use serde_json::json;

use crate::parts::boxes;
use crate::sandbox::{Sandbox, column, kill, program};

/// An array of bytes in which no chunk has been written.
fn put_array(sandbox: &Sandbox, name: &str, shape: &[u64], chunks: &[u64], fill: u8) {
    let metadata = json!({
        "zarr_format": 2, "shape": shape, "chunks": chunks, "dtype": "|u1", "order": "C",
        "compressor": null, "filters": null, "fill_value": fill,
    });
    sandbox.write(&format!("{name}/.zarray"), metadata.to_string());
}

#[test]
fn labels_of_a_part_are_measured_in_their_place() {
    let sandbox = boxes();
    sandbox.run("lanecc boxes.nii --by-value --roi 4,3,2,7,6,5 --labels part.zarr/");
    let table = sandbox.run("measure part.zarr/");
    assert_eq!(
        [column(&table, "world_x"), column(&table, "volume")],
        [[111.0, 116.0], [144.0, 216.0]]
    );
    sandbox.run("watershed part.zarr");
    assert_eq!(sandbox.files(), ["boxes.nii", "part.labels.zarr", "part.zarr", "shorter.nii"]);
}

#[test]
fn cells_are_written_as_zarr_too() {
    let sandbox = Sandbox::with(&["ring.tet"]);
    let [in_zarr, in_nrrd] = ["cells.zarr", "cells.nrrd"].map(|name| {
        sandbox.run(&format!("lloyd ring.tet --count 9 -n 0 --labels {name} --voxel 0.1"));
        column(&sandbox.run(&format!("measure {name}")), "world_x")
    });
    assert_eq!((in_zarr.len(), in_zarr), (9, in_nrrd));
}

#[test]
fn a_level_is_taken_from_each_file_that_has_levels() {
    let sandbox = Sandbox::with(&[]);
    let image = json!({ "axes": ["y", "x"], "datasets": [{ "path": "0" }, { "path": "1" }] });
    sandbox.write("scan/.zgroup", r#"{"zarr_format": 2}"#);
    sandbox.write("scan/.zattrs", json!({ "multiscales": [image] }).to_string());
    put_array(&sandbox, "scan/0", &[4, 4], &[2, 2], 10);
    put_array(&sandbox, "scan/1", &[2, 2], &[2, 2], 20);
    sandbox.run("lanecc scan --level 1 --labels coarse.tif");
    sandbox.run("watershed scan --level 1 --mask coarse.tif");
    assert_eq!(column(&sandbox.run("measure coarse.tif --image scan --level 1"), "mean_0"), [20.0]);
}

#[test]
fn each_frame_gets_its_own_labels() {
    let sandbox = Sandbox::with(&[]);
    put_array(&sandbox, "film.zarr", &[3, 1, 2], &[1, 1, 2], 0);
    sandbox.write("film.zarr/2.0.0", [0, 5]);
    sandbox.run("lanecc film.zarr --axes tyx --frames all --labels {stem}-{frame}.zarr");
    assert_eq!(column(&sandbox.run("measure film-000001.zarr film-000002.zarr"), "min_x"), [1.0]);
    sandbox.write("other-000001.zarr/thesis.txt", "the only copy");
    sandbox.refusal("lanecc film.zarr --axes tyx --frames all --labels other-{frame}.zarr", 2);
    assert_eq!(sandbox.text("other-000001.zarr/thesis.txt"), "the only copy");
}

#[test]
fn a_volume_that_is_too_large_is_pointed_to_parts_and_to_dask() {
    let sandbox = boxes();
    put_array(&sandbox, "huge.zarr", &[100_000; 3], &[32; 3], 1);
    for arguments in
        ["lanecc huge.zarr", "measure huge.zarr", "watershed boxes.nii --mask huge.zarr"]
    {
        let message = sandbox.refusal(arguments, 1);
        assert!(
            ["huge.zarr", "--roi", "gpuvision.dask"].iter().all(|it| message.contains(it)),
            "{message}"
        );
    }
    assert_eq!(
        column(&sandbox.run("lanecc huge.zarr --roi 99990,5,5,10,9,9"), "max_x"),
        [99_999.0]
    );
}

#[test]
fn only_our_own_labels_are_replaced() {
    let sandbox = boxes();
    sandbox.run("lanecc boxes.nii --by-value --labels ours.zarr");
    sandbox.run("lanecc boxes.nii --labels ours.zarr");
    put_array(&sandbox, "theirs.zarr", &[2, 2], &[2, 2], 0);
    sandbox.write("file.zarr", "text");
    let files = sandbox.files();
    for (arguments, cause) in [
        ("boxes.nii --labels theirs.zarr", "theirs.zarr: it exists"),
        ("boxes.nii --labels file.zarr", "file.zarr: it exists"),
        ("ours.zarr --labels ours.zarr", "it is an input"),
        ("ours.zarr/0 --labels ours.zarr", "it is an input"),
        ("boxes.nii --labels ours.zarr -o ours.zarr/table.csv", "inside another"),
    ] {
        let message = sandbox.refusal(&format!("lanecc {arguments}"), 2);
        assert!(message.contains(cause), "{arguments}: {message}");
    }
    assert!(sandbox.refusal("watershed boxes.nii -o - --format zarr", 2).contains("folder"));
    assert_eq!(column(&sandbox.run("measure ours.zarr"), "voxels"), [1.0, 45.0]);
    assert_eq!(sandbox.files(), files);
}

#[test]
fn a_signal_leaves_no_unfinished_labels() {
    let sandbox = boxes();
    assert!(Command::new("mkfifo").arg(sandbox.path("unread.csv")).status().unwrap().success());
    let files = sandbox.files();
    // It writes the labels, and then waits for a reader of the table before it names them.
    let mut child = Command::new(program())
        .args("watershed boxes.nii --device cpu -o labels.zarr --table {dir}/unread.csv".split(' '))
        .current_dir(sandbox.path(""))
        .spawn()
        .unwrap();
    while !sandbox.files().iter().any(|name| sandbox.path(name).join("new/zarr.json").exists()) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(5));
    }
    kill("TERM", child.id());
    assert_eq!((child.wait().unwrap().code(), sandbox.files()), (Some(143), files));
}
