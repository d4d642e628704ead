//! An empty folder to run the program in.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

/// A bundle for a GPU host names its own program and samples in the environment.
fn located(variable: &str, otherwise: &str) -> PathBuf {
    std::env::var_os(variable).map_or_else(|| otherwise.into(), PathBuf::from)
}

pub(crate) fn program() -> PathBuf {
    located("GPUVISION", env!("CARGO_BIN_EXE_gpuvision"))
}

pub(crate) fn kill(signal: &str, process: u32) {
    let mut shell = std::process::Command::new("sh");
    assert!(shell.args(["-c", &format!("kill -{signal} {process}")]).status().unwrap().success());
}

pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    /// A folder with copies of these files of `testdata/`.
    pub(crate) fn with(samples: &[&str]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        let testdata =
            located("GPUVISION_TESTDATA", concat!(env!("CARGO_MANIFEST_DIR"), "/../testdata"));
        for name in samples {
            fs::copy(testdata.join(name), sandbox.path(name)).unwrap();
        }
        sandbox
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap())
            .and_then(|()| fs::write(self.path(name), bytes))
            .unwrap();
    }

    pub(crate) fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        self.text(name).parse().unwrap()
    }

    /// The names in the folder, sorted.
    pub(crate) fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program with these arguments, which spaces separate, on the CPU unless they say
    /// otherwise.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(program());
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            .env("GPUVISION_DEVICE", "cpu");
        command
    }

    /// The standard output of a run that must succeed.
    pub(crate) fn run(&self, arguments: &str) -> String {
        String::from_utf8(self.command(arguments).assert().success().get_output().stdout.clone())
            .unwrap()
    }

    /// The standard error of a run that must end with this code.
    pub(crate) fn refusal(&self, arguments: &str, code: i32) -> String {
        String::from_utf8(self.command(arguments).assert().code(code).get_output().stderr.clone())
            .unwrap()
    }

    /// Checks that a missing, empty, cut and foreign `sample` each get one line that names it, and
    /// that nothing is written.
    pub(crate) fn assert_damage_is_refused(&self, sample: &str, arguments: &str) {
        let (whole, files) = (self.bytes(sample), self.files());
        fs::remove_file(self.path(sample)).unwrap();
        for damaged in
            [None, Some(&whole[..0]), Some(&whole[..whole.len() / 2]), Some(b"hello\nworld\n")]
        {
            damaged.inspect(|bytes| self.write(sample, bytes));
            let message = self.refusal(arguments, 1);
            assert!(
                message.starts_with(&format!("error: {sample}: ")) && message.lines().count() == 1,
                "{message}"
            );
        }
        assert_eq!(self.files(), files);
    }

    /// Checks that a run writes the same bytes to standard output and to `files` on both devices.
    pub(crate) fn assert_devices_agree(&self, arguments: &str, files: &[&str]) {
        let [cpu, gpu] = ["cpu", "cuda:0"].map(|device| {
            let printed = self.run(&format!("{arguments} --device {device} --report report.json"));
            assert_eq!(self.json("report.json")["device"], device);
            (printed, files.iter().map(|name| self.bytes(name)).collect::<Vec<_>>())
        });
        assert!(cpu == gpu, "{arguments}");
    }
}

/// One column of a CSV table with no quoted cells.
pub(crate) fn column(table: &str, name: &str) -> Vec<f64> {
    let index = table.lines().next().unwrap().split(',').position(|column| column == name).unwrap();
    table.lines().skip(1).map(|row| row.split(',').nth(index).unwrap().parse().unwrap()).collect()
}
