//! The items of a run, in order.

use std::path::Path;

use anyhow::Result;
use gpuvision_batch::{Item, Queued};
use gpuvision_dispatch::Dispatcher;

use super::plan::Plan;
use crate::console::Console;
use crate::job::Job;
use crate::reading::{Source, Take};

/// What the choice of device takes a pipe's length to be: half a minute of video.
const FRAMES_OF_A_PIPE: usize = 1000;

/// Which input an item is of.
#[derive(Clone, Copy)]
pub(super) struct Parent<'a> {
    /// Its place among the inputs, of which two may have one path.
    pub(super) index: usize,
    pub(super) first: Item<'a>,
    pub(super) is_live: bool,
}

/// An item, or why an input has no more.
pub(super) type Task<'a> = (Parent<'a>, Result<Source<'a>>);

type Tasks<'a> = Box<dyn Iterator<Item = Task<'a>> + Send + 'a>;

pub(super) struct Feed<'a, J> {
    pub(super) plan: &'a Plan<'a, J>,
    pub(super) dispatcher: &'a Dispatcher,
    pub(super) console: &'a Console,
}

impl<'a, J: Job> Feed<'a, J> {
    pub(super) fn tasks(&'a self) -> impl Iterator<Item = Queued<Task<'a>>> + Send {
        let parents = self.plan.paths.iter().enumerate().map(|(index, path): (_, &&Path)| Parent {
            index,
            first: self.plan.first_item(path),
            is_live: false,
        });
        let tasks: Tasks = match self.plan.any_item().is_frame {
            true => Box::new(parents.flat_map(|parent| self.frames(parent))),
            false => Box::new(parents.map(|parent| (parent, Ok(Source::whole(parent.first))))),
        };
        tasks.map(|(parent, source)| {
            let together =
                self.plan.job.inputs_together(source.as_ref().ok().and_then(Source::samples));
            Queued { item: (parent, source), together, is_live: parent.is_live }
        })
    }

    fn frames(&'a self, parent: Parent<'a>) -> Tasks<'a> {
        let reading = self.plan.job.reading().expect("it goes by frames");
        let (path, frames) = (parent.first.path, reading.frames.expect("it goes by frames"));
        let take = match Take::new(reading, path, frames) {
            Ok(take) => take,
            Err(error) => return Box::new([(parent, Err(error))].into_iter()),
        };
        if take.reel.may_have_hidden_frames() {
            let advice = "nothing says that its slices are frames, so it is one volume; see --axes";
            self.console.warn(path.into(), advice);
        }
        let count = take.reel.likely_count().map(|count| frames.count_among(count));
        self.console.expect_frames(count);
        let likely =
            count.unwrap_or(frames.count_among(frames.first.saturating_add(FRAMES_OF_A_PIPE)));
        self.dispatcher.expect(likely.max(1).saturating_mul(self.plan.paths.len()));

        let parent = Parent { is_live: take.reel.is_live(), ..parent };
        let left = take.filter(|source| !source.as_ref().is_ok_and(|it| self.plan.skips(it.item)));
        Box::new(left.map(move |source| (parent, source)))
    }
}
