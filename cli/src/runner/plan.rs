//! What a run will write, checked before any work.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use gpuvision_batch::{Claims, Conflict, is_stream};

use crate::args::Inputs;
use crate::failure::{About, Usage};
use crate::job::Job;
use crate::output::Output;

/// A product of the job, or the runner's own report.
#[derive(Clone, Copy)]
pub(super) enum Content<P> {
    Product(P),
    Report,
}

pub(super) struct Plan<'a, J> {
    pub(super) job: &'a J,
    pub(super) report: Option<&'a Path>,
}

impl<J: Job> Plan<'_, J> {
    /// One input's outputs, but for those that are thrown away. The report comes last, since it
    /// times the others.
    pub(super) fn outputs(
        &self,
        input: &Path,
    ) -> impl Iterator<Item = Output<Content<J::Product>>> {
        let products = self.job.outputs(input).into_iter();
        let products = products.map(|Output { pattern, product, header }| Output {
            pattern,
            product: Content::Product(product),
            header,
        });
        let report = self.report.map(|path| Output::rows(path, Content::Report, Vec::new()));
        products.chain(report).filter(|output| output.pattern.as_path() != Path::new("/dev/null"))
    }

    /// The path and header of each file that all inputs append to.
    pub(super) fn collecting_outputs(&self) -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
        let outputs = self.outputs(Path::new("-")).filter(Output::collects);
        outputs
            .map(|output| (output.pattern.as_path().to_owned(), output.header.unwrap_or_default()))
    }

    fn own_paths(&self, input: &Path) -> impl Iterator<Item = PathBuf> {
        self.outputs(input)
            .filter(|output| !output.collects())
            .map(|output| output.pattern.for_input(input))
    }

    /// Whether the input has outputs beside those that collect rows.
    pub(super) fn has_own_outputs(&self, input: &Path) -> bool {
        self.own_paths(input).next().is_some()
    }

    /// Refuses outputs that cannot all be written, and returns the inputs that have work to do.
    pub(super) fn check<'i>(&self, inputs: &'i Inputs) -> Result<Vec<&'i Path>> {
        let mut paths: Vec<_> = inputs.paths().collect();
        let companions = paths.iter().flat_map(|path| self.job.companions(path));
        let read = inputs.paths().chain(inputs.list.as_deref()).map(Path::to_owned);
        let mut claims = Claims::new(read.chain(companions));
        let collecting = self.collecting_outputs().map(|(path, _)| (path, true));
        let own = paths.iter().flat_map(|input| self.own_paths(input)).map(|path| (path, false));
        for (path, collects) in collecting.chain(own) {
            if inputs.skip_existing && (collects || is_stream(&path)) {
                let cause = "--skip-existing would lose the skipped inputs' results here; put {stem} in every output's path";
                return Err(Usage::of(cause)).about(&path);
            }
            let usage = |conflict| match conflict {
                Conflict::Unwritable(cause) => Error::from(cause),
                conflict => Usage::of(conflict),
            };
            claims.claim(&path).map_err(usage).about(&path)?;
        }
        if inputs.skip_existing {
            paths.retain(|input| {
                let mut kept = self.own_paths(input).peekable();
                kept.peek().is_none() || !kept.all(|path| path.exists())
            });
        }
        Ok(paths)
    }
}
