//! Measurements in Python: of the peers, and of our own package.

use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use super::Case;

impl Case<'_> {
    /// Runs a peer's script.
    pub(crate) fn peer(&self, script: &str, arguments: &[&str]) -> Result<()> {
        self.script(script, arguments, None)
    }

    /// Times a whole call of the package, with the arguments of `package.py`.
    pub(crate) fn package(&self, arguments: &[&str], target: Option<f64>) -> Result<()> {
        if self.bench.gpu.is_none() && arguments.contains(&"cuda") {
            return Ok(());
        }
        self.script("package.py", arguments, target)
    }

    /// A script prints a line for each thing that it times: name, seconds and notes, between tabs.
    pub(crate) fn script(
        &self,
        script: &str,
        arguments: &[&str],
        target: Option<f64>,
    ) -> Result<()> {
        let Some(scripts) = self.bench.peers.as_ref().filter(|_| !self.bench.gpu_only) else {
            return Ok(());
        };
        let output = Command::new("python3")
            .arg(scripts.canonicalize()?.join(script))
            .args(arguments)
            .current_dir(&self.folder)
            .output()?;
        if !output.status.success() {
            eprintln!(
                "{script} did not run: {}",
                String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or("")
            );
        }
        for line in String::from_utf8(output.stdout)?.lines() {
            if let [name, seconds, notes] = line.split('\t').collect::<Vec<_>>()[..] {
                self.row(name, Duration::from_secs_f64(seconds.parse()?), target, notes);
            }
        }
        Ok(())
    }
}
