//! The index of a JPEG's Multi-Picture Format, which is a TIFF directory.

use tiff::tags::Tag;

use super::directory::{Directory, has_magic};
use crate::raster;

const ENTRIES: Tag = Tag::Unknown(0xb002);
const ENTRY_LEN: usize = 16;
/// The class of the views of a panorama, a stereo pair or a turntable.
const MULTI_FRAME: u64 = 2;

/// How many of the JPEGs after the first are parts of it, such as previews and gain maps.
pub(crate) fn appended_parts(index: &[u8]) -> Option<usize> {
    let directories = Directory::list(&has_magic(index).then(|| index.to_vec())?.into()).ok()?;
    let bytes: Vec<u8> = directories[0].numbers(ENTRIES).ok()?.iter().map(|&it| it as u8).collect();
    let class =
        |entry: &[u8]| raster::unsigned(&entry[..4], directories[0].big_endian) >> 16 & 0xff;
    Some(bytes.chunks_exact(ENTRY_LEN).skip(1).take_while(|it| class(it) != MULTI_FRAME).count())
}
