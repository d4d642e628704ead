//! What every command shares, tried on `lanecc`.

use crate::sandbox::Sandbox;

const DOT: &str = "P2 1 1 255\n1\n";

pub(crate) fn with_dots(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    names.iter().for_each(|name| sandbox.write(name, DOT));
    sandbox
}

pub(crate) fn first_column(table: &str) -> Vec<&str> {
    table.lines().map(|row| row.split(',').next().unwrap()).collect()
}

#[test]
fn a_batch_keeps_its_order_and_goes_on_past_a_bad_file() {
    let sandbox = with_dots(&["b/1.pgm", "a/1.pgm"]);
    let mut batch =
        sandbox.command("lanecc --files-from - -o all.csv --labels out/{dir}/{stem}.npy");
    let done = batch.write_stdin("b/1.pgm\r\nmissing.pgm\r\n\r\na/1.pgm").assert().code(1);
    assert!(String::from_utf8_lossy(&done.get_output().stderr).contains("error: missing.pgm: "));
    assert_eq!(first_column(&sandbox.text("all.csv")), ["file", "b/1.pgm", "a/1.pgm"]);
    assert_eq!(sandbox.bytes("out/a/1.npy"), sandbox.bytes("out/b/1.npy"));
}

#[test]
fn existing_outputs_are_skipped_unless_rows_would_be_lost() {
    let sandbox = with_dots(&["a.pgm", "b.pgm"]);
    sandbox.write("a.csv", "kept");
    sandbox.run("lanecc a.pgm b.pgm -o {stem}.csv --skip-existing");
    assert_eq!(sandbox.text("a.csv"), "kept");
    assert_eq!(first_column(&sandbox.text("b.csv")), ["file", "b.pgm"]);
    sandbox.write("a.txt", "kept");
    sandbox.run("lanecc a.pgm b.pgm -o /dev/null --lanes {stem}.txt --skip-existing");
    assert_eq!([sandbox.text("a.txt"), sandbox.text("b.txt")], ["kept", ""]);
    assert!(sandbox.refusal("lanecc a.pgm b.pgm --skip-existing", 2).contains("{stem}"));
}

#[test]
fn outputs_are_checked_before_any_work() {
    let sandbox = with_dots(&["a.png", "b.png"]);
    assert!(sandbox.refusal("lanecc a.png --labels ./a.png", 2).contains("is an input"));
    assert!(sandbox.refusal("lanecc a.png b.png --labels same.tif", 2).contains("{stem}"));
    assert!(sandbox.refusal("lanecc a.png -o table.xlsx", 2).contains(".csv, .jsonl"));
    assert!(sandbox.refusal("lanecc a.png -o b.png/table.csv", 1).contains("b.png/table.csv"));
    assert_eq!(
        (sandbox.files(), sandbox.text("a.png")),
        (vec!["a.png".to_owned(), "b.png".to_owned()], DOT.to_owned())
    );
}

#[test]
fn standard_output_goes_to_the_output_that_asks_for_it() {
    let sandbox = with_dots(&["a.pgm"]);
    assert!(sandbox.run("lanecc a.pgm --report -").starts_with(r#"{"input":"a.pgm""#));
    for options in ["--report -", "-o a.csv"] {
        let refusal = sandbox.refusal(&format!("lanecc a.pgm --format jsonl {options}"), 2);
        assert!(refusal.contains("-o -"), "{refusal}");
    }
    sandbox.run("lanecc a.pgm --format jsonl -o a.jsonl");
}

#[test]
fn standard_input_becomes_json_lines_and_a_report() {
    let sandbox = with_dots(&[]);
    let done = sandbox
        .command("lanecc - --format jsonl --report {stem}.json -q")
        .write_stdin(DOT)
        .assert()
        .success()
        .stderr("");
    let row: serde_json::Value = serde_json::from_slice(&done.get_output().stdout).unwrap();
    let report = sandbox.json("stdin.json");
    assert_eq!(
        (&row["area"], &report["components"], &report["device"]),
        (&1.into(), &1.into(), &"cpu".into())
    );
    assert!(["read", "compute", "write"].iter().all(|phase| report["seconds"][phase].is_f64()));
}

#[test]
fn without_a_gpu_auto_works_and_cuda_exits_with_3() {
    let sandbox = with_dots(&["a.pgm"]);
    for (arguments, code) in
        [("lanecc a.pgm --device auto", 0), ("lanecc a.pgm --device cuda", 3), ("devices", 0)]
    {
        sandbox.command(arguments).env("CUDA_VISIBLE_DEVICES", "").assert().code(code);
    }
}

#[test]
fn a_negative_number_is_refused_as_its_options_value() {
    let sandbox = Sandbox::with(&[]);
    for (start, option) in [
        ("lloyd --box 1,1,1 --count 9", "--tolerance"),
        ("watershed a.png", "--sigma"),
        ("watershed a.png", "--depth"),
        ("lanecc a.png", "--min-area"),
        ("measure a.png", "--threads"),
        ("hough a.png", "--min-radius"),
        ("evolve a.png", "--size"),
    ] {
        let refusal = sandbox.refusal(&format!("{start} {option} -1"), 2);
        assert!(refusal.lines().next().unwrap().contains(option), "{refusal}");
    }
}

#[test]
fn man_pages_and_completions_know_the_options() {
    let sandbox = with_dots(&[]);
    sandbox.run("man pages");
    assert!(sandbox.text("pages/gpuvision-hough.1").contains(r"\-\-min\-radius"));
    assert!(sandbox.run("completions bash").contains("--min-radius"));
}
