use gpuvision_formats::volume;
use ndarray::array;

use crate::sandbox::{Sandbox, column};

const GRAINS: &str = "grains.nii.gz";
const SPLIT: &str = "watershed grains.nii.gz --relief distance --sigma 0.3 --fill-holes --depth 0.5 --min-voxels 50";

fn read(sandbox: &Sandbox, name: &str) -> volume::Volume {
    gpuvision_formats::read_volume(&sandbox.path(name), Default::default()).unwrap()
}

#[test]
fn touching_grains_are_parted_and_keep_their_geometry() {
    let sandbox = Sandbox::with(&[GRAINS]);
    let table =
        sandbox.run(&format!("{SPLIT} --table - --preview grains.png --report report.json"));
    assert_eq!(column(&table, "label"), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    assert!(
        column(&table, "diameter").iter().all(|diameter| (10.5..13.5).contains(diameter)),
        "{table}"
    );
    assert_eq!(
        column(&table, "volume"),
        column(&table, "voxels").iter().map(|voxels| voxels / 8.0).collect::<Vec<_>>()
    );
    assert_eq!(read(&sandbox, "grains.labels.nii.gz").geometry, read(&sandbox, GRAINS).geometry);
    let report = sandbox.json("report.json");
    assert_eq!((&report["regions"], &report["shape"]), (&6.into(), &vec![72, 48, 24].into()));
    assert!((255.0..1000.0).contains(&report["threshold"].as_f64().unwrap()));
}

#[test]
fn a_picture_is_flooded_from_its_own_markers_into_a_tiff() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("a.pgm", "P2 4 1 9\n0 5 3 0\n");
    sandbox.write("a.seeds.pgm", "P2 4 1 255\n70 0 0 30\n");
    let table = sandbox
        .run("watershed a.pgm --markers {stem}.seeds.pgm --connectivity 4 --spacing 2,3 --table -");
    assert_eq!(read(&sandbox, "a.labels.tif").samples, array![[[70_u32, 70, 30, 30]]].into());
    assert!(
        table.contains("\na.pgm,30,2,12.0,2.5,0.0,0.0,2,0,0,3,0,0,true,1.5,0.0,3.0,3.9088"),
        "{table}"
    );
}

#[test]
fn a_batch_shares_a_mask_from_a_pipe() {
    let sandbox = Sandbox::with(&[]);
    ["a.pgm", "b.pgm"].iter().for_each(|name| sandbox.write(name, "P2 3 1 9\n0 5 3\n"));
    let mut batch = sandbox.command("watershed a.pgm b.pgm --mask -");
    batch.write_stdin("P2 3 1 9\n0 1 1\n").assert().success();
    for name in ["a.labels.tif", "b.labels.tif"] {
        assert_eq!(read(&sandbox, name).samples, array![[[0_u32, 1, 1]]].into());
    }
}

#[test]
fn options_that_do_not_suit_the_volume_say_what_would() {
    let sandbox = Sandbox::with(&[GRAINS, "road.png"]);
    let refusal =
        |options: &str, code| sandbox.refusal(&format!("watershed {GRAINS} {options}"), code);
    assert!(
        refusal("--mask road.png", 1)
            .contains("road.png: it is 1280x720x1 and the volume 72x48x24")
    );
    assert!(refusal("--connectivity 8", 1).contains("6, 18 or 26"));
    assert!(refusal("-o labels.png", 1).contains("cannot hold a volume"));
    assert!(refusal("--dark", 2).contains("--threshold"));
    assert!(refusal("--depth 1 --regions 2", 2).contains("--regions"));
    assert_eq!(sandbox.files(), [GRAINS, "road.png"]);
}

#[test]
fn a_volume_too_large_for_the_memory_is_refused_with_the_amount() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("large.pbm", [b"P4 8192 8192\n".as_slice(), &vec![0; 1 << 23]].concat());
    let limited = format!(
        "ulimit -v 1200000; exec '{}' watershed large.pbm --device cpu --threads 2",
        crate::sandbox::program().display()
    );
    let done = std::process::Command::new("sh")
        .args(["-c", &limited])
        .current_dir(sandbox.path("."))
        .output()
        .unwrap();
    assert_eq!(done.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&done.stderr).contains("needs about 1342 MB"));
}

#[test]
fn no_output_lands_on_a_data_file_or_among_the_slices() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("slices/1.tif", "P2 1 1 9\n1\n");
    sandbox.write(
        "a.nhdr",
        "NRRD0004\ntype: uint8\ndimension: 2\nsizes: 1 1\nencoding: raw\ndata file: a.raw\n",
    );
    sandbox.write("a.raw", "x");
    assert!(sandbox.refusal("watershed a.nhdr --report a.raw", 2).contains("is an input"));
    assert!(sandbox.refusal("watershed slices -o slices/1.tif", 2).contains("is an input"));
    assert!(
        sandbox
            .refusal("watershed slices -o slices/labels.tif", 1)
            .contains("one of the input's slices")
    );
    sandbox.run("watershed slices -o slices/labels.nii");
}

#[test]
fn a_mask_in_another_frame_gets_a_warning() {
    let sandbox = Sandbox::with(&[]);
    for (name, x) in [("a.nrrd", 1), ("mirrored.nrrd", -1)] {
        let space = format!(
            "space: RAS\nspace directions: ({x},0,0) (0,1,0) (0,0,1)\nspace origin: (0,0,0)"
        );
        sandbox.write(
            name,
            format!(
                "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2 1 1\nencoding: raw\n{space}\n\nxy"
            ),
        );
    }
    assert!(
        sandbox.refusal("watershed a.nrrd --mask mirrored.nrrd", 0).contains("another orientation")
    );
    assert!(!sandbox.refusal("watershed a.nrrd --mask a.nrrd", 0).contains("warning"));
}

#[test]
fn a_damaged_volume_is_refused() {
    Sandbox::with(&[GRAINS])
        .assert_damage_is_refused(GRAINS, "watershed grains.nii.gz --table table.csv");
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_writes_the_same_files() {
    let sandbox = Sandbox::with(&[GRAINS]);
    for arguments in
        [SPLIT, "watershed grains.nii.gz --relief gradient --regions 9 --lines --clear-border"]
    {
        sandbox.assert_devices_agree(&format!("{arguments} --table -"), &["grains.labels.nii.gz"]);
    }
}
