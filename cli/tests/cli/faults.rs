//! Disks, pipes, memory and signals that fail a run.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::pipelines::{first_column, with_dots};
use crate::sandbox::{Sandbox, kill, program};

/// The exit code and standard error of a run under a shell's `ulimit`.
fn limited(sandbox: &Sandbox, limit: &str, arguments: &str) -> (Option<i32>, String) {
    let script = format!("ulimit {limit}; exec \"$0\" {arguments} --device cpu --threads 2");
    let mut shell = Command::new("sh");
    let done = shell.args(["-c", &script]).arg(program()).current_dir(sandbox.path(".")).output();
    done.map(|done| (done.status.code(), String::from_utf8(done.stderr).unwrap())).unwrap()
}

fn start(sandbox: &Sandbox, arguments: &str) -> Child {
    let mut command = Command::new(program());
    command.args(arguments.split(' ')).args(["--device", "cpu"]).current_dir(sandbox.path("."));
    command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_full_disk_is_an_error() {
    assert!(
        with_dots(&["a.pgm"]).refusal("lanecc a.pgm -o /dev/full", 1).contains("No space left")
    );
}

/// The exit code and standard error of a run whose standard output nobody reads.
fn unread(sandbox: &Sandbox, arguments: &str) -> (Option<i32>, String) {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(program());
    command.args(arguments.split(' ')).current_dir(sandbox.path(".")).stdout(writer);
    command
        .output()
        .map(|done| (done.status.code(), String::from_utf8(done.stderr).unwrap()))
        .unwrap()
}

#[test]
fn a_closed_pipe_is_no_error_and_loses_no_file() {
    let names: Vec<_> = (10..30).map(|number| format!("{number}.pgm")).collect();
    let sandbox = with_dots(&names.iter().map(String::as_str).collect::<Vec<_>>());
    for files in ["-o all.csv", "--report all.jsonl", "--labels {stem}.npy"] {
        let arguments = format!("lanecc {} -q --threads 1 -o - {files}", names.join(" "));
        assert_eq!(unread(&sandbox, &arguments), (Some(0), String::new()));
    }
    assert_eq!(first_column(&sandbox.text("all.csv"))[1..], names);
    assert_eq!(sandbox.text("all.jsonl").lines().count(), names.len());
    assert!(sandbox.path("29.npy").exists());
}

#[test]
fn a_closed_pipe_ends_a_batch_that_has_no_other_output() {
    let arguments = format!("lanecc {}missing.pgm --threads 1", "a.pgm ".repeat(20));
    assert_eq!(unread(&with_dots(&["a.pgm"]), &arguments), (Some(0), String::new()));
}

#[test]
fn a_closed_pipe_does_not_hide_a_bad_file() {
    assert_eq!(unread(&with_dots(&["a.pgm"]), "lanecc missing.pgm a.pgm a.pgm").0, Some(1));
}

#[test]
fn a_disk_that_fills_during_a_write_leaves_all_old_outputs() {
    let sandbox = Sandbox::with(&["road.png"]);
    for name in ["old.npy", "old.txt"] {
        sandbox.write(name, "old");
    }
    let (code, message) =
        limited(&sandbox, "-f 100", "lanecc road.png --lanes old.txt --labels old.npy");
    assert!(code == Some(1) && message.starts_with("error: old.npy: "), "{message}");
    assert_eq!(sandbox.files(), ["old.npy", "old.txt", "road.png"]);
    assert_eq!([sandbox.text("old.npy"), sandbox.text("old.txt")], ["old"; 2]);
}

#[test]
fn a_folder_that_takes_no_files_is_named() {
    // Even root cannot write there.
    let message = with_dots(&["a.pgm"]).refusal("lanecc a.pgm -o /proc/table.csv", 1);
    assert!(message.starts_with("error: /proc/table.csv: "), "{message}");
}

#[test]
fn a_job_too_large_for_the_memory_is_refused_with_its_needs() {
    let sandbox = with_dots(&["a.pgm"]);
    sandbox.write("large.pgm", [b"P5 8192 8192 255\n".as_slice(), &vec![0; 1 << 26]].concat());
    let (code, message) =
        limited(&sandbox, "-v 1200000", "watershed large.pgm a.pgm -o {stem}.npy");
    assert!(
        code == Some(1) && message.contains("large.pgm: this needs about 1342 MB"),
        "{message}"
    );
    assert_eq!(sandbox.files(), ["a.npy", "a.pgm", "large.pgm"]);
}

#[test]
fn a_signal_in_the_middle_of_a_table_leaves_the_old_one() {
    for (signal, code) in [("INT", Some(130)), ("TERM", Some(143)), ("KILL", None)] {
        let sandbox = with_dots(&["a.pgm"]);
        sandbox.write("all.csv", "old");
        // The second input never comes, so the table stays unfinished.
        let mut child = start(&sandbox, "lanecc a.pgm - -o all.csv");
        let _open = child.stdin.take();
        let mut messages = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(messages.any(|line| line.unwrap().starts_with("a.pgm: 1 component")));
        kill(signal, child.id());
        assert_eq!((child.wait().unwrap().code(), sandbox.text("all.csv")), (code, "old".into()));
        let hidden = sandbox.files().iter().filter(|name| name.starts_with('.')).count();
        assert_eq!((sandbox.files().len() - hidden, hidden), (2, usize::from(code.is_none())));
    }
}

/// The processor time that a process has had, in hundredths of a second.
fn ticks(child: &Child) -> u32 {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
    stat.rsplit_once(") ").unwrap().1.split(' ').nth(11).unwrap().parse().unwrap()
}

#[test]
fn an_interrupted_search_is_written_unless_it_could_pass_for_one_of_a_batch() {
    for (more, is_written) in [("-q", true), ("--skip-existing", false), ("road.png", false)] {
        let sandbox = Sandbox::with(&["chelsea.png", "road.png"]);
        let mut child =
            start(&sandbox, &format!("evolve chelsea.png {more} --generations 1000000"));
        while ticks(&child) < 50 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        kill("INT", child.id());
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(sandbox.path("chelsea.svg").exists(), is_written);
    }
}

#[test]
fn memory_that_runs_out_during_a_write_leaves_no_file() {
    let sandbox = with_dots(&["a.pgm"]);
    let (code, message) =
        limited(&sandbox, "-v 1000000", "evolve a.pgm -o a.png --output-size 16384");
    assert!(code == Some(1) && message.starts_with("error: out of memory"), "{message}");
    assert_eq!(sandbox.files(), ["a.pgm"]);
}

#[test]
fn an_input_too_large_to_read_is_named_and_the_batch_goes_on() {
    let sandbox = with_dots(&["a.pgm"]);
    let header = "NRRD0004\ntype: uint8\ndimension: 2\nsizes: 50000 40000\nencoding: raw\n\n";
    sandbox.write("large.nrrd", header);
    let file = std::fs::File::options().write(true).open(sandbox.path("large.nrrd")).unwrap();
    file.set_len(header.len() as u64 + 2_000_000_000).unwrap();
    let (code, message) =
        limited(&sandbox, "-v 1200000", "watershed large.nrrd a.pgm -o {stem}.npy");
    assert!(code == Some(1) && message.contains("error: large.nrrd: "), "{message}");
    assert!(sandbox.path("a.npy").exists());
}
