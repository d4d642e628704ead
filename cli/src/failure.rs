//! Errors as one line each, and their exit codes.

use std::io::{self, Write};

use anyhow::{Context, Error, Result};
use gpuvision_batch::Item;
use gpuvision_dispatch::device_error;
use gpuvision_interface::{Mistake, as_flags};

const BAD_FILE: u8 = 1;
const BAD_USAGE: u8 = 2;
const NO_GPU: u8 = 3;

/// Options that are wrong whatever the files hold.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Usage(String);

impl Usage {
    pub(crate) fn of(cause: impl ToString) -> Error {
        Self(cause.to_string()).into()
    }

    pub(crate) fn mistake(Mistake(rule): Mistake) -> Error {
        Self::of(as_flags(&rule))
    }
}

/// Failures that have been printed already, with the highest of their exit codes.
#[derive(Debug, thiserror::Error)]
#[error("exit code {0}")]
pub(crate) struct Reported(pub(crate) u8);

/// Puts a file's name, and any frame's number, before an error.
pub(crate) trait About<T> {
    fn about<'a>(self, item: impl Into<Item<'a>>) -> Result<T>;
}

impl<T, E> About<T> for Result<T, E>
where
    Self: Context<T, E>,
{
    fn about<'a>(self, item: impl Into<Item<'a>>) -> Result<T> {
        self.with_context(|| item.into().to_string())
    }
}

/// A library's message as an error, with the options that it names as flags.
pub(crate) fn flagged(message: impl ToString) -> Error {
    Error::msg(as_flags(&message.to_string()))
}

/// Whether whoever reads our output has stopped, as `head` does.
pub(crate) fn is_closed_pipe(error: &Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Prints the error and returns its exit code.
pub(crate) fn report(error: &Error) -> u8 {
    if let Some(Reported(code)) = error.downcast_ref() {
        return *code;
    }
    if is_closed_pipe(error) {
        return 0;
    }
    // With standard error gone too, the exit code is all that is left.
    let _ = writeln!(io::stderr(), "error: {error:#}");
    match device_error(error) {
        Some(_) => NO_GPU,
        None if error.is::<Usage>() => BAD_USAGE,
        None => BAD_FILE,
    }
}
