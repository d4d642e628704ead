//! Puts a page together from its strips or tiles.

use std::io::{Read, Seek, SeekFrom};

use tiff::tags::Tag;

use super::compression::{ChunkShape, Compression};
use super::directory::read_at;
use super::page::{Layout, Page};
use super::predictor;
use crate::error::{Result, invalid};
use crate::raster;
use crate::source::Seekable;

/// Fills `samples` in the order `(y, x, channel)`, with whole bytes for each.
pub(super) fn read(page: &Page, samples: &mut [u8]) -> Result<()> {
    let Layout { width, height, channels, .. } = page.layout;
    let (chunk_width, chunk_height) = page.chunk_size;
    let planes = if page.planar { channels } else { 1 };
    let count =
        raster::product(&[planes, height.div_ceil(chunk_height), width.div_ceil(chunk_width)]);
    let mut chunks = Chunks::open(page, channels / planes, count)?;

    let pixel_len = channels * page.layout.sample_type().bytes;
    let (row_len, part_len) = (width * pixel_len, pixel_len / planes);
    for plane in 0..planes {
        for band in samples.chunks_mut(row_len * chunk_height.min(height)) {
            if planes == 1 && chunk_width == width {
                chunks.read_next(band)?;
                continue;
            }
            let len = raster::product(&[band.len() / row_len, chunk_width, part_len]);
            let mut chunk = raster::zeroed(len)?;
            for left in (0..width).step_by(chunk_width) {
                chunks.read_next(&mut chunk)?;
                let rows = chunk.chunks(chunk_width * part_len).zip(band.chunks_mut(row_len));
                for (from, row) in rows {
                    let to = &mut row[left * pixel_len + plane * part_len..];
                    if planes == 1 {
                        to.iter_mut().zip(from).for_each(|(to, from)| *to = *from);
                    } else {
                        (to.chunks_mut(part_len).step_by(planes).zip(from.chunks(part_len)))
                            .for_each(|(to, from)| to.copy_from_slice(from));
                    }
                }
            }
        }
    }
    Ok(())
}

/// The strips or tiles of a page, in the order in which it lists them.
struct Chunks<'a> {
    page: &'a Page,
    file: Box<dyn Seekable + 'a>,
    offsets: Vec<u64>,
    lens: Vec<u64>,
    next: usize,
    channels: usize,
    shape: ChunkShape,
}

impl<'a> Chunks<'a> {
    fn open(page: &'a Page, channels: usize, count: u64) -> Result<Self> {
        let (offsets, lens) = page.directory.chunks()?;
        let found = match page.compression {
            Compression::None => offsets.len(),
            _ => offsets.len().min(lens.len()),
        };
        if found as u64 != count {
            return Err(invalid!("a TIFF page lists {found} strips or tiles, but needs {count}"));
        }
        if offsets.contains(&0) {
            return Err(invalid!("a strip or tile was never written: it is sparse or unfinished"));
        }
        let (width, _) = page.chunk_size;
        let tables = page.directory.numbers(Tag::JPEGTables)?;
        let shape = ChunkShape {
            width,
            row_len: (width * channels * page.layout.bits).div_ceil(8),
            jpeg_tables: tables.into_iter().map(|byte| byte as u8).collect(),
        };
        let file = page.directory.source.reader()?;
        Ok(Self { page, file, offsets, lens, next: 0, channels, shape })
    }

    /// Fills `samples` with the first rows of the next chunk, at that chunk's whole width.
    fn read_next(&mut self, samples: &mut [u8]) -> Result<()> {
        let (page, row_len) = (self.page, self.shape.row_len);
        let bits = page.layout.bits;
        if bits < 8 {
            let rows = samples.chunks_mut(self.shape.width * self.channels);
            let mut packed = raster::zeroed(raster::product(&[rows.len(), row_len]))?;
            self.expand_next(&mut packed)?;
            rows.zip(packed.chunks(row_len))
                .for_each(|(row, packed)| raster::unpack_bits(packed, bits, row));
            return Ok(());
        }
        self.expand_next(samples)?;
        let big_endian = page.directory.big_endian;
        for row in samples.chunks_mut(row_len) {
            predictor::restore(row, page.predictor, bits / 8, self.channels, big_endian);
        }
        Ok(())
    }

    fn expand_next(&mut self, rows: &mut [u8]) -> Result<()> {
        let (page, index) = (self.page, self.next);
        self.next += 1;
        let in_bit_order = |bytes: &mut [u8]| {
            if page.has_reversed_bits {
                bytes.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
            }
        };
        let start = self.offsets[index];
        if page.compression == Compression::None {
            self.file.seek(SeekFrom::Start(start.min(page.directory.source.len())))?;
            self.file.read_exact(rows)?;
            in_bit_order(rows);
            return Ok(());
        }
        let part = start..start.saturating_add(self.lens[index]);
        let mut stored = read_at(&mut self.file, part, &page.directory.source)?;
        in_bit_order(&mut stored);
        page.compression.expand(&stored, &self.shape, rows)
    }
}
