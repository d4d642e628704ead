//! `--frames` and `--axes` on files.

use gpuvision_formats::labels::Format;
use gpuvision_formats::volume::{self, Geometry};
use gpuvision_synthetic::films::y4m;
use gpuvision_synthetic::masks;
use gpuvision_synthetic::scenes::{Scene, scattered};
use ndarray::{Array2, Axis};

use crate::sandbox::{Sandbox, column};

pub(crate) fn discs(count: u64) -> Vec<Array2<u8>> {
    let scene =
        |seed| Scene::new(160, 90).discs(&scattered([160, 90], [3, 1], [9.0, 17.0], seed), 70.0);
    (0..count).map(|seed| scene(seed).noise(2.0, 1, seed).picture()).collect()
}

/// Frame `n` has `n + 1` dots.
fn dots(count: usize) -> Vec<Array2<u8>> {
    let frame = |last| {
        Array2::from_shape_fn((3, 40), |(y, x)| u8::from(y == 1 && x % 2 == 0 && x / 2 <= last))
    };
    (0..count).map(frame).collect()
}

fn npy(frames: &[Array2<u8>]) -> Vec<u8> {
    let (views, mut bytes): (Vec<_>, _) =
        (frames.iter().map(|frame| frame.view()).collect(), Vec::new());
    let film = ndarray::stack(Axis(0), &views).unwrap().into();
    volume::write(&mut bytes, Format::Npy, &film, &Geometry::from_spacing([1.0; 3])).unwrap();
    bytes
}

fn with_film(frames: &[Array2<u8>]) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("film.y4m", y4m(frames));
    sandbox.write("film.npy", npy(frames));
    sandbox
}

/// The rows without so many of their first cells.
fn rows_after(table: &str, cells: usize) -> Vec<&str> {
    table.lines().skip(1).map(|row| row.splitn(cells + 1, ',').last().unwrap()).collect()
}

#[test]
fn each_frame_has_the_rows_that_it_has_alone() {
    let frames = discs(7);
    let sandbox = with_film(&frames);
    [1, 4]
        .into_iter()
        .for_each(|number| sandbox.write(&format!("{number}.y4m"), y4m(&frames[number..][..1])));
    for command in [
        "hough",
        "lanecc --threshold 150",
        "measure",
        "watershed --auto -o {stem}{frame}.npy --table -",
    ] {
        let alone = sandbox.run(&format!("{command} 1.y4m 4.y4m"));
        for film in ["film.y4m", "film.npy --axes tyx"] {
            let together = sandbox.run(&format!("{command} {film} --frames 1:7:3"));
            assert!(together.starts_with("file,frame,label,"), "{together}");
            assert_eq!(rows_after(&together, 2), rows_after(&alone, 1), "{command} {film}");
            assert_eq!(
                column(&together, "frame"),
                alone.lines().skip(1).map(|row| row[..1].parse().unwrap()).collect::<Vec<f64>>()
            );
        }
    }
}

#[test]
fn rows_go_to_one_file_or_one_an_input_or_one_a_frame() {
    let sandbox = with_film(&dots(3));
    sandbox.write("short.y4m", y4m(&dots(2)));
    let said = sandbox.refusal(
        "lanecc film.y4m short.y4m --frames all -o all.csv -o {stem}.csv -o {stem}/{frame}.csv",
        0,
    );
    assert!(
        said.starts_with("film.y4m: 6 components in 3 frames, on cpu") && said.lines().count() == 2,
        "{said}"
    );
    let frames = |name| column(&sandbox.text(name), "frame");
    assert_eq!(frames("all.csv"), [0.0, 1.0, 1.0, 2.0, 2.0, 2.0, 0.0, 1.0, 1.0]);
    assert_eq!(frames("short.csv"), [0.0, 1.0, 1.0]);
    assert_eq!(frames("film/000002.csv"), [2.0; 3]);
}

#[test]
fn every_kind_of_line_names_its_frame() {
    let sandbox = with_film(&[0, 1].map(|seed| masks::road(320, 180, seed)));
    sandbox.run("lanecc film.y4m --frames 1: --report report --lanes a.jsonl --lanes b.json --raw-file {frame}.jpg --outlines c.jsonl");
    assert_eq!(
        [sandbox.json("report"), sandbox.json("a.jsonl")].map(|line| line["frame"].clone()),
        [1, 1]
    );
    assert_eq!(sandbox.json("b.json")["raw_file"], "000001.jpg");
    assert!(sandbox.text("c.jsonl").starts_with(r#"{"file":"film.y4m","frame":1,"label":1,"#));
}

#[test]
fn labels_need_a_path_for_each_frame_and_have_one_by_default() {
    let sandbox = with_film(&dots(2));
    assert!(
        sandbox
            .refusal("watershed film.y4m --frames all -o {stem}.tif", 2)
            .contains("put {frame} in")
    );
    sandbox.run("watershed film.y4m --frames all");
    sandbox.run("watershed film.y4m --frame 1 -o only{frame}.tif");
    assert_eq!(sandbox.bytes("film_000001.labels.tif"), sandbox.bytes("only000001.tif"));
}

#[test]
fn no_frame_overwrites_an_input() {
    let sandbox = with_film(&dots(3));
    sandbox.write("000001.npy", npy(&dots(3)));
    assert!(
        sandbox
            .refusal("lanecc 000001.npy --frames all --labels {frame}.npy", 1)
            .contains("it is an input")
    );
    assert_eq!(sandbox.bytes("000001.npy"), npy(&dots(3)));
}

#[test]
fn skip_existing_goes_by_frames_unless_a_table_needs_them_all() {
    let sandbox = with_film(&dots(3));
    sandbox.write("000001.csv", "kept");
    sandbox.run("lanecc film.y4m --frames all --skip-existing -o {frame}.csv");
    assert!(sandbox.text("000001.csv") == "kept" && sandbox.path("000002.csv").exists());
    sandbox.run("lanecc film.y4m --frames all --skip-existing -o {frame}.csv -o {stem}.csv");
    assert_eq!(column(&sandbox.text("film.csv"), "frame").len(), 6);

    let film = y4m(&dots(3));
    sandbox.write("cut.y4m", &film[..film.len() - 1]);
    sandbox.refusal("lanecc cut.y4m --frames all --skip-existing -o {stem}.csv", 1);
    assert!(!sandbox.path("cut.csv").exists());
}

#[test]
fn a_file_beside_the_input_moves_with_it_or_stays_or_is_refused() {
    let sandbox = with_film(&dots(3));
    let greys =
        |count| (0..count).map(|grey| Array2::from_elem((3, 40), 10 + grey)).collect::<Vec<_>>();
    [1, 2, 3, 4]
        .into_iter()
        .for_each(|count| sandbox.write(&format!("{count}.y4m"), y4m(&greys(count))));
    let table = sandbox.run(
        "measure film.y4m --frames 1: --image 3.y4m --image 1.y4m --image film.npy --axes tyx",
    );
    assert_eq!(
        ["mean_0", "mean_1", "mean_2"].map(|name| column(&table, name)),
        [[11.0, 12.0], [10.0; 2], [1.0; 2]]
    );
    for count in [2, 4] {
        let said =
            sandbox.refusal(&format!("measure film.y4m --frames 0:1 --image {count}.y4m"), 1);
        assert_eq!(
            said,
            format!("error: {count}.y4m: it has {count} frames, but film.y4m has 3\n")
        );
        let mut piped = sandbox.command("measure film.y4m --frames all --image -");
        piped.write_stdin(y4m(&greys(count))).assert().code(1);
    }
}

#[test]
fn a_cut_file_keeps_its_whole_frames_and_a_range_past_the_end_is_an_error() {
    let (sandbox, film) = (with_film(&dots(3)), y4m(&dots(3)));
    sandbox.write("cut.y4m", &film[..film.len() - 1]);
    let said = sandbox.refusal("lanecc cut.y4m --frames all -q -o kept.csv", 1);
    assert_eq!(said, "error: cut.y4m, frame 2: the file is cut short\n");
    assert_eq!(column(&sandbox.text("kept.csv"), "frame"), [0.0, 1.0, 1.0]);
    assert!(sandbox.refusal("lanecc film.y4m --frames 3:", 1).contains("there is no frame 3"));
    assert!(sandbox.refusal("hough film.y4m", 1).contains("--frames"));
}

#[test]
fn what_is_wrong_with_every_frame_is_not_said_of_each() {
    let sandbox = with_film(&dots(20));
    let errors = sandbox.refusal("lanecc film.y4m --frames all --roi 0,0,99,1", 1);
    assert!(
        errors.lines().count() == 6 && errors.ends_with("20 frames failed in all\n"),
        "{errors}"
    );
    let warnings = sandbox.refusal("lanecc film.y4m --frames all --threshold 9", 0);
    assert!(
        warnings.lines().count() == 3 && warnings.contains("20 frames had warnings"),
        "{warnings}"
    );
    assert!(sandbox.refusal("measure film.npy --frames all", 0).contains("see --axes"));
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_gpu_gives_the_cpus_bytes_for_frames_that_share_launches() {
    let roads: Vec<_> = (0..150).map(|seed| masks::road(320, 180, seed)).collect();
    let lanes = "lanecc --min-area 4 --labels {frame}.npy --preview {frame}.png --lanes l.jsonl";
    let cases = [
        (discs(150), "hough", &[][..]),
        (roads, lanes, &["000000.npy", "000077.npy", "000149.png", "l.jsonl"]),
    ];
    for (frames, command, files) in cases {
        let sandbox = with_film(&frames);
        let [cpu, gpu] = ["cpu", "cuda"].map(|device| {
            let table = sandbox.run(&format!("{command} film.y4m --frames all --device {device}"));
            (table, files.iter().map(|name| sandbox.bytes(name)).collect::<Vec<_>>())
        });
        assert!(cpu == gpu && cpu.0.lines().count() > 400, "{command}");
    }
}
