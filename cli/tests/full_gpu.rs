//! A GPU that others use too. This is a program of its own, since it takes all the GPU's memory.

#[expect(dead_code)]
#[path = "cli/sandbox.rs"]
mod sandbox;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use gpuvision_cuda::{DeviceError, Gpu};
use sandbox::{Sandbox, program};

/// On the large picture this takes 2.4 GB of a GPU, and one thread is slow enough to want one.
const EVOLVE: &str = "evolve --size 1024 --generations 1 --threads 1";

#[test]
#[ignore = "needs a CUDA device"]
fn a_shared_or_full_gpu_gives_the_result_or_says_why_not() {
    let sandbox = Sandbox::with(&["road.png"]);
    sandbox.write(
        "large.pgm",
        [b"P5 1024 1024 255\n".to_vec(), (0..1 << 20).map(|at| (at / 999) as u8).collect()]
            .concat(),
    );
    for name in ["before.pgm", "after.pgm"] {
        sandbox.write(name, "P2 2 2 9\n1 2 9 0\n");
    }
    let under_auto = || {
        let svg =
            sandbox.run(&format!("{EVOLVE} large.pgm --device auto -o - --report report.json"));
        (sandbox.json("report.json")["device"].as_str().unwrap().to_owned(), svg)
    };

    // This process has drawn a picture on the GPU, and keeps its memory while it waits for another.
    let mut neighbour = Command::new(program())
        .args(["evolve", "road.png", "-", "-n", "2000", "--generations", "1", "--device", "cuda"])
        .current_dir(sandbox.path("."))
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut messages = BufReader::new(neighbour.stderr.take().unwrap()).lines();
    assert!(messages.next().unwrap().unwrap().contains("on cuda:0"));
    // And this one has asked for more than is left, and keeps none of it.
    let gpu = Gpu::open(0).unwrap();
    assert_eq!(gpu.alloc::<u8>(gpu.info().memory).err(), Some(DeviceError::OutOfMemory));
    let (device, svg) = under_auto();
    assert_eq!(device, "cuda:0");

    // With no room even to open the GPU.
    let halving = (25..40).rev().map(|bits| 1 << bits).filter(|&bytes| bytes < gpu.info().memory);
    let _held: Vec<_> = halving.filter_map(|bytes| gpu.alloc::<u8>(bytes).ok()).collect();
    assert!(under_auto() == ("cpu".to_owned(), svg.clone()));
    sandbox.refusal(&format!("{EVOLVE} before.pgm --device cuda"), 3);

    // With the neighbour's room, which is enough for a small job.
    neighbour.kill().and_then(|()| neighbour.wait()).unwrap();
    assert!(under_auto() == ("cpu".to_owned(), svg));
    let message =
        sandbox.refusal(&format!("{EVOLVE} before.pgm large.pgm after.pgm --device cuda"), 3);
    assert!(message.contains("large.pgm: this needs about 2441 MB on the GPU"), "{message}");
    assert_eq!(sandbox.text("before.svg"), sandbox.text("after.svg"));
    assert!(!sandbox.path("large.svg").exists());
}
