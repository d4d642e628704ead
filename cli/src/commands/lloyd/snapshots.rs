//! The sites after each iteration, which are written while the run goes on.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use gpuvision_batch::{Claims, Sink};
use gpuvision_formats::points;

use crate::failure::{About, Usage};
use crate::output::format_of;

const NUMBER: &str = "{n}";

pub(super) struct Snapshots<'a> {
    pattern: &'a str,
    format: points::Format,
    inputs: Vec<PathBuf>,
}

impl<'a> Snapshots<'a> {
    pub(super) fn new(pattern: &'a str, inputs: Vec<PathBuf>) -> Result<Self> {
        ensure!(
            pattern.contains(NUMBER),
            Usage(format!("--snapshots {pattern}: put {NUMBER} where the iteration's number goes"))
        );
        let snapshots = Self {
            pattern,
            format: format_of(Path::new(pattern), points::Format::EXTENSIONS, "")?,
            inputs,
        };
        snapshots.path(1).map(|_| snapshots)
    }

    fn path(&self, iteration: u32) -> Result<PathBuf> {
        let path = PathBuf::from(self.pattern.replace(NUMBER, &iteration.to_string()));
        Claims::new(self.inputs.iter().cloned()).claim(&path).about(&path).map(|()| path)
    }

    pub(super) fn write(&self, iteration: u32, sites: &[[f64; 3]]) -> Result<()> {
        let path = self.path(iteration)?;
        let mut sink = Sink::create(&path).about(&path)?;
        points::write(&mut sink, self.format, sites).about(&path)?;
        sink.commit().about(&path)
    }
}
