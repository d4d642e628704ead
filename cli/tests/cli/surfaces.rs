//! `lloyd` in closed surfaces, and its polyhedra, edges and labels.

use gpuvision_formats::read_volume;

use crate::sandbox::{Sandbox, column};

/// A brick of 2 by 1 by 1, in quads.
const BRICK: &str = "v 0 0 0\nv 2 0 0\nv 0 1 0\nv 2 1 0\nv 0 0 1\nv 2 0 1\nv 0 1 1\nv 2 1 1\n\
    f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";

fn with_a_brick() -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("brick.obj", BRICK);
    sandbox.write("two.xyz", "0.25 0.5 0.5\n0.75 0.5 0.5\n");
    sandbox
}

#[test]
fn a_surface_is_a_solid() {
    let table = with_a_brick().run("lloyd brick.obj two.xyz -n 0 --table -");
    for (name, expected) in [("volume", [0.5, 1.5]), ("boundary_area", [3.0, 7.0])] {
        let found = column(&table, name);
        assert!((0..2).all(|site| (found[site] - expected[site]).abs() < 1e-13), "{found:?}");
    }
}

#[test]
fn an_open_surface_is_refused_with_the_number_of_bad_edges() {
    let sandbox = with_a_brick();
    sandbox.write("open.obj", BRICK.replace("f 2 4 8 6\n", ""));
    let message = sandbox.refusal("lloyd open.obj --count 5", 1);
    assert!(message.starts_with("error: open.obj") && message.contains("along 4 of"), "{message}");
    assert!(sandbox.refusal("lloyd brick.obj two.xyz --density heat", 2).contains("tets"));
    assert!(sandbox.refusal("lloyd brick.obj", 2).contains("--count"));
}

#[test]
fn polyhedra_and_edges_are_written() {
    let sandbox = with_a_brick();
    sandbox.run("lloyd two.xyz --box 2,1,1 -n 0 --polyhedra cells.vtu --edges edges.obj");
    assert!(sandbox.text("cells.vtu").contains(r#"NumberOfPoints="12" NumberOfCells="2""#));
    let edges = sandbox.text("edges.obj");
    assert_eq!(["v 0.5 ", "l "].map(|start| edges.matches(start).count()), [4, 4]);
}

#[test]
fn labels_have_their_place_and_measure_reads_them() {
    let sandbox = with_a_brick();
    sandbox.run("lloyd brick.obj two.xyz -n 0 --labels cells.nii.gz --voxel 0.25");
    let volume = read_volume(&sandbox.path("cells.nii.gz"), Default::default()).unwrap();
    assert_eq!(volume.samples.dim(), (4, 4, 8));
    assert_eq!(column(&sandbox.run("measure cells.nii.gz"), "volume"), [0.5, 1.5]);

    assert!(sandbox.refusal("lloyd brick.obj two.xyz --labels a.npy", 2).contains("--voxel"));
    for side in ["3", "1e-5"] {
        let arguments = format!("lloyd brick.obj two.xyz --labels a.npy --voxel {side}");
        assert!(sandbox.refusal(&arguments, 1).contains("--voxel"));
    }
}

#[test]
fn a_damaged_surface_is_refused() {
    with_a_brick().assert_damage_is_refused("brick.obj", "lloyd brick.obj two.xyz -o out.xyz");
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_gives_the_same_labels() {
    let arguments = "lloyd brick.obj --count 300 -n 0 --labels a.npy --voxel 0.03";
    with_a_brick().assert_devices_agree(arguments, &["a.npy"]);
}
