use crate::sandbox::{Sandbox, column};

const HEADER: &str = "file,label,x,y,radius,score,coverage,polarity,mean,mean_r,mean_g,mean_b\n";

fn sample() -> Sandbox {
    Sandbox::with(&["discs.png"])
}

/// The radii that these options give on the sample, rounded and sorted.
fn radii(options: &str) -> Vec<u32> {
    let table = sample().run(&format!("hough discs.png {options}"));
    let mut radii: Vec<_> = column(&table, "radius").iter().map(|r| r.round() as u32).collect();
    radii.sort_unstable();
    radii
}

#[test]
fn the_table_has_a_row_for_each_circle_best_first() {
    let sandbox = sample();
    let table = sandbox.run("hough discs.png --report report.json --preview preview.png");
    assert!(table.starts_with(HEADER));
    assert_eq!(column(&table, "label"), (1..=11).map(f64::from).collect::<Vec<_>>());
    assert!(column(&table, "score").is_sorted_by(|a, b| a >= b));
    assert_eq!(sandbox.json("report.json")["circles"], 11);
    assert_eq!(
        gpuvision_formats::read_picture(&sandbox.path("preview.png")).unwrap().samples.dim(),
        (320, 480, 3)
    );
}

#[test]
fn each_option_narrows_the_table() {
    assert_eq!(radii("--min-radius 10 --max-radius 37"), [14, 30, 36]);
    assert_eq!(radii("--min-radius 10 --polarity dark"), [14, 30, 45]);
    assert_eq!(radii("--min-radius 40 --polarity bright"), [55, 60]);
    assert_eq!(radii("--polarity ring"), [42]);
    assert_eq!(radii("--min-radius 40 --min-coverage 0.9"), [42, 55]);
    assert_eq!(radii("--min-radius 40 --min-score 0.6"), [42, 45, 55]);
    assert_eq!(radii("--roi 0,0,145,145 --concentric outer"), [55]);
    assert_eq!(radii("--roi 0,0,145,145 --concentric inner"), [30]);
    assert_eq!(radii("--roi 270,0,170,140 --min-distance 80"), [38]);
    assert_eq!(radii("--roi 0,0,145,320 --edge-threshold 10"), [30, 55]);
    assert_eq!(radii("--max-circles 2").len(), 2);
    assert_eq!(radii("--min-radius 25 --outermost"), [36, 38, 42, 45, 55, 60]);
}

#[test]
fn ellipses_have_their_axes_in_the_last_columns() {
    let table = sample().run("hough discs.png --shape ellipse --roi 220,215,140,90 --pixel-size 2");
    assert!(table.starts_with(&HEADER.replace('\n', ",diameter,a,b,angle\n")));
    for (name, expected) in
        [("radius", 46.5), ("a", 60.0), ("b", 33.0), ("angle", 0.0), ("mean", 55.0)]
    {
        assert!(matches!(column(&table, name)[..], [it] if (it - expected).abs() < 0.3), "{table}");
    }
    assert!(sample().run("hough discs.png --tolerance 0.15").starts_with(HEADER));
}

#[test]
fn a_colour_disc_has_its_means_and_its_diameter() {
    let sandbox = Sandbox::with(&[]);
    let is_inside = |pixel: i32| (pixel % 60 - 30).pow(2) + (pixel / 60 - 25).pow(2) < 400;
    let pixels =
        (0..60 * 50).map(|pixel| if is_inside(pixel) { "200 100 0\n" } else { "0 90 90\n" });
    sandbox.write("disc.ppm", format!("P3 60 50 255\n{}", pixels.collect::<String>()));
    let table = sandbox.run("hough disc.ppm --pixel-size 0.5");
    for (name, expected) in [
        ("x", 30.0),
        ("y", 25.0),
        ("diameter", 20.0),
        ("mean", 118.5),
        ("mean_r", 200.0),
        ("mean_g", 100.0),
        ("mean_b", 0.0),
    ] {
        assert!((column(&table, name)[0] - expected).abs() < 0.2, "{name}: {table}");
    }
}

#[test]
fn a_blank_picture_has_a_header_and_no_rows() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("blank.pgm", "P2 1 1 255\n7\n");
    assert_eq!(sandbox.run("hough blank.pgm --preview preview.png"), HEADER);
}

#[test]
fn senseless_options_are_usage_errors() {
    for (options, cause) in [
        ("--max-radius 2", "--max-radius 2 is under --min-radius 3"),
        ("--min-coverage 0.1", "from 0.25 to 1"),
        ("--min-score nan", "score"),
        ("--pixel-size 0", "pixel-size"),
        ("--tolerance -0.1", "--tolerance must be from 0 to 0.5"),
        ("--shape square", "ellipse"),
    ] {
        assert!(sample().refusal(&format!("hough discs.png {options}"), 2).contains(cause));
    }
}

#[test]
fn a_picture_too_small_for_the_options_is_a_bad_input() {
    for (options, cause) in
        [("--min-radius 500", "half the picture's longer side"), ("--roi 400,0,100,100", "480x320")]
    {
        assert!(sample().refusal(&format!("hough discs.png {options}"), 1).contains(cause));
    }
}

#[test]
fn a_damaged_picture_is_refused() {
    sample()
        .assert_damage_is_refused("discs.png", "hough discs.png -o table.csv --preview seen.png");
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_writes_the_same_files() {
    let sandbox = Sandbox::with(&["discs.png", "chelsea.png"]);
    for name in ["discs.png", "chelsea.png"] {
        for options in ["", "--shape ellipse", "--shape ellipse --tolerance 0.15 --outermost"] {
            let command = format!("hough {name} {options} --preview seen.png");
            sandbox.assert_devices_agree(&command, &["seen.png"]);
        }
    }
}
