use std::process::Command;

use crate::sandbox::{Sandbox, column, program};

const RING: [&str; 2] = ["ring.tet", "ring.xyz"];

fn with_a_tet() -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("one.tet", "4 vertices\n1 cells\n0 0 0\n6 0 0\n0 6 0\n0 0 6\n4 0 1 2 3\n");
    sandbox.write("two.xyz", "2\n1 1 1\n90 1 1\n");
    sandbox
}

#[test]
fn a_site_goes_to_its_centroid_and_an_empty_cell_has_none() {
    let sandbox = with_a_tet();
    let done = sandbox
        .command("lloyd one.tet two.xyz --table cells.csv --report report.json")
        .assert()
        .success();
    let done = done.stdout("2\n1.5 1.5 1.5\n90.0 1.0 1.0\n");
    assert!(String::from_utf8_lossy(&done.get_output().stderr).contains("1 empty cell"));
    assert!(sandbox.text("cells.csv").ends_with("\n1,90.0,1.0,1.0,0.0,0.0,,,,0.0,0.0\n"));
    assert_eq!(column(&sandbox.text("cells.csv"), "volume"), [36.0, 0.0]);
    let report = sandbox.json("report.json");
    assert_eq!(
        (&report["iterations"], &report["converged"], &report["empty_cells"]),
        (&1.into(), &true.into(), &1.into())
    );
}

#[test]
fn sites_in_another_frame_are_explained() {
    let sandbox = with_a_tet();
    sandbox.write("far.xyz", "200 200 200\n");
    let message = sandbox.refusal("lloyd one.tet far.xyz", 1);
    assert!(
        ["far.xyz", "[6.0, 6.0, 6.0]", "--rescale-mesh", "--allow-outside"]
            .iter()
            .all(|part| message.contains(part))
    );
    assert_eq!(sandbox.run("lloyd one.tet far.xyz --allow-outside"), "1\n1.5 1.5 1.5\n");
    let centroid =
        column(&sandbox.run("lloyd one.tet far.xyz --rescale-mesh --format csv"), "x")[0];
    assert!((centroid - 251.0 / 1.002).abs() < 1e-10);
}

#[test]
fn the_trace_and_the_snapshots_follow_each_iteration() {
    let sandbox = Sandbox::with(&RING);
    let last =
        sandbox.run("lloyd ring.tet --count 50 -n 3 --trace trace.csv --snapshots steps/{n}.xyz");
    assert_eq!(column(&sandbox.text("trace.csv"), "iteration"), [0.0, 1.0, 2.0, 3.0]);
    assert!(
        column(&sandbox.text("trace.csv"), "energy").is_sorted_by(|earlier, later| later < earlier)
    );
    assert_eq!(sandbox.text("steps/3.xyz"), last);
    assert_eq!(sandbox.run("lloyd ring.tet steps/1.xyz -n 1"), sandbox.text("steps/2.xyz"));
    assert!(
        sandbox
            .refusal("lloyd ring.tet steps/2.xyz --snapshots steps/{n}.xyz", 2)
            .contains("is an input")
    );
}

#[test]
fn weights_and_densities_are_one_for_each() {
    let sandbox = with_a_tet();
    sandbox.write("two.txt", "weight\n0\n1e6\n");
    sandbox.write("four.txt", "4\n0\n0\n0\n");
    sandbox
        .run("lloyd one.tet two.xyz -n 0 --weights two.txt --density four.txt --table cells.csv");
    assert_eq!(column(&sandbox.text("cells.csv"), "mass"), [0.0, 36.0]);
}

#[test]
fn an_error_names_the_file_at_fault() {
    let sandbox = with_a_tet();
    sandbox.write("bad.txt", "4\n-1\n0\n0\n");
    sandbox.write("far.xyz", "1 1 1\n1e99 0 0\n");
    for (arguments, start) in [
        ("two.xyz --weights bad.txt", "error: bad.txt: there are 4 weights for 2 sites"),
        ("two.xyz --density bad.txt", "error: bad.txt: the density at vertex 1 is -1"),
        ("far.xyz", "error: far.xyz: site 1 is at [1e99"),
    ] {
        let message = sandbox.refusal(&format!("lloyd one.tet {arguments}"), 1);
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn cells_neighbours_and_a_preview_are_written() {
    let sandbox = with_a_tet();
    sandbox.write("two.xyz", "2 1 1\n4 1 1\n");
    let pairs = sandbox.run("lloyd one.tet two.xyz -n 0 -o same.ply --neighbors - --cells cells.ply --preview cells.png");
    assert!(
        pairs.starts_with("site,neighbor,area\n0,1,")
            && (column(&pairs, "area")[0] - 4.5).abs() < 1e-9,
        "{pairs}"
    );
    assert!(String::from_utf8_lossy(&sandbox.bytes("cells.ply")).contains("element face 9\n"));
    assert_eq!(
        gpuvision_formats::read_picture(&sandbox.path("cells.png")).unwrap().samples.dim(),
        (640, 1296, 3)
    );
}

#[test]
fn a_density_can_be_a_field_of_the_mesh() {
    let sandbox = with_a_tet();
    let grid = "POINTS 4 double\n0 0 0 6 0 0 0 6 0 0 0 6\nCELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n10";
    let field = "POINT_DATA 4\nSCALARS heat double\nLOOKUP_TABLE default\n8 0 0 0";
    sandbox.write(
        "one.vtk",
        format!(
            "# vtk DataFile Version 4.2\none\nASCII\nDATASET UNSTRUCTURED_GRID\n{grid}\n{field}\n"
        ),
    );
    assert_eq!(
        column(&sandbox.run("lloyd one.vtk --count 1 --density heat -o out.xyz --table -"), "mass"),
        [72.0]
    );
    assert!(sandbox.refusal("lloyd one.vtk --count 1 --density cold", 1).contains("heat"));
}

#[test]
fn an_interrupted_run_writes_its_sites() {
    let sandbox = Sandbox::with(&RING);
    let arguments = "lloyd ring.tet ring.xyz -q --device cpu -n 4000000000 --tolerance 0 --snapshots {n}.csv -o last.csv --report report.json";
    let mut child = Command::new(program())
        .args(arguments.split(' '))
        .current_dir(sandbox.path("."))
        .spawn()
        .unwrap();
    while !sandbox.path("1.csv").exists() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(
        sandbox.text("last.csv"),
        sandbox.text(&format!("{}.csv", sandbox.json("report.json")["iterations"]))
    );
}

#[test]
fn a_damaged_mesh_or_list_of_sites_is_refused() {
    RING.iter().for_each(|name| {
        Sandbox::with(&RING).assert_damage_is_refused(name, "lloyd ring.tet ring.xyz -o out.xyz")
    });
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_finds_the_same_cells() {
    let sandbox = Sandbox::with(&RING);
    for sites in ["ring.xyz --keep-inside --method lbfgs", "--count 5000"] {
        let [cpu, gpu] = ["cpu", "cuda"].map(|device| {
            column(
                &sandbox.run(&format!(
                    "lloyd ring.tet {sites} -n 2 -o out.xyz --table - --device {device}"
                )),
                "volume",
            )
        });
        assert!(
            cpu.len() == gpu.len()
                && cpu.iter().zip(&gpu).all(|(cpu, gpu)| (gpu / cpu - 1.0).abs() < 1e-9)
        );
    }
}
