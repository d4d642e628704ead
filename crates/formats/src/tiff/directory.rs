//! The chain of directories in a TIFF file, and the values of their fields.

use std::collections::HashSet;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use tiff::tags::{Tag, Type};

use crate::error::{Error, Result, invalid};
use crate::raster;
use crate::source::Source;
use crate::stream::sequel;

pub(crate) fn has_magic(head: &[u8]) -> bool {
    matches!(head, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

struct Field {
    tag: Tag,
    number_len: usize,
    /// Where its values are in the file.
    span: Range<u64>,
    /// Those values, if they fit in the directory.
    inline: Option<[u8; 8]>,
}

/// The fields of one page.
pub(super) struct Directory {
    pub(super) source: Source,
    pub(super) big_endian: bool,
    fields: Vec<Field>,
    /// Where its last entry and its link end.
    end: u64,
}

impl Directory {
    /// All directories of a file that [`has_magic`]. There is at least one.
    pub(super) fn list(source: &Source) -> Result<Vec<Self>> {
        let mut file = source.reader()?;
        let magic = read_at(&mut file, 0..4, source)?;
        let big_endian = magic[0] == b'M';
        let (count_len, offset_len) = if magic.contains(&43) { (8, 8) } else { (2, 4) };
        let entry_len = 4 + 2 * offset_len;
        let number = |bytes: &[u8]| raster::unsigned(bytes, big_endian);

        let mut next = number(&read_at(&mut file, offset_len..2 * offset_len, source)?);
        let (mut directories, mut seen, mut total_len) = (Vec::new(), HashSet::new(), 0);
        while next != 0 {
            let start = next.saturating_add(count_len);
            let entries_len =
                number(&read_at(&mut file, next..start, source)?).saturating_mul(entry_len);
            let end = start.saturating_add(entries_len).saturating_add(offset_len);
            let bytes = read_at(&mut file, start..end, source)?;
            total_len += end - next;
            if !seen.insert(next) || total_len > source.len() {
                return Err(invalid!("the file is damaged: its TIFF directories overlap"));
            }
            let (entries, link) = bytes.split_at(entries_len as usize);
            let fields = (entries.chunks(entry_len as usize).zip(1..))
                .filter_map(|(entry, rank)| Field::new(entry, start + rank * entry_len, big_endian))
                .collect();
            directories.push(Self { source: source.clone(), big_endian, fields, end });
            next = number(link);
        }
        if directories.is_empty() { Err(Error::Cut) } else { Ok(directories) }
    }

    /// A field's unsigned values, two for each fraction. A missing field has none.
    pub(super) fn numbers(&self, tag: Tag) -> Result<Vec<u64>> {
        let Some(field) = self.fields.iter().rfind(|field| field.tag == tag) else {
            return Ok(Vec::new());
        };
        let bytes = self.bytes(field)?;
        Ok(bytes.chunks(field.number_len).map(|it| raster::unsigned(it, self.big_endian)).collect())
    }

    /// A field's first value.
    pub(super) fn number<T: TryFrom<u64>>(&self, tag: Tag) -> Result<Option<T>> {
        let fit = |&value| T::try_from(value).map_err(|_| invalid!("TIFF's {tag:?} is {value}"));
        self.numbers(tag)?.first().map(fit).transpose()
    }

    /// The text of each field with this tag.
    pub(super) fn texts(&self, tag: Tag) -> impl Iterator<Item = Result<String>> {
        self.fields.iter().filter(move |field| field.tag == tag).map(|field| {
            Ok(String::from_utf8_lossy(&self.bytes(field)?).trim_end_matches('\0').to_owned())
        })
    }

    /// Whether any of its fields lies in this part of the file.
    pub(super) fn overlaps(&self, part: &Range<u64>) -> bool {
        self.fields.iter().any(|field| field.span.start < part.end && part.start < field.span.end)
    }

    /// The offsets and lengths of its tiles or strips. Some writers list tiles as strips.
    pub(super) fn chunks(&self) -> Result<(Vec<u64>, Vec<u64>)> {
        let listed = |tiles, strips| match self.numbers(tiles)? {
            numbers if numbers.is_empty() => self.numbers(strips),
            numbers => Ok(numbers),
        };
        let offsets = listed(Tag::TileOffsets, Tag::StripOffsets)?;
        Ok((offsets, listed(Tag::TileByteCounts, Tag::StripByteCounts)?))
    }

    /// Whether a second TIFF file starts after all that this directory stands for.
    pub(super) fn has_sequel(&self) -> Result<bool> {
        let (offsets, lens) = self.chunks()?;
        let chunk_ends = offsets.iter().zip(lens).map(|(offset, len)| offset.saturating_add(len));
        let ends = self.fields.iter().map(|field| field.span.end).chain(chunk_ends);
        let rest = sequel::behind(&self.source, ends.fold(self.end, u64::max))?;
        Ok(has_magic(sequel::unpadded(&rest)))
    }

    fn bytes(&self, field: &Field) -> Result<Vec<u8>> {
        match field.inline {
            Some(bytes) => Ok(bytes[..(field.span.end - field.span.start) as usize].to_vec()),
            None => read_at(&mut self.source.reader()?, field.span.clone(), &self.source),
        }
    }
}

impl Field {
    /// The field of an entry that ends at `end`, or `None` if it is of a type that we never need.
    fn new(entry: &[u8], end: u64, big_endian: bool) -> Option<Self> {
        let number = |bytes| raster::unsigned(bytes, big_endian);
        let (count, value) = entry[4..].split_at((entry.len() - 4) / 2);
        let (number_len, numbers_in_value) = match Type::from_u16(number(&entry[2..4]) as u16)? {
            Type::BYTE | Type::SBYTE | Type::ASCII | Type::UNDEFINED => (1, 1),
            Type::SHORT | Type::SSHORT => (2, 1),
            Type::LONG | Type::SLONG | Type::IFD => (4, 1),
            Type::LONG8 | Type::SLONG8 | Type::IFD8 => (8, 1),
            Type::RATIONAL => (4, 2),
            _ => return None,
        };
        let len = number(count).saturating_mul(number_len * numbers_in_value);
        let inline = (len <= value.len() as u64)
            .then(|| std::array::from_fn(|index| value.get(index).copied().unwrap_or(0)));
        let start = if inline.is_some() { end - value.len() as u64 } else { number(value) };
        Some(Self {
            tag: Tag::from_u16_exhaustive(number(&entry[..2]) as u16),
            number_len: number_len as usize,
            span: start..start.saturating_add(len),
            inline,
        })
    }
}

/// A part of the file, which is known to be there before memory is taken for it.
pub(super) fn read_at(
    file: &mut (impl Read + Seek),
    part: Range<u64>,
    source: &Source,
) -> Result<Vec<u8>> {
    if part.end > source.len() {
        return Err(Error::Cut);
    }
    let mut bytes = raster::zeroed(part.end - part.start)?;
    file.seek(SeekFrom::Start(part.start))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
