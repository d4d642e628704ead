//! What scripts written for release 0.1 rely on. Every expectation is what that release did, so
//! these tests also pass with its program in `GPUVISION`. None of them may change.

use serde_json::Value;

use crate::sandbox::{Sandbox, column};

const SAMPLES: &[&str] =
    &["ring.tet", "ring.xyz", "grains.nii.gz", "road.png", "discs.png", "chelsea.png"];

const COMMON_FLAGS: &str = "-o --output --format --preview --device --threads --report -q --quiet";

/// Each command's other flags, and the words that they take.
const FLAGS: [(&str, &str, &str); 5] = [
    (
        "lloyd",
        "--count --seed --weights --density --rescale-mesh --allow-outside -n --iterations \
         --tolerance --method --keep-inside --table --cells --neighbors --trace --snapshots",
        "--method=lloyd,lbfgs --format=xyz,csv,ply,npy",
    ),
    (
        "watershed",
        "--frame --channel --spacing --sigma --mask --threshold --dark --fill-holes --relief \
         --markers --depth --regions --connectivity --min-voxels --clear-border --lines --table \
         --files-from --skip-existing",
        "--relief=intensity,inverted,gradient,distance --threshold=otsu \
         --connectivity=4,8,6,18,26 --format=nii.gz,nii,tif,tiff,nrrd,npy,png",
    ),
    (
        "lanecc",
        "--background --ignore --threshold --by-value --connectivity --roi --min-area --min-extent \
         --labels --outlines --lanes --lane-format --rows --frame-size --max-lanes --raw-file \
         --homography --files-from --skip-existing",
        "--connectivity=4,8 --threshold=50% --format=csv,jsonl --lane-format=tusimple,culane,native",
    ),
    (
        "hough",
        "--min-radius --max-radius --roi --edge-threshold --polarity --min-score --min-coverage \
         --min-distance --concentric --max-circles --pixel-size --files-from --skip-existing",
        "--polarity=any,bright,dark,ring --concentric=all,best,outer,inner --format=csv,jsonl",
    ),
    (
        "evolve",
        "-n --shapes --shape --alpha --background --importance --resume --effort --generations \
         --population --seed --size --output-size --blur --files-from --skip-existing",
        "--shape=polygon,triangle,rectangle,ellipse,mixed --effort=fast,default,max --alpha=auto \
         --background=auto,none,#102030 --format=svg,png,gif,json",
    ),
];

/// Written by `evolve chelsea.png -n 4 --size 32 --shape mixed --effort fast`.
const DRAWING: &str = include_str!("drawing-0.1.json");

fn assert_header(table: &str, names: &str) {
    assert_eq!(table.lines().next(), Some(names));
}

/// Each row counts by its number, so that their order matters.
fn assert_sums(table: &str, rows: usize, sums: &[(&str, f64)]) {
    assert_eq!(table.lines().count(), 1 + rows);
    for &(name, then) in sums {
        let now: f64 = column(table, name).iter().zip(1..).map(|(it, n)| it * f64::from(n)).sum();
        assert!((now / then - 1.0).abs() < 1e-9, "{name}: {now}, and it was {then}");
    }
}

/// A later release may add others.
fn assert_keys(object: &Value, keys: &str) {
    for key in keys.split(' ') {
        assert!(object.get(key).is_some(), "{key} is not in {object}");
    }
}

fn assert_report(sandbox: &Sandbox, figures: &str) {
    let report = sandbox.json("report");
    assert_keys(&report, &format!("input device seconds {figures}"));
    assert_keys(&report["seconds"], "read compute write");
}

#[test]
fn every_flag_is_there_and_takes_its_words() {
    let sandbox = Sandbox::with(&[]);
    for (command, flags, words) in FLAGS {
        let help = sandbox.run(&format!("{command} --help"));
        let entries = help.lines().map(str::trim_start).filter(|line| line.starts_with('-'));
        let listed: Vec<_> = entries.flat_map(|line| line.split([' ', ',']).take(3)).collect();
        for flag in COMMON_FLAGS.split(' ').chain(flags.split(' ')) {
            assert!(listed.contains(&flag), "{command} {flag}");
        }
        for (flag, words) in words.split(' ').map(|it| it.split_once('=').unwrap()) {
            // A wrong value is refused before the help is given, if another flag follows it.
            for word in words.split(',') {
                sandbox.run(&format!("{command} {flag} {word} --quiet --help"));
            }
            sandbox.refusal(&format!("{command} {flag} nonsense --quiet --help"), 2);
        }
    }
}

#[test]
fn lloyd_gives_its_tables() {
    let sandbox = Sandbox::with(SAMPLES);
    let sites = sandbox.run(
        "lloyd ring.tet ring.xyz -n 1 --table cells.csv --neighbors walls.csv --trace trace.csv \
         --report report",
    );
    assert_header(&sites, "210");
    let cells = sandbox.text("cells.csv");
    assert_header(
        &cells,
        "site,x,y,z,volume,mass,centroid_x,centroid_y,centroid_z,energy,boundary_area",
    );
    assert_sums(
        &cells,
        210,
        &[("x", 7042.158324109), ("volume", 8.180088620758), ("energy", 0.01231647024390)],
    );
    assert_header(&sandbox.text("walls.csv"), "site,neighbor,area");
    assert_header(&sandbox.text("trace.csv"), "iteration,energy,rms_move,seconds");
    assert_report(&sandbox, "sites iterations converged energy empty_cells volume_error");
}

#[test]
fn watershed_gives_its_table_and_names_its_labels() {
    let sandbox = Sandbox::with(SAMPLES);
    let regions = sandbox.run(
        "watershed grains.nii.gz --relief distance --sigma 1 --depth 1 --table - --report report",
    );
    assert_header(
        &regions,
        "file,label,voxels,volume,centroid_x,centroid_y,centroid_z,min_x,min_y,min_z,max_x,max_y,\
         max_z,touches_border,mean,min,max,diameter,world_x,world_y,world_z",
    );
    assert_sums(
        &regions,
        6,
        &[("voxels", 166_875.0), ("centroid_x", 765.4415445701), ("mean", 23_105.90230203)],
    );
    assert!(sandbox.path("grains.labels.nii.gz").is_file());
    assert_report(&sandbox, "regions shape spacing threshold");
}

#[test]
fn lanecc_gives_its_table_and_lanes() {
    let sandbox = Sandbox::with(SAMPLES);
    sandbox.write("ground.txt", "1 0 0 0 1 0 0 0 1");
    let components = sandbox.run(
        "lanecc road.png --rows 600:700:100 --lanes lanes.json --lanes lanes.jsonl --lanes lanes.txt \
         --homography ground.txt --outlines outlines.jsonl --report report",
    );
    assert_header(
        &components,
        "file,label,value,area,x,y,width,height,centroid_x,centroid_y,orientation,major_axis,minor_axis",
    );
    assert_sums(
        &components,
        24,
        &[("area", 137_258.0), ("centroid_y", 130_354.5860350), ("major_axis", 16_961.05252692)],
    );
    assert_report(&sandbox, "components lanes");

    assert_keys(&sandbox.json("lanes.json"), "raw_file h_samples lanes run_time");
    let native = sandbox.json("lanes.jsonl");
    assert_keys(&native, "file width height lanes");
    assert_keys(&native["lanes"][0], "position labels points polynomial ground");
    assert_keys(&native["lanes"][0]["ground"], "points polynomial variable");
    let culane = sandbox.text("lanes.txt");
    let numbers = culane.split_whitespace().map(|it| it.parse::<f64>().unwrap());
    let then = [296.0, 700.0, 373.0, 600.0, 968.0, 700.0, 886.0, 600.0];
    assert_eq!(culane.split_whitespace().count(), then.len(), "{culane}");
    assert!(numbers.zip(then).all(|(now, then)| (now - then).abs() < 2.0), "{culane}");
    let outline = sandbox.text("outlines.jsonl").lines().next().unwrap().parse().unwrap();
    assert_keys(&outline, "file label y left right");
}

#[test]
fn hough_gives_its_table() {
    const COLUMNS: &str = "file,label,x,y,radius,score,coverage,polarity,mean,mean_r,mean_g,mean_b";
    let sandbox = Sandbox::with(SAMPLES);
    let circles = sandbox.run("hough discs.png --report report");
    assert_header(&circles, COLUMNS);
    assert_sums(&circles, 11, &[]);
    assert_report(&sandbox, "circles");
    assert_header(&sandbox.run("hough discs.png --pixel-size 2"), &format!("{COLUMNS},diameter"));
}

#[test]
fn evolve_opens_its_drawings_and_writes_their_version() {
    let sandbox = Sandbox::with(SAMPLES);
    sandbox.write("then.json", DRAWING);
    let resumed = "evolve chelsea.png --resume then.json --report report";
    assert_eq!(sandbox.run(&format!("{resumed} --generations 0 -o - --format json")), DRAWING);
    assert_report(&sandbox, "shapes rmse candidates");
    let rmse = || sandbox.json("report")["rmse"].as_f64().unwrap();
    assert!((rmse() - 23.148).abs() < 0.1, "{}", rmse());

    sandbox.run(&format!("{resumed} -n 12 --effort fast"));
    assert!(rmse() < 23.0 && sandbox.text("chelsea.svg").starts_with("<svg"));
    sandbox.run("evolve chelsea.png -n 4 --size 32 --shape mixed --effort fast -o now.json");
    let (now, then) = (sandbox.json("now.json"), sandbox.json("then.json"));
    for key in ["version", "size", "working_size", "options"] {
        assert_eq!(now[key], then[key]);
    }
}

#[test]
fn a_mistake_keeps_its_exit_code() {
    let sandbox = Sandbox::with(SAMPLES);
    for (code, arguments) in [
        (1, "hough missing.png"),
        (1, "hough discs.png --roi 0,0,9999,9"),
        (1, "watershed grains.nii.gz --connectivity 4"),
        (1, "watershed grains.nii.gz --mask road.png"),
        (1, "watershed ring.tet"),
        (1, "lloyd ring.tet road.png"),
        (1, "evolve chelsea.png --resume ring.xyz"),
        (2, "hough discs.png --min-radius 9 --max-radius 3"),
        (2, "hough discs.png --min-score 2"),
        (2, "hough discs.png --edge-threshold 0"),
        (2, "hough discs.png --pixel-size 0"),
        (2, "lanecc road.png --connectivity 5"),
        (2, "lanecc road.png --rows 1:9:1"),
        (2, "lanecc road.png -o table.doc"),
        (2, "lanecc road.png --labels road.png"),
        (2, "lanecc road.png --threshold 1 --background 2"),
        (2, "watershed grains.nii.gz --depth 1 --regions 2"),
        (2, "watershed grains.nii.gz --regions 0"),
        (2, "watershed grains.nii.gz --sigma=-1"),
        (2, "lloyd ring.tet"),
        (2, "lloyd ring.tet --count 0"),
        (2, "lloyd ring.tet ring.xyz --seed 1"),
        (2, "lloyd ring.tet ring.xyz --count 3"),
        (2, "lloyd ring.tet ring.xyz --tolerance=-1"),
        (2, "evolve chelsea.png -n 0"),
        (2, "evolve chelsea.png --alpha 2"),
        (2, "evolve chelsea.png --blur=-1"),
        (2, "evolve chelsea.png --size 9999"),
        (3, "lanecc road.png --device cuda:99"),
    ] {
        sandbox.refusal(arguments, code);
    }
}

/// It is now another crate's, where `make semver` cannot follow it.
#[test]
fn watersheds_connectivity_has_its_three_variants() {
    use gpuvision_watershed::{Connectivity, Options};

    let neighbours = |connectivity| match connectivity {
        Connectivity::Faces => 6,
        Connectivity::Edges => 18,
        Connectivity::Corners => 26,
    };
    assert_eq!(neighbours(Options::default().connectivity), 26);
    assert_eq!(Connectivity::default(), Connectivity::Corners);
}
