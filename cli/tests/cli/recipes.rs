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

/// Pictures for three parts, and the table of a single run over them.
fn with_pictures() -> (Sandbox, String) {
    let sandbox = Sandbox::with(&[]);
    let script = format!("#!/bin/sh\necho $$ >> started-${{3##*/}}\nexec {:?} \"$@\"\n", program());
    sandbox.write("bin/gpuvision", script);
    fs::set_permissions(sandbox.path("bin/gpuvision"), PermissionsExt::from_mode(0o755)).unwrap();
    let names: Vec<_> = (0..2500).map(|number| format!("frames/{number:04}.jpg")).collect();
    for (number, name) in names.iter().enumerate() {
        let is_in_disc = |at: i32| (at % 24 - 12).pow(2) + (at / 24 - 12).pow(2) < 50;
        let pixels =
            (0..24 * 24).map(|at| format!(" {}", usize::from(is_in_disc(at)) * (99 + number)));
        sandbox.write(name, format!("P2 24 24 9999{}\n", pixels.collect::<String>()));
    }
    let table = sandbox.run(&format!("hough -q {}", names.join(" ")));
    assert_eq!(table.lines().count(), 1 + names.len());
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
    let (sandbox, table) = with_pictures();
    // A pipe in a mask's place holds the second part's worker half way.
    let (slow, aside) = (sandbox.path("frames/1500.jpg"), sandbox.path("aside"));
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
    let (sandbox, table) = with_pictures();
    let succeeds = |task| {
        recipe(&sandbox, "#SBATCH").env("SLURM_ARRAY_TASK_ID", task).status().unwrap().success()
    };
    // A part that lacks an input's rows is not done.
    let (lost, aside) = (sandbox.path("frames/2100.jpg"), sandbox.path("aside"));
    fs::rename(&lost, &aside).unwrap();
    assert!(!succeeds("2"));
    fs::rename(&aside, &lost).unwrap();
    assert!(["2", "0", "1", "0"].into_iter().all(succeeds));
    assert_eq!(sandbox.text("started-00000").lines().count(), 1);
    assert!(joined(&sandbox) == table);
}
