//! The recipes of docs/pipelines.md, run as they are printed.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::sandbox::{Sandbox, kill, program};

const MANUAL: &str = include_str!("../../../docs/pipelines.md");

/// A shell for the block of the manual that has these words. Its `gpuvision` notes each process
/// beside its list.
fn recipe(sandbox: &Sandbox, words: &str) -> Command {
    let mut blocks = MANUAL.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell.args(["-ec", blocks.find(|block| block.contains(words)).unwrap()]);
    shell.current_dir(sandbox.path(".")).env("HOME", sandbox.path(".")).env("PATH", path);
    shell.env("GPUVISION_DEVICE", "cpu").stdin(Stdio::null()).stderr(Stdio::null());
    shell
}

/// Masks for three parts, and the table of a single run over them.
fn with_masks() -> (Sandbox, String) {
    let sandbox = Sandbox::with(&[]);
    let script = format!("#!/bin/sh\necho $$ >> started-${{3##*/}}\nexec {:?} \"$@\"\n", program());
    sandbox.write("bin/gpuvision", script);
    fs::set_permissions(sandbox.path("bin/gpuvision"), PermissionsExt::from_mode(0o755)).unwrap();
    let names: Vec<_> = (0..2500).map(|number| format!("masks/{number:04}.png")).collect();
    for (number, name) in names.iter().enumerate() {
        sandbox.write(name, format!("P2 3 1 9999\n1 0 {number}\n"));
    }
    let table = sandbox.run(&format!("lanecc -q {}", names.join(" ")));
    assert!(recipe(&sandbox, "split ").status().unwrap().success());
    (sandbox, table)
}

fn joined(sandbox: &Sandbox) -> String {
    assert!(recipe(sandbox, "awk ").status().unwrap().success());
    sandbox.text("all.csv")
}

#[test]
fn gnu_parallel_resumes_after_a_worker_is_killed() {
    let version = Command::new("parallel").arg("--version").output();
    if !version.is_ok_and(|it| it.stdout.starts_with(b"GNU parallel")) {
        // Past the capture of `eprintln`, so that it shows.
        return writeln!(std::io::stderr(), "SKIPPED: GNU parallel is not installed").unwrap();
    }
    let (sandbox, table) = with_masks();
    // A pipe in a mask's place holds the second part's worker half way.
    let (slow, aside) = (sandbox.path("masks/1500.png"), sandbox.path("aside"));
    fs::rename(&slow, &aside).unwrap();
    assert!(Command::new("mkfifo").arg(&slow).status().unwrap().success());

    let mut first_run = recipe(&sandbox, "parallel ").spawn().unwrap();
    let _pipe = File::options().write(true).open(&slow).unwrap();
    kill("KILL", sandbox.text("started-00001").trim().parse().unwrap());
    assert!(!first_run.wait().unwrap().success() && !sandbox.path("tables/00001.csv").exists());

    fs::rename(&aside, &slow).unwrap();
    assert!(recipe(&sandbox, "parallel ").status().unwrap().success());
    let starts = [0, 1, 2].map(|part| sandbox.text(&format!("started-0000{part}")).lines().count());
    assert_eq!(starts, [1, 2, 1]);
    assert!(joined(&sandbox) == table);
}

#[test]
fn the_tasks_of_a_slurm_array_do_each_part_once() {
    let (sandbox, table) = with_masks();
    for task in ["2", "0", "1", "0"] {
        let mut script = recipe(&sandbox, "#SBATCH");
        assert!(script.env("SLURM_ARRAY_TASK_ID", task).status().unwrap().success());
    }
    assert_eq!(sandbox.text("started-00000").lines().count(), 1);
    assert!(joined(&sandbox) == table);
}
