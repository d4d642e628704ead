//! Reads a page a strip or tile at a time, where the `tiff` crate fails to read it whole.

use std::io::{Read, Seek};

use tiff::decoder::Decoder;

use super::page::Layout;
use crate::error::Result;
use crate::raster;

/// Fills `samples` in the order `(y, x, channel)`, with rows padded to whole bytes. The decoder
/// may have been shown a wider page.
pub(super) fn read(
    decoder: &mut Decoder<impl Read + Seek>,
    Layout { width, height, channels, bits, .. }: Layout,
    planes: usize,
    samples: &mut [u8],
) -> Result<()> {
    let len_of = |pixels: usize| (pixels * (channels / planes) * bits).div_ceil(8);
    let (row_len, sample_len) = (len_of(width) * planes, bits.div_ceil(8));
    let (chunk_width, chunk_height) = decoder.chunk_dimensions();
    let mut index = 0;
    for plane in 0..planes {
        for top in (0..height).step_by(chunk_height as usize) {
            for left in (0..width).step_by(chunk_width as usize) {
                let (columns, rows) = decoder.chunk_data_dimensions(index);
                let chunk_row_len = len_of(columns as usize);
                let mut chunk = raster::zeroed(raster::product(&[chunk_row_len, rows as usize]))?;
                decoder.read_chunk_bytes(index, &mut chunk)?;
                index += 1;
                let targets = samples.chunks_mut(row_len).skip(top);
                for (from, row) in chunk.chunks(chunk_row_len).zip(targets) {
                    let to = &mut row[len_of(left) * planes + plane * sample_len..];
                    if planes == 1 {
                        to.iter_mut().zip(from).for_each(|(to, from)| *to = *from);
                    } else {
                        (to.chunks_mut(sample_len).step_by(planes).zip(from.chunks(sample_len)))
                            .for_each(|(to, from)| to.copy_from_slice(from));
                    }
                }
            }
        }
    }
    Ok(())
}
