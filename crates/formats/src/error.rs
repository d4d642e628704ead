//! Why a file could not be read or written.

use std::cell::Cell;
use std::fmt::Display;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use gpuvision_samples::MAX_POINTS;

/// The result of reading or writing a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read or written. The message reads on from the file's name.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system could not open or read the file.
    #[error("cannot be read: {0}")]
    Read(io::Error),
    /// The output refused the bytes, for the reason in the source.
    #[error("cannot be written")]
    Write(#[source] io::Error),
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The file ends before its data does.
    #[error("the file is cut short")]
    Cut,
    /// The content breaks the format's rules or uses a part of it that is not supported.
    #[error("{0}")]
    Invalid(String),
    /// It has this many channels, and none was picked.
    #[error("it has {0} channels: pick one with --channel (0 to {last})", last = .0 - 1)]
    Channels(usize),
    /// It is this kind of video, which `ffmpeg` reads with these options.
    #[error(
        "this is {0}, which ffmpeg must decode. For colour, have it write -f image2pipe -c:v ppm. \
         For grey, run: \
         ffmpeg {1}-i FILE -f yuv4mpegpipe -pix_fmt gray - | gpuvision COMMAND - --frames all"
    )]
    Video(&'static str, &'static str),
    /// A picture or volume of this size has more points than an index can count.
    #[error("its size, {0}, is over the limit of {MAX_POINTS} points")]
    Points(String),
    /// The system refused this many bytes.
    #[error("not enough memory: {} MB are needed", .0.div_ceil(1_000_000))]
    Memory(u64),
    /// The fault is in another file that this one stands for.
    #[error("{name}: {cause}")]
    Companion {
        /// That file's name.
        name: String,
        /// What is wrong with it.
        cause: Box<Error>,
    },
}

/// An [`Error::Invalid`] with a formatted message.
macro_rules! invalid {
    ($($message:tt)*) => { $crate::Error::Invalid(format!($($message)*)) };
}
pub(crate) use invalid;

impl Error {
    /// A decoder's complaint, on one line.
    pub(crate) fn undecodable(format: &str, cause: impl Display) -> Self {
        invalid!("not a readable {format} file: {}", one_line(cause))
    }

    /// How many channels there are, if that is what is wrong.
    pub(crate) fn channels(&self) -> Option<usize> {
        match self {
            Self::Channels(count) => Some(*count),
            Self::Companion { cause, .. } => cause.channels(),
            _ => None,
        }
    }

    /// Whether a smaller part of the same file might be read.
    pub fn is_too_large(&self) -> bool {
        match self {
            Self::Companion { cause, .. } => cause.is_too_large(),
            _ => matches!(self, Self::Points(_) | Self::Memory(_)),
        }
    }

    pub(crate) fn in_companion(self, path: &Path) -> Self {
        self.in_member(path.file_name().unwrap_or(path.as_os_str()).display())
    }

    pub(crate) fn in_member(self, name: impl Display) -> Self {
        Self::Companion { name: name.to_string(), cause: Box::new(self) }
    }
}

pub(crate) fn one_line(cause: impl Display) -> String {
    cause.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// For reading only: writers wrap theirs in [`Error::Write`].
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Cut,
            _ => Self::Read(error),
        }
    }
}

/// Runs another crate's decoder, and reports a panic inside it as a damaged file.
///
/// The first call wraps the panic hook, so that these panics, and no others, print nothing.
pub(crate) fn contain_panics<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local!(static DECODING: Cell<bool> = const { Cell::new(false) });
    static WRAP_HOOK: Once = Once::new();
    WRAP_HOOK.call_once(|| {
        let hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !DECODING.get() {
                hook(info);
            }
        }));
    });
    let outer = DECODING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    DECODING.set(outer);
    outcome.unwrap_or_else(|_| Err(invalid!("the file is damaged: its decoder gave up")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_a_decoder_is_a_damaged_file() {
        let error = contain_panics::<()>(|| panic!("out of bounds")).unwrap_err();
        assert!(error.to_string().contains("damaged"));
    }
}
