//! `lloyd` in boxes, and on files that bring their own.

use crate::sandbox::{Sandbox, column};

/// A frame of two atoms, which are a bcc crystal in a cube of this side.
fn bcc(side: u32, flags: &str) -> String {
    let bounds = format!("-1 {}\n", side - 1).repeat(3);
    format!(
        "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS {flags}\n{bounds}\
         ITEM: ATOMS id type xs ys zs radius\n9 1 0.25 0.25 0.25 0.5\n4 2 0.75 0.75 0.75 0\n"
    )
}

fn with_dumps() -> Sandbox {
    let sandbox = Sandbox::with(&["ring.tet"]);
    sandbox.write("one.dump", bcc(2, "pp pp pp"));
    sandbox.write("run.dump", [2, 4, 6].map(|side| bcc(side, "pp pp pp")).concat());
    sandbox.write("bare.xyz", "0.25 0.5 0.5\n0.75 0.5 0.5\n");
    sandbox
}

fn rounded(table: &str, name: &str) -> Vec<f64> {
    column(table, name).iter().map(|value| (value * 1e9).round() / 1e9).collect()
}

#[test]
fn a_dump_brings_its_box_and_its_names() {
    let table = with_dumps().run("lloyd one.dump -n 0 --faces --table -");
    let lines: Vec<_> = table.lines().collect();
    assert!(lines[0].ends_with(",boundary_area,faces,surface_area,n3,n4,n5,n6,n7,n8,id,type"));
    assert!(lines[1].ends_with(",0,6,0,8,0,0,9,1") && lines[2].ends_with(",0,6,0,8,0,0,4,2"));
    assert_eq!(rounded(&table, "volume"), [4.0, 4.0]);
}

#[test]
fn each_option_overrides_its_part_of_the_box() {
    let sandbox = with_dumps();
    let sums = |options: &str| {
        let table = sandbox.run(&format!("lloyd one.dump -n 0 --table - {options}"));
        ["volume", "boundary_area"].map(|name| column(&table, name).iter().sum::<f64>().round())
    };
    assert_eq!(sums("--periodic xy"), [8.0, 8.0]);
    assert_eq!(sums("--box -1,2,-1,1,-1,1"), [12.0, 0.0]);
    assert_eq!(sums("--lattice 3,0,0,-1,1,0,0,0,1 --periodic xy"), [3.0, 6.0]);
}

#[test]
fn a_trajectory_is_a_batch_of_frames() {
    let sandbox = with_dumps();
    assert!(sandbox.refusal("lloyd run.dump", 1).contains("--frames"));
    let outputs = "--table - --neighbors pairs.csv -o {frame}.csv";
    let table = sandbox.run(&format!("lloyd run.dump --frames 1: -n 0 {outputs}"));
    assert!(table.starts_with("frame,site,"));
    assert_eq!(column(&table, "frame"), [1.0, 1.0, 2.0, 2.0]);
    assert_eq!(rounded(&table, "volume"), [32.0, 32.0, 108.0, 108.0]);
    assert_eq!(column(&sandbox.text("000002.csv"), "x"), [0.5, 3.5]);
    let pairs = sandbox.text("pairs.csv");
    assert!(pairs.starts_with("frame,site,neighbor,area,shift_x,shift_y,shift_z\n"));
    assert_eq!(pairs.lines().count(), 1 + 2 * 14);
}

#[test]
fn radii_come_from_a_column_or_a_file() {
    let sandbox = with_dumps();
    sandbox.write("radii.txt", "0.5\n0\n");
    let [by_name, by_file] = ["radius", "radii.txt"]
        .map(|radii| sandbox.run(&format!("lloyd one.dump -n 0 --table - --radii {radii}")));
    assert!(by_name == by_file && column(&by_name, "volume")[0] > 4.5);

    sandbox.write("spheres", "7 0.5 0.5 0.5 0.5\n8 1.5 0.5 0.5 0.3\n");
    let table =
        sandbox.run("lloyd spheres --box 2,1,1 --columns id,x,y,z,r --radii r -n 0 --table -");
    assert_eq!([rounded(&table, "volume"), column(&table, "id")], [[1.08, 0.92], [7.0, 8.0]]);
}

#[test]
fn volumes_come_from_a_file_or_a_word() {
    let sandbox = with_dumps();
    sandbox.write("shares.txt", "1\n3\n");
    let table = sandbox.run(
        "lloyd bare.xyz --box 1,1,1 --volumes shares.txt --volume-tolerance 1e-12 -n 0 --table -",
    );
    assert_eq!(rounded(&table, "volume"), [0.25, 0.75]);
    assert_eq!(rounded(&table, "weight"), [-0.1875, 0.0625]);
    let drawn = |seed| {
        let options = format!("--volumes lognormal:0.5 --seed {seed} -n 0 --table -");
        column(&sandbox.run(&format!("lloyd one.dump {options}")), "target_volume")
    };
    assert!(drawn(1) == drawn(1) && drawn(1) != drawn(2));
}

#[test]
fn beside_a_mesh_the_box_is_unused_with_a_warning() {
    let done =
        with_dumps().command("lloyd ring.tet one.dump -n 0 --allow-outside").assert().success();
    assert!(String::from_utf8_lossy(&done.get_output().stderr).contains("box is unused"));
}

#[test]
fn a_title_that_only_speaks_of_a_lattice_and_rows_with_no_species_are_read() {
    let sandbox = with_dumps();
    for title in ["Lattice=fcc a=3.6", "Lattice=\"2 0 0 0 2 0 0 0 2\""] {
        sandbox.write("a.xyz", format!("1\n{title}\n0.5 0.25 1\n"));
        assert_eq!(sandbox.run("lloyd ring.tet a.xyz -n 0 --allow-outside"), "1\n0.5 0.25 1.0\n");
    }
}

#[test]
fn arguments_that_make_no_job_say_what_is_missing() {
    let sandbox = with_dumps();
    for (arguments, cause) in [
        ("ring.tet", "--count"),
        ("bare.xyz", "no box"),
        ("--count 5", "--box"),
        ("ring.tet bare.xyz --box 1,1,1", "in place of a mesh"),
        ("--count 5 --box 1,1", "3 lengths"),
        ("--count 5 --box 1,1,nan", "longer than 0"),
        ("--count 5 --lattice 1,0,0,0,1,0,1,1,0", "no volume"),
        ("--count 5 --box 1,1,1 --periodic xx", "--periodic"),
        ("--count 5 --box 1,1,1 --volumes lognormal", "SIGMA"),
        ("one.dump --seed 1", "--seed"),
        ("one.dump --rescale-mesh", "for a mesh"),
        ("run.dump --frames all", "needs an output"),
        ("run.dump --frames all -o sites.xyz", "{frame}"),
    ] {
        let message = sandbox.refusal(&format!("lloyd {arguments}"), 2);
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}

#[test]
fn a_damaged_dump_is_refused() {
    with_dumps().assert_damage_is_refused("one.dump", "lloyd one.dump -n 0 -o out.xyz");
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_gives_a_trajectory_the_same_cells() {
    let sandbox = with_dumps();
    let [cpu, gpu] = ["cpu", "cuda"].map(|device| {
        let options = format!("--frames all --radii radius --faces -n 0 --device {device}");
        let table = sandbox.run(&format!("lloyd run.dump {options} --table -"));
        ["frame", "volume", "faces", "surface_area", "n4", "n6"].map(|name| rounded(&table, name))
    });
    assert_eq!(cpu, gpu);
}
