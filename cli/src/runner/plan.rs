//! What a run will write, checked before any work.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use gpuvision_batch::{Claims, Conflict, Item, is_stream};

use crate::args::Inputs;
use crate::failure::{About, Usage};
use crate::job::Job;
use crate::output::{Output, Scope};

/// A product of the job, or the runner's own report.
#[derive(Clone, Copy)]
pub(super) enum Content<P> {
    Product(P),
    Report,
}

pub(super) struct Plan<'a, J> {
    pub(super) job: &'a J,
    report: Option<&'a Path>,
    /// The inputs that have work to do.
    pub(super) paths: Vec<&'a Path>,
    claims: Claims,
    pub(super) skip_existing: bool,
}

impl<'a, J: Job> Plan<'a, J> {
    /// Refuses outputs that cannot all be written. An input's first frame stands for the others.
    pub(super) fn new(job: &'a J, inputs: &'a Inputs, report: Option<&'a Path>) -> Result<Self> {
        let (paths, skip_existing) = (inputs.paths().collect(), inputs.skip_existing);
        let mut plan = Self { job, report, paths, claims: Claims::new([]), skip_existing };
        let items = || plan.paths.iter().map(|path| plan.first_item(path));
        let read = inputs.paths().chain(inputs.list.as_deref()).map(Path::to_owned);
        let mut claims = Claims::new(read.chain(items().flat_map(|item| job.companions(item))));

        plan.check_frames_are_apart()?;
        let collecting =
            plan.tables(plan.any_item(), Scope::Run).map(|(path, _)| (path, true, false));
        let own = items()
            .flat_map(|item| plan.own_paths(item))
            .map(|(path, is_zarr)| (path, false, is_zarr));
        for (path, collects, is_zarr) in collecting.chain(own) {
            if skip_existing && (collects || is_stream(&path)) {
                let cause = "--skip-existing would lose the skipped inputs' results here; put {stem} in every output's path";
                return Err(Usage::of(cause)).about(&path);
            }
            let usage = |conflict| match conflict {
                Conflict::Unwritable(cause) => Error::from(cause),
                conflict => Usage::of(conflict),
            };
            if is_zarr {
                claims.claim_folder(&path).map_err(usage).about(&path)?;
                crate::labels::check_replaceable(&path).about(&path)?;
            } else {
                claims.claim(&path).map_err(usage).about(&path)?;
            }
        }
        let is_done =
            |item: Item| (!item.is_frame || plan.has_film_tables(item)) && plan.exists(item);
        let paths = items().filter(|&item| !is_done(item)).map(|item| item.path).collect();
        (plan.paths, plan.claims) = (paths, claims);
        Ok(plan)
    }

    pub(super) fn first_item<'p>(&self, path: &'p Path) -> Item<'p> {
        self.job.reading().map_or(path.into(), |reading| reading.first_item(path))
    }

    /// One that stands for all, where its name does not matter.
    pub(super) fn any_item(&self) -> Item<'static> {
        self.first_item(Path::new("-"))
    }

    /// One item's outputs, but for those that are thrown away. The report comes last, since it
    /// times the others.
    pub(super) fn outputs(
        &self,
        item: Item,
    ) -> impl Iterator<Item = Output<Content<J::Product>>> + use<J> {
        let products = self.job.outputs(item).into_iter();
        let products = products.map(|Output { pattern, product, header, is_zarr }| Output {
            pattern,
            product: Content::Product(product),
            header,
            is_zarr,
        });
        let report = self.report.map(|path| Output::rows(path, Content::Report, Vec::new()));
        products.chain(report).filter(|output| output.pattern.as_path() != Path::new("/dev/null"))
    }

    /// The path and header of each of an item's outputs of this scope.
    pub(super) fn tables(
        &self,
        item: Item,
        scope: Scope,
    ) -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
        let outputs = self.outputs(item).filter(move |output| output.scope(item.is_frame) == scope);
        outputs.map(move |output| (output.pattern.of(item), output.header.unwrap_or_default()))
    }

    /// Its outputs beside those that the whole run shares, and whether each is a Zarr.
    pub(super) fn own_paths(&self, item: Item) -> impl Iterator<Item = (PathBuf, bool)> {
        let own = self.outputs(item).filter(move |it| it.scope(item.is_frame) != Scope::Run);
        own.map(move |output| (output.pattern.of(item), output.is_zarr))
    }

    /// Whether `--skip-existing` passes over a frame. A table of its whole input would lack its rows.
    pub(super) fn skips(&self, frame: Item) -> bool {
        self.exists(frame) && !self.has_film_tables(frame)
    }

    /// Refuses an output of a later frame that is one of the files read.
    pub(super) fn check_frame(&self, frame: Item, output: &Path) -> Result<()> {
        let is_read = self.claims.is_input(output)
            || Claims::new(self.job.companions(frame)).is_input(output);
        if is_read { Err(Conflict::IsInput).about(output) } else { Ok(()) }
    }

    fn exists(&self, item: Item) -> bool {
        let paths = || self.own_paths(item);
        self.skip_existing && paths().next().is_some() && paths().all(|(path, _)| path.exists())
    }

    fn has_film_tables(&self, item: Item) -> bool {
        self.tables(item, Scope::Film).next().is_some()
    }

    fn check_frames_are_apart(&self) -> Result<()> {
        let item = self.any_item();
        let is_shared = |output: &Output<_>| output.header.is_none() && !output.pattern.has_frame();
        match self.outputs(item).find(is_shared).filter(|_| item.is_frame) {
            Some(output) => {
                let cause = "this output holds one frame; put {frame} in its path";
                Err(Usage::of(cause)).about(output.pattern.as_path())
            }
            None => Ok(()),
        }
    }
}
