//! Shows the `tiff` crate one page of a file, with some of its fields replaced.
//!
//! That crate refuses palette pages, inverts min-is-white ones, and reaches a page only through all
//! those before it. Overlaying fields as the file is read avoids all three.

use std::io::{self, Read, Seek, SeekFrom};

use tiff::tags::{Tag, Type};

use crate::error::{Result, invalid};
use crate::source::{Seekable, Source};

pub(super) struct Patched<'a> {
    file: Box<dyn Seekable + 'a>,
    position: u64,
    big_endian: bool,
    offset_len: usize,
    directory: u64,
    patches: Vec<(u64, Vec<u8>)>,
    /// For the samples of a page with `FillOrder` 2, once its fields have been read.
    pub(super) reverses_bits: bool,
}

impl<'a> Patched<'a> {
    pub(super) fn first_page(source: &'a Source) -> Result<Self> {
        let mut file = source.reader()?;
        let mut magic = [0; 4];
        file.read_exact(&mut magic)?;
        let mut page = Self {
            file,
            position: 0,
            big_endian: magic[0] == b'M',
            offset_len: if magic.contains(&43) { 8 } else { 4 },
            directory: 0,
            patches: Vec::new(),
            reverses_bits: false,
        };
        page.directory = page.number_at(page.offset_len as u64, page.offset_len)?;
        Ok(page)
    }

    /// The file as if its first page were the one whose directory is at offset `directory`.
    pub(super) fn new(source: &'a Source, directory: u64) -> Result<Self> {
        let mut page = Self { directory, ..Self::first_page(source)? };
        page.patches.push((page.offset_len as u64, page.encode(directory, page.offset_len)));
        page.rewind()?;
        Ok(page)
    }

    /// Gives one of the page's fields another value.
    pub(super) fn set(&mut self, tag: Tag, value: u32) -> Result<()> {
        let entry = self.find(tag)?.ok_or_else(|| invalid!("a TIFF page has no {tag:?} field"))?;
        let long = self.encode(Type::LONG.to_u16().into(), 2);
        let field = [long, self.encode(1, self.offset_len), self.encode(value.into(), 4)];
        self.patches.push((entry + 2, field.concat()));
        Ok(self.rewind()?)
    }

    /// The offset of a field's entry. Of repeated ones the last, as the crate takes it.
    pub(super) fn find(&mut self, tag: Tag) -> Result<Option<u64>> {
        let count_len = if self.offset_len == 8 { 8 } else { 2 };
        let count = self.number_at(self.directory, count_len)?;
        let (wanted, mut found) = (self.encode(tag.to_u16().into(), 2), None);
        let mut entry = vec![0; 4 + 2 * self.offset_len];
        for _ in 0..count {
            let position = self.position;
            self.read_exact(&mut entry)?;
            if entry.starts_with(&wanted) {
                found = Some(position);
            }
        }
        Ok(found)
    }

    fn number_at(&mut self, offset: u64, len: usize) -> Result<u64> {
        let mut bytes = vec![0; len];
        self.seek(SeekFrom::Start(offset))?;
        self.read_exact(&mut bytes)?;
        if !self.big_endian {
            bytes.reverse();
        }
        Ok(bytes.iter().fold(0, |value, &byte| value << 8 | u64::from(byte)))
    }

    fn encode(&self, value: u64, len: usize) -> Vec<u8> {
        match self.big_endian {
            true => value.to_be_bytes()[8 - len..].to_vec(),
            false => value.to_le_bytes()[..len].to_vec(),
        }
    }
}

impl Read for Patched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.file.read(buffer)?;
        let (start, end) = (self.position, self.position + len as u64);
        for (offset, patch) in &self.patches {
            for position in start.max(*offset)..end.min(offset + patch.len() as u64) {
                buffer[(position - start) as usize] = patch[(position - offset) as usize];
            }
        }
        if self.reverses_bits {
            buffer[..len].iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        }
        self.position = end;
        Ok(len)
    }
}

impl Seek for Patched<'_> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.position = self.file.seek(target)?;
        Ok(self.position)
    }
}
