//! GPUs that fail or lack something, played by `driver.c`.

use assert_cmd::Command;

use crate::pipelines::with_dots;
use crate::sandbox::Sandbox;

fn with_mock_driver() -> Sandbox {
    let sandbox = with_dots(&["a.pgm"]);
    sandbox.write("driver.c", include_str!("driver.c"));
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-o", "libcuda.so.1", "driver.c"]);
    compiler.current_dir(sandbox.path(".")).assert().success();
    sandbox
}

fn batch(sandbox: &Sandbox) -> Command {
    let inputs = "a.pgm ".repeat(200);
    let mut command = sandbox.command(&format!("lanecc {inputs} --device cuda -o all.csv -q"));
    command.env("LD_LIBRARY_PATH", sandbox.path("."));
    command
}

#[test]
fn a_fault_of_the_gpu_ends_the_batch_and_leaves_the_old_table() {
    let sandbox = with_mock_driver();
    sandbox.write("all.csv", "old");
    let done = batch(&sandbox).env("LAUNCHES", "100").assert().code(3);
    let message = String::from_utf8_lossy(&done.get_output().stderr);
    assert!(message.contains("a mock fault") && message.lines().count() == 1, "{message}");
    assert_eq!(sandbox.text("all.csv"), "old");
}

#[test]
fn a_gpu_with_no_memory_pools_works() {
    batch(&with_mock_driver()).env("NO_POOLS", "1").assert().success();
}
