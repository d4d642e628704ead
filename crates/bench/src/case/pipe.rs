//! Measurements of the command while video comes to it through a pipe.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use gpuvision_synthetic::films;
use ndarray::Array2;

use super::command::peak_kilobytes;
use super::{Case, shown};

/// The program asks for as much.
const PIPE_BYTES: usize = 1 << 20;

/// A Y4M stream that goes round and round some frames.
pub(crate) struct Film {
    header: Vec<u8>,
    frames: Vec<Vec<u8>>,
    count: usize,
}

impl Film {
    pub(crate) fn new(frames: &[Array2<u8>], count: usize) -> Self {
        Self {
            header: films::y4m_header(&frames[0]),
            frames: frames.iter().map(films::y4m_frame).collect(),
            count,
        }
    }

    pub(crate) fn write(&self, mut out: impl Write) -> io::Result<()> {
        [&self.header].into_iter().chain(self.frames()).try_for_each(|part| out.write_all(part))
    }

    fn frames(&self) -> impl Iterator<Item = &Vec<u8>> {
        self.frames.iter().cycle().take(self.count)
    }
}

impl Case<'_> {
    /// Gives its time and its most resident memory in one run. The target is a multiple of the time
    /// that `cat` takes to drain the same pipe.
    pub(crate) fn piped(&self, arguments: &[&str], film: &Film, target: f64) -> Result<()> {
        if self.bench.gpu_only || self.bench.gpu.is_none() {
            return Ok(());
        }
        let (own, _) = feed(Command::new("cat").stdout(Stdio::null()), film)?;
        let (time, peak) = feed(&mut self.program("cuda", arguments)?, film)?;
        let notes =
            format!("the pipe alone {}; at most {:.1} MB", shown(own), peak as f64 * 1024e-6);
        self.row("through a pipe, cuda", time, Some(target * 1e3 * own.as_secs_f64()), &notes);
        Ok(())
    }

    /// Times each frame from its last byte to the last of its `rows`, and only then sends the next.
    pub(crate) fn latency(
        &self,
        arguments: &[&str],
        film: &Film,
        rows: usize,
        target: f64,
    ) -> Result<()> {
        for device in self.devices().into_iter().filter(|_| !self.bench.gpu_only) {
            let mut command = self.program(&device.to_string(), arguments)?;
            let mut child = command
                .args(["--format", "jsonl", "--max-circles", &rows.to_string()])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()?;
            let (mut pipe, out) =
                child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
            let (mut lines, mut times) = (BufReader::new(out).lines(), Vec::new());
            pipe.write_all(&film.header)?;
            for frame in film.frames() {
                pipe.write_all(frame)?;
                let sent = Instant::now();
                lines.nth(rows - 1).context("the rows have ended")??;
                times.push(sent.elapsed());
            }
            drop(pipe);
            ensure!(child.wait()?.success(), "{arguments:?} failed");
            times.sort();
            let notes = format!("nine in ten within {}", shown(times[times.len() * 9 / 10]));
            self.row(
                &device.to_string(),
                times[times.len() / 2],
                device.gpu_index().map(|_| target),
                &notes,
            );
        }
        Ok(())
    }
}

/// The time until the reader ends, and the most kilobytes that it held before the pipe did.
fn feed(reader: &mut Command, film: &Film) -> Result<(Duration, u64)> {
    let started = Instant::now();
    let mut child = reader.stdin(Stdio::piped()).spawn()?;
    let mut pipe = child.stdin.take().context("no pipe")?;
    rustix::pipe::fcntl_setpipe_size(&pipe, PIPE_BYTES)?;
    film.write(&mut pipe)?;
    let peak = peak_kilobytes(child.id()).unwrap_or(0);
    drop(pipe);
    ensure!(child.wait()?.success(), "{reader:?} failed");
    Ok((started.elapsed(), peak))
}
