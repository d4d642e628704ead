//! Shows the `tiff` crate one page of a file, with its samples declared plain grey.
//!
//! That crate refuses palette pages, inverts min-is-white ones, and reaches a page only through all
//! those before it. Overlaying two fields as the file is read avoids all three.

use std::io::{self, Read, Seek, SeekFrom};

use tiff::tags::{PhotometricInterpretation, Tag, Type};

use crate::error::Result;
use crate::source::{Seekable, Source};

pub(super) struct Patched<'a> {
    file: Box<dyn Seekable + 'a>,
    position: u64,
    patches: Vec<(u64, Vec<u8>)>,
}

impl<'a> Patched<'a> {
    /// The file as if its first page were the one whose directory is at offset `directory`.
    pub(super) fn new(source: &'a Source, directory: u64, as_grey: bool) -> Result<Self> {
        let mut file = source.reader()?;
        let mut magic = [0; 4];
        file.read_exact(&mut magic)?;
        let encode = |value: u64, len: usize| match magic[0] {
            b'I' => value.to_le_bytes()[..len].to_vec(),
            _ => value.to_be_bytes()[8 - len..].to_vec(),
        };
        let (offset_len, entry_count_len) = if magic.contains(&43) { (8, 8) } else { (4, 2) };
        let mut patches = vec![(offset_len as u64, encode(directory, offset_len))];

        if as_grey {
            let tag = encode(Tag::PhotometricInterpretation.to_u16().into(), 2);
            let mut entry = vec![0; 4 + 2 * offset_len];
            let mut position = file.seek(SeekFrom::Start(directory + entry_count_len))?;
            file.read_exact(&mut entry)?;
            while !entry.starts_with(&tag) {
                position += entry.len() as u64;
                file.read_exact(&mut entry)?;
            }
            let short = encode(Type::SHORT.to_u16().into(), 2);
            let grey = encode(PhotometricInterpretation::BlackIsZero.to_u16().into(), 2);
            patches.push((position, [tag, short, encode(1, offset_len), grey].concat()));
        }
        file.rewind()?;
        Ok(Self { file, position: 0, patches })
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
