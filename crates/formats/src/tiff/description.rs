//! Finds the description that says most of a TIFF file.

use std::path::Path;

use tiff::tags::Tag;

use super::directory::{self, Directory};
use super::metadata::Metadata;
use super::page::Page;
use super::{imagej, ome, shaped};
use crate::error::{Result, invalid};
use crate::source::Source;

/// Micro-Manager writes two: OME's, and a poorer one for ImageJ.
const MOST_DESCRIPTIONS: usize = 2;

pub(super) fn read(pages: &[Page]) -> Result<Metadata> {
    let first = &pages[0];
    let texts = descriptions(&first.directory)?;
    let for_imagej = texts.iter().find(|text| imagej::describes(text));
    let otherwise = || match for_imagej {
        Some(text) => imagej::parse(text, pages),
        None => Ok(shaped::parse(texts.last().map_or("", String::as_str), &first.layout)),
    };
    let Some(text) = texts.iter().find(|text| !imagej::describes(text) && ome::describes(text))
    else {
        return otherwise();
    };

    let xml = ome::Xml::parse(text)?;
    let path = match &first.directory.source {
        Source::File { path, .. } => Some(&**path),
        Source::Memory(_) => None,
    };
    let read = |whole: &ome::Xml| {
        let name = path.and_then(|path| path.file_name()?.to_str());
        whole.metadata(xml.uuid(), name, first.layout.channels)
    };
    let found = match xml.metadata_file() {
        None => read(&xml)?,
        Some(name) => {
            let beside = path.zip(Path::new(name).file_name());
            match beside.map(|(path, name)| path.with_file_name(name)).filter(|it| it.is_file()) {
                Some(other) => xml_in(&other)
                    .and_then(|text| read(&ome::Xml::parse(&text)?))
                    .map_err(|error| error.in_companion(&other))?,
                None if pages.len() == 1 || for_imagej.is_some() => None,
                None => {
                    return Err(invalid!("its OME metadata is in {name}, which is not beside it"));
                }
            }
        }
    };
    Ok(Metadata { scientific: true, ..found.map_or_else(otherwise, Ok)? })
}

fn descriptions(directory: &Directory) -> Result<Vec<String>> {
    directory.texts(Tag::ImageDescription).take(MOST_DESCRIPTIONS).collect()
}

/// The XML of an OME-TIFF, or of a file that holds nothing else.
fn xml_in(path: &Path) -> Result<String> {
    let source = Source::open(path)?;
    if !directory::has_magic(&source.stream_from(0, false)?.head(4)?) {
        return Ok(String::from_utf8_lossy(&source.bytes()?).into_owned());
    }
    let texts = descriptions(&Directory::list(&source)?[0])?;
    texts
        .into_iter()
        .find(|text| ome::describes(text))
        .ok_or_else(|| invalid!("it is not OME-TIFF"))
}
