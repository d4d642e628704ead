use crate::sandbox::Sandbox;

const QUICK: &str = "evolve chelsea.png -n 8 --size 64 --generations 4";

#[test]
fn the_svg_is_named_after_the_input_and_the_report_describes_it() {
    let sandbox = Sandbox::with(&["chelsea.png"]);
    sandbox.run(&format!("{QUICK} --shape triangle --report report.json"));
    let (svg, report) = (sandbox.text("chelsea.svg"), sandbox.json("report.json"));
    assert!(svg.contains(r#"width="256" height="170" viewBox="0 0 256 172""#), "{svg}");
    assert_eq!((svg.matches("<path").count(), &report["shapes"]), (8, &8.into()));
    assert!((10.0..25.0).contains(&report["rmse"].as_f64().unwrap()));
    assert_eq!(sandbox.run(&format!("{QUICK} --shape triangle -o -")), svg);
}

#[test]
fn the_png_has_the_size_of_the_input_and_the_preview_that_of_the_search() {
    let sandbox = Sandbox::with(&["chelsea.png"]);
    sandbox.run(&format!("{QUICK} -o out.png --preview preview.png"));
    let dim = |name| gpuvision_formats::read_picture(&sandbox.path(name)).unwrap().samples.dim();
    assert_eq!((dim("out.png"), dim("preview.png")), ((170, 256, 3), (43, 128, 3)));
    sandbox
        .command(&format!("{QUICK} -o - --format png"))
        .assert()
        .stdout(sandbox.bytes("out.png"));
}

#[test]
fn a_drawing_is_resumed_in_place_and_filmed() {
    let sandbox = Sandbox::with(&["chelsea.png"]);
    let svg = sandbox.run(&format!("{QUICK} --shape ellipse -o - -o shapes.json"));
    let resume = "evolve chelsea.png --resume shapes.json";
    assert_eq!(sandbox.run(&format!("{resume} --generations 0 -o -")), svg);
    sandbox.run(&format!(
        "{resume} -n 12 --effort fast -o ./shapes.json -o film.gif --output-size 99"
    ));
    assert_eq!(sandbox.text("shapes.json").matches("centre").count(), 12);
    assert!(sandbox.bytes("film.gif").starts_with(b"GIF89a\x63\0\x42\0"));
    assert!(sandbox.refusal(&format!("{resume} --report shapes.json"), 2).contains("is an input"));
    sandbox.assert_damage_is_refused("shapes.json", resume);
}

#[test]
fn a_batch_gives_each_picture_what_it_gets_alone() {
    let sandbox = Sandbox::with(&["chelsea.png", "road.png"]);
    let options = "-n 5 --size 40 --effort fast --importance {stem}.png";
    let message = sandbox.refusal(&format!("evolve chelsea.png missing.png road.png {options}"), 1);
    assert!(message.contains("error: missing.png"), "{message}");
    for name in ["chelsea", "road"] {
        let alone = sandbox.run(&format!("evolve {name}.png {options} -o -"));
        assert_eq!(sandbox.text(&format!("{name}.svg")), alone);
    }
}

#[test]
fn a_mask_for_a_whole_batch_may_come_from_a_pipe() {
    let sandbox = Sandbox::with(&["chelsea.png", "road.png"]);
    let batch = "evolve chelsea.png road.png -n 2 --size 20 --effort fast --importance -";
    sandbox.command(batch).write_stdin("P2 2 1 9\n0 9\n").assert().success();
    assert_eq!(sandbox.files(), ["chelsea.png", "chelsea.svg", "road.png", "road.svg"]);
    sandbox.write("black.pgm", "P2 1 1 9\n0\n");
    assert!(
        sandbox
            .refusal("evolve road.png --importance black.pgm", 1)
            .starts_with("error: black.pgm: ")
    );
}

#[test]
fn white_is_that_of_the_file() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("deep.pgm", "P2 1 1 1000\n200\n");
    assert!(
        sandbox
            .run("evolve deep.pgm -n 1 --effort fast -o -")
            .contains(r##"<rect fill="#333333""##)
    );
}

#[test]
fn counts_out_of_range_and_unknown_formats_are_wrong_usage() {
    let sandbox = Sandbox::with(&["chelsea.png"]);
    for options in [
        "-n 0",
        "-n 99999999999",
        "--population 129",
        "--size 0",
        "--alpha 0",
        "--background red",
        "--blur nan",
        "--output-size 0",
        "-o out.bmp",
        "--format png",
        "--output-size 99",
        "--blur 2 -o out.gif",
    ] {
        sandbox.refusal(&format!("evolve chelsea.png {options}"), 2);
    }
}

#[test]
fn a_damaged_picture_is_refused() {
    Sandbox::with(&["chelsea.png"]).assert_damage_is_refused("chelsea.png", QUICK);
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_writes_the_same_files() {
    Sandbox::with(&["chelsea.png"])
        .assert_devices_agree(&format!("{QUICK} -o - -o out.png"), &["out.png"]);
}

const FILM: &str = "evolve film.ppm --frames all -n 6 --effort fast";

/// A bright square that moves, in frames of these widths.
fn with_film(widths: &[usize]) -> Sandbox {
    let frame = |(number, &width): (usize, &usize)| {
        let level =
            |at: usize| if (at % width / 8, at / width / 8) == (number, 1) { 250 } else { 30 };
        let pixels = (0..24 * width).flat_map(|at| [level(at), 90, 0]);
        format!("P6\n{width} 24\n255\n").into_bytes().into_iter().chain(pixels).collect::<Vec<_>>()
    };
    let sandbox = Sandbox::with(&[]);
    sandbox.write("film.ppm", widths.iter().enumerate().flat_map(frame).collect::<Vec<_>>());
    sandbox
}

#[test]
fn a_film_is_a_file_a_frame_or_one_gif_or_one_stream() {
    let sandbox = with_film(&[32; 3]);
    sandbox.run(FILM);
    assert_eq!(
        sandbox.files(),
        ["film.ppm", "film_000000.svg", "film_000001.svg", "film_000002.svg"]
    );
    assert!(sandbox.refusal(&format!("{FILM} -o one.svg"), 2).contains("{frame}"));

    sandbox.run(&format!("{FILM} -o {{frame}}.ppm -o film.gif"));
    let frames = [0, 1, 2].map(|number| sandbox.bytes(&format!("{number:06}.ppm")));
    sandbox
        .command(&format!("{FILM} -o - --format ppm --threads 1"))
        .assert()
        .stdout(frames.concat());
    let gif = sandbox.bytes("film.gif");
    let controls = gif.windows(3).filter(|bytes| bytes == b"\x21\xf9\x04").count();
    assert!(gif.starts_with(b"GIF89a\x20\0\x18\0") && controls == 3 && gif.ends_with(b"\0;"));
}

#[test]
fn each_film_of_a_batch_starts_afresh() {
    let sandbox = with_film(&[32; 2]);
    sandbox.write("again.ppm", sandbox.bytes("film.ppm"));
    sandbox.run(&format!("{FILM} again.ppm"));
    assert_eq!(sandbox.text("film_000000.svg"), sandbox.text("again_000000.svg"));
}

#[test]
fn what_a_film_cannot_hold_is_named() {
    let sandbox = with_film(&[32, 40]);
    assert!(
        sandbox.refusal(&format!("{FILM} -o film.gif"), 1).contains("frame 1: it has another size")
    );
    sandbox.write("colour.y4m", b"YUV4MPEG2 W1 H1 C444\nFRAME\nabc");
    assert!(sandbox.refusal("evolve colour.y4m --frames all", 1).contains("-c:v ppm"));
    assert!(sandbox.refusal(&format!("{FILM} --stroke-width 2"), 2).contains("--shape line"));
}

#[test]
fn a_stored_film_is_converted_frame_by_frame() {
    let sandbox = with_film(&[32; 2]);
    sandbox.run(&format!("{FILM} -o {{frame}}.json -o {{frame}}.svg"));
    sandbox.run(&format!("{FILM} --resume {{frame}}.json --generations 0"));
    assert_eq!(sandbox.text("film_000001.svg"), sandbox.text("000001.svg"));
    assert_ne!(sandbox.text("film_000001.svg"), sandbox.text("000000.svg"));
}
