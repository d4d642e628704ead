//! Frames that follow one another in a file or a pipe, and are taken as they come.

mod compressed;
mod pictures;
pub(crate) mod sequel;
mod tape;
mod text;
mod y4m;

pub(crate) use compressed::{refuse_video, whole_source};
pub(crate) use pictures::Pictures;
pub(crate) use tape::Tape;
pub(crate) use text::TextTape;
pub(crate) use y4m::Y4m;
