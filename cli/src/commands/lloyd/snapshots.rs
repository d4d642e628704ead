//! The sites after each iteration, which are written while the run goes on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use gpuvision_batch::{Claims, Pattern, Sink};
use gpuvision_formats::points;

use crate::failure::{About, Usage};
use crate::output::format_of;

const NUMBER: &str = "{n}";

pub(super) struct Snapshots {
    pattern: String,
    format: points::Format,
}

impl Snapshots {
    /// Refuses a pattern of which some iteration's path is one of the run's other files.
    pub(super) fn new<'a>(
        path: &Path,
        run_name: &Path,
        inputs: &[PathBuf],
        outputs: impl Iterator<Item = &'a Path>,
    ) -> Result<Self> {
        let filled = |path: &Path| Pattern::from(path).of(run_name);
        let (path, outputs) = (&filled(path), &outputs.map(filled).collect::<Vec<_>>());
        let pattern = path.to_string_lossy().into_owned();
        ensure!(
            pattern.contains(NUMBER),
            Usage::of(format!(
                "--snapshots {pattern}: put {NUMBER} where the iteration's number goes"
            ))
        );
        let snapshots = Self { pattern, format: format_of(path, points::Format::EXTENSIONS, "")? };

        // Only a number that stands in one of their names can collide.
        let names: Vec<_> = inputs.iter().chain(outputs).map(|it| it.to_string_lossy()).collect();
        let numbers = names
            .iter()
            .flat_map(|name| name.split(|c: char| !c.is_ascii_digit()))
            .filter_map(|digits| digits.parse().ok());
        let mut claims = Claims::new(inputs.iter().cloned());
        // The runner reports the faults of the other outputs.
        outputs.iter().for_each(|output| drop(claims.claim(output)));
        for iteration in
            numbers.chain([1]).filter(|&iteration| iteration > 0).collect::<BTreeSet<u32>>()
        {
            let path = snapshots.path(iteration);
            claims.claim(&path).map_err(Usage::of).about(&path)?;
        }
        Ok(snapshots)
    }

    fn path(&self, iteration: u32) -> PathBuf {
        self.pattern.replace(NUMBER, &iteration.to_string()).into()
    }

    pub(super) fn write(&self, iteration: u32, sites: &[[f64; 3]]) -> Result<()> {
        let path = self.path(iteration);
        let mut sink = Sink::create(&path).about(&path)?;
        points::write(&mut sink, self.format, sites).about(&path)?;
        sink.commit().about(&path)
    }
}
