//! TIFF and BigTIFF, as pictures and as stacks.

mod chunks;
mod colour;
mod imagej;
mod metadata;
mod ome;
mod page;
mod patched;
mod shaped;
mod stack;
mod write;

pub(crate) use stack::{Calibration, read_volume};
pub(crate) use write::write;

use crate::error::{Result, invalid};
use crate::model::Image;
use crate::source::Source;

pub(crate) fn has_magic(head: &[u8]) -> bool {
    matches!(head, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

pub(crate) fn read_image(source: &Source) -> Result<Image> {
    let pages = page::list(source)?;
    if let Some(planes @ 2..) = stack::planes_behind_one_page(source, &pages) {
        return Err(invalid!("a stack of {planes} pages is not one picture"));
    }
    match &pages[..] {
        [page] if page.layout.channels <= 4 => page.to_image(source),
        [page] => Err(invalid!("a picture has 1 to 4 channels, not {}", page.layout.channels)),
        pages => Err(invalid!("a stack of {} pages is not one picture", pages.len())),
    }
}
