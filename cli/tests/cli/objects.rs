//! From a scan to a table of objects: `watershed --auto`, `lanecc` on volumes, and `measure`.

use gpuvision_formats::labels::Format;
use gpuvision_formats::volume::{self, Geometry};
use ndarray::{Array3, array};

use crate::sandbox::{Sandbox, column};

const GRAINS: &str = "grains.nii.gz";

fn segmented() -> Sandbox {
    let sandbox = Sandbox::with(&[GRAINS]);
    sandbox.run("watershed grains.nii.gz --auto -o labels.nii -o labels.npy --table own.csv --report auto.json");
    sandbox
}

fn save(sandbox: &Sandbox, name: &str, array: Array3<u8>) {
    let mut bytes = Vec::new();
    volume::write(&mut bytes, Format::Npy, &array.into(), &Geometry::from_spacing([1.0; 3]))
        .unwrap();
    sandbox.write(name, bytes);
}

#[test]
fn auto_parts_the_grains_and_measure_agrees_with_its_table() {
    let sandbox = segmented();
    let report = sandbox.json("auto.json");
    assert_eq!((&report["regions"], &report["auto"]["dark"]), (&6.into(), &false.into()));

    let table = sandbox
        .run("measure labels.nii --image grains.nii.gz --contacts contacts.csv --preview a.png");
    for (name, own) in
        [("volume", "volume"), ("centroid_z", "centroid_z"), ("mean_0", "mean"), ("max_0", "max")]
    {
        assert_eq!(column(&table, name), column(&sandbox.text("own.csv"), own));
    }
    let contacts = column(&sandbox.text("contacts.csv"), "faces").len() as f64;
    assert!(contacts > 0.0 && 2.0 * contacts == column(&table, "neighbors").iter().sum::<f64>());
}

#[test]
fn spacing_is_the_given_one_or_the_labels_or_the_first_images() {
    let sandbox = segmented();
    for (arguments, voxel) in [
        ("labels.npy", 1.0),
        ("labels.npy --image grains.nii.gz", 0.125),
        ("labels.nii --image labels.npy", 0.125),
        ("labels.nii --spacing 1,2,3", 6.0),
    ] {
        let table = sandbox.run(&format!("measure {arguments} --columns volume,voxels"));
        assert!(table.starts_with("file,label,volume,voxels\n"));
        assert_eq!(column(&table, "volume")[0], voxel * column(&table, "voxels")[0], "{arguments}");
    }
}

#[test]
fn channels_are_counted_through_all_images() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("labels.pgm", "P2 2 1 9\n3 3\n");
    sandbox.write("colour.ppm", "P3 2 1 255\n1 2 3 3 4 5\n");
    save(&sandbox, "pair.npy", array![[[10, 20], [30, 40]]]);
    let table =
        sandbox.run("measure labels.pgm --image colour.ppm --image pair.npy --image labels.pgm");
    let means = [0, 1, 2, 3, 4, 5].map(|channel| column(&table, &format!("mean_{channel}"))[0]);
    assert_eq!(means, [2.0, 3.0, 4.0, 20.0, 30.0, 3.0]);
}

#[test]
fn measure_names_what_it_cannot_use() {
    let sandbox = segmented();
    sandbox.write("small.pgm", "P2 1 1 9\n3\n");
    for (arguments, code, cause) in [
        ("--image labels.npy --image small.pgm", 1, "small.pgm: it is 1x1x1"),
        ("--image labels.npy --columns mean_1", 1, "no channel 1"),
        ("--columns mean_0", 2, "--image"),
        ("--columns girth", 2, "girth"),
        ("--spacing 1,1", 1, "three numbers"),
    ] {
        let message = sandbox.refusal(&format!("measure labels.nii {arguments}"), code);
        assert!(message.contains(cause), "{message}");
    }
    Sandbox::with(&[GRAINS]).assert_damage_is_refused(GRAINS, "measure grains.nii.gz");
}

#[test]
fn a_volumes_components_keep_its_geometry() {
    let sandbox = segmented();
    let table =
        sandbox.run("lanecc labels.nii --by-value --largest 2 --labels two.nii --preview a.png");
    assert!(table.starts_with("file,label,value,voxels,centroid_x,centroid_y,centroid_z,min_x,"));
    let sorted = |table: &str| {
        let mut sizes = column(table, "voxels");
        sizes.sort_by(|a, b| b.total_cmp(a));
        sizes
    };
    assert_eq!(sorted(&table), sorted(&sandbox.text("own.csv"))[..2]);
    let geometry = |name| {
        gpuvision_formats::read_volume(&sandbox.path(name), Default::default()).unwrap().geometry
    };
    assert_eq!(geometry("two.nii"), geometry(GRAINS));

    for (option, cause) in [
        ("--connectivity 8", "6, 18 or 26"),
        ("--labels a.png", "PNG"),
        ("--lanes a.json", "for pictures"),
    ] {
        assert!(sandbox.refusal(&format!("lanecc labels.nii {option}"), 1).contains(cause));
    }
}

#[test]
fn a_stack_has_its_slices_full_scale_and_a_picture_keeps_its_spacing() {
    let sandbox = Sandbox::with(&[]);
    for slice in [1, 2] {
        sandbox.write(&format!("grey/{slice}.pgm"), "P2 3 1 9\n9 4 5\n");
        sandbox.write(&format!("colour/{slice}.ppm"), "P3 2 1 255\n1 1 0 0 0 200\n");
    }
    assert_eq!(column(&sandbox.run("lanecc grey --threshold 50%"), "voxels"), [2.0, 2.0]);
    assert!(sandbox.refusal("lanecc colour --threshold 50%", 1).contains("--channel"));
    assert_eq!(column(&sandbox.run("lanecc colour --threshold 50% --channel 2"), "min_x"), [1.0]);

    sandbox.run("watershed grey/1.pgm --spacing 2,3 -o calibrated.tif");
    sandbox.run("lanecc calibrated.tif --labels labels.tif");
    assert_eq!(column(&sandbox.run("measure labels.tif --frame 3"), "volume"), [18.0]);
}

#[test]
fn rows_never_stand_under_another_kinds_header() {
    let sandbox = segmented();
    sandbox.write("flat.pgm", "P2 1 1 9\n3\n");
    let message = sandbox.refusal("lanecc flat.pgm labels.nii flat.pgm -o all.csv -o all.jsonl", 1);
    assert!(message.contains("labels.nii: its table has other columns"), "{message}");
    assert_eq!(column(&sandbox.text("all.csv"), "area"), [1.0, 1.0]);
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_devices_write_the_same_bytes() {
    let sandbox = segmented();
    sandbox.assert_devices_agree("watershed grains.nii.gz --auto -o a.npy --table -", &["a.npy"]);
    sandbox.assert_devices_agree("lanecc grains.nii.gz --threshold 600 --labels a.nii", &["a.nii"]);
    sandbox.assert_devices_agree(
        "measure labels.nii --image grains.nii.gz --contacts a.csv",
        &["a.csv"],
    );
}
