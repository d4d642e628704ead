//! `gpuvision devices`.

use std::io::Write;

use anyhow::Result;

pub(super) fn run() -> Result<()> {
    let mut out = std::io::stdout().lock();
    writeln!(out, "cpu\t{}", gpuvision_interface::counted(rayon::current_num_threads(), "thread"))?;
    let gpus = match gpuvision_cuda::gpus() {
        Ok(gpus) => gpus,
        Err(reason) => return Ok(writeln!(std::io::stderr(), "no GPU: {reason}")?),
    };
    for gpu in gpus {
        let (major, minor) = gpu.capability;
        let gibibytes = gpu.memory as f64 / f64::from(1 << 30);
        let verdict =
            gpu.supported().err().map(|reason| format!(" ({reason})")).unwrap_or_default();
        writeln!(
            out,
            "cuda:{}\t{}, {gibibytes:.1} GiB, compute capability {major}.{minor}{verdict}",
            gpu.index, gpu.name
        )?;
    }
    Ok(())
}
