//! The pages of a TIFF file, or of a set of them, as one volume.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::PathBuf;

use gpuvision_samples::Samples;
use tiff::tags::{PhotometricInterpretation as Photometric, Tag};

use super::metadata::Metadata;
use super::page::{self, Layout, Page};
use super::{description, picture};
use crate::error::{Error, Result, invalid};
use crate::model::{Axis, Geometry, Image, Request, Unmixed, Volume};
use crate::raster;
use crate::source::Source;

pub(crate) fn read_image(source: &Source) -> Result<Image> {
    let pages = page::list(source)?;
    let count = count_planes(&pages, &lenient_metadata(&pages));
    match (count, pages[0].layout.channels) {
        (1, 1..=4) => picture::read(&pages[0]),
        (1, channels) => Err(invalid!("a picture has 1 to 4 channels, not {channels}")),
        _ => Err(invalid!("a stack of {count} pages is not one picture")),
    }
}

/// What the first page and the description say.
pub(crate) struct Glance {
    /// Whether [`read_image`] takes the file.
    pub(crate) is_picture: bool,
    pub(crate) bits: usize,
    /// As that of a picture.
    pub(crate) geometry: Geometry,
}

pub(crate) fn glance(source: &Source) -> Result<Glance> {
    let pages = page::list(source)?;
    let Layout { channels, bits, .. } = pages[0].layout;
    let metadata = lenient_metadata(&pages);
    let is_picture = count_planes(&pages, &metadata) == 1 && channels <= 4;
    Ok(Glance { is_picture, bits, geometry: metadata.geometry(true) })
}

/// A picture needs no description, so a faulty one is no reason to refuse it.
fn lenient_metadata(pages: &[Page]) -> Metadata {
    description::read(pages).unwrap_or_default()
}

fn count_planes(pages: &[Page], metadata: &Metadata) -> usize {
    start_of_planes(pages, metadata).map_or(pages.len(), |_| metadata.plane_count())
}

pub(crate) fn read_volume(source: &Source, mut request: Request) -> Result<Volume> {
    let stack = Stack::open(source)?;
    if stack.is_part_of_set() {
        let only = |axis| {
            let position = stack.metadata.only_position(axis, stack.pages.len());
            position.filter(|_| stack.metadata.len(axis) > 1)
        };
        request.selection.frame = request.selection.frame.or(only(Axis::Frame));
        request.selection.channel = request.selection.channel.or(only(Axis::Channel));
    }
    let flat = stack.metadata.len(Axis::Z) == 1;
    request.mix(stack.read(request, &BTreeMap::new(), flat)?)
}

/// One of the slices in a folder.
pub(crate) fn read_slice(source: &Source, request: Request) -> Result<Unmixed> {
    let mut stack = Stack::open(source)?;
    // A page that was split off a stack may have kept the stack's description.
    if stack.pages.len() == 1 && stack.start_of_planes().is_none() && !stack.is_part_of_set() {
        stack.metadata = Metadata { axes: Vec::new(), runs: Vec::new(), ..stack.metadata };
    }
    match stack.metadata.len(Axis::Z) {
        1 => stack.read(request, &BTreeMap::new(), false),
        depth => Err(invalid!("a stack of {depth} pages is not one slice")),
    }
}

/// The volume that a folder's `files` make, if the first of them is one of an OME-TIFF set.
pub(crate) fn read_set(
    first: &Source,
    files: &[PathBuf],
    request: Request,
) -> Result<Option<Volume>> {
    let stack = Stack::open(first).map_err(|error| error.in_companion(&files[0]))?;
    let mut missing: BTreeSet<_> = stack.metadata.other_files().collect();
    if missing.is_empty() {
        return Ok(None);
    }
    let mut sources = Vec::new();
    for path in &files[1..] {
        let name = path.file_name().and_then(|name| missing.take(name.to_str()?));
        let stray = || invalid!("it is not of the OME-TIFF set that the folder's first file is of");
        let source = name.ok_or_else(stray).and_then(|name| Ok((name, Source::open(path)?, path)));
        sources.push(source.map_err(|error| error.in_companion(path))?);
    }
    let others = (sources.iter())
        .map(|(name, source, path)| {
            Ok((*name, page::list(source).map_err(|error| error.in_companion(path))?))
        })
        .collect::<Result<_>>()?;
    let flat = stack.metadata.len(Axis::Z) == 1;
    request.mix(stack.read(request, &others, flat)?).map(Some)
}

/// The pages of the other files of a set, by their names.
type OtherFiles<'a> = BTreeMap<&'a str, Vec<Page<'a>>>;

struct Stack<'a> {
    pages: Vec<Page<'a>>,
    metadata: Metadata,
}

impl<'a> Stack<'a> {
    fn open(source: &'a Source) -> Result<Self> {
        let pages = page::list(source)?;
        let mut metadata = description::read(&pages)?;
        if metadata.axes.is_empty() {
            metadata.axes.push((Axis::Z, pages.len()));
        }
        Ok(Self { pages, metadata })
    }

    fn is_part_of_set(&self) -> bool {
        self.metadata.other_files().next().is_some()
    }

    fn start_of_planes(&self) -> Option<u64> {
        start_of_planes(&self.pages, &self.metadata)
    }

    fn read(&self, mut request: Request, others: &OtherFiles, flat: bool) -> Result<Unmixed> {
        let (first, metadata) = (&self.pages[0], &self.metadata);
        let (count, start) = (metadata.plane_count(), self.start_of_planes());
        // An acquisition that was stopped early still has its first frames.
        let may_lack_planes = count > self.pages.len() && !metadata.runs.is_empty();
        if count != self.pages.len() && start.is_none() && !may_lack_planes {
            return Err(self.miscounted());
        }
        let Layout { width, height, .. } = first.layout;
        let mut dim = (metadata.len(Axis::Z), height, width);
        raster::check_points(&[width, height, dim.0])?;

        let frame = request.frame(metadata.len(Axis::Frame))?;
        let mut channel = 0;
        if metadata.len(Axis::Channel) != 1 {
            channel = request.channel(metadata.len(Axis::Channel))?;
            request.selection.channel = None;
        }
        let planes = (0..dim.0).map(|z| metadata.plane(z, frame, channel));
        let mut is_colour = first.is_colour() && !metadata.samples_are_channels;
        let pixels = if count == 1 {
            let mut image = picture::read(first)?;
            if first.photometric == Photometric::RGBPalette
                && !metadata.scientific
                && !request.wants_names()
            {
                (image, is_colour) = (image.into_colours(), true);
            }
            (dim.1, dim.2, _) = image.samples.dim();
            image.samples
        } else if let Some(start) = start {
            read_planes(first.layout, &planes.collect::<Vec<_>>(), |&plane, slot| {
                let offset = start + raster::product(&[plane, slot.len()]);
                first.directory.source.stream_from(offset, false)?.reader.read_exact(slot)?;
                if first.directory.big_endian != cfg!(target_endian = "big") {
                    raster::swap_bytes(slot, first.layout.sample_type().bytes);
                }
                Ok(())
            })?
        } else {
            let pages: Vec<_> = planes.map(|it| self.page_of(it, others)).collect::<Result<_>>()?;
            let files = others.values().chain([&self.pages]).map(|it| it[0].directory.source.len());
            raster::check_fits(pages.iter().map(|it| it.least_stored_len()).sum(), files.sum())?;
            read_planes(first.layout, &pages, |page, slot| picture::decode(page, slot))?
        };
        let pixels = request.pick_channel(pixels, is_colour)?;
        Ok(Unmixed { pixels, dim, scale: metadata.scale, geometry: metadata.geometry(flat) })
    }

    fn page_of<'b>(&'b self, plane: usize, others: &'b OtherFiles) -> Result<&'b Page<'b>> {
        let (file, index) = self.metadata.locate(plane).ok_or_else(|| self.miscounted())?;
        let pages = match file {
            None => &self.pages,
            Some(name) => others.get(name).ok_or_else(|| {
                invalid!("part of this OME-TIFF is in {name}: give a folder with the whole set")
            })?,
        };
        let page = pages.get(index).ok_or_else(|| self.miscounted())?;
        let (found, expected) = (page.layout, self.pages[0].layout);
        if found != expected {
            let of_file = file.map(|name| format!(" of {name}")).unwrap_or_default();
            return Err(invalid!(
                "page {}{of_file} is {found}, but the first is {expected}",
                index + 1
            ));
        }
        Ok(page)
    }

    fn miscounted(&self) -> Error {
        invalid!(
            "its description lists {} planes, but it has {}: it is cut short, or part of a set of \
             files",
            self.metadata.plane_count(),
            self.pages.len()
        )
    }
}

/// Where the planes start if they lie back to back behind a single page, which is how ImageJ
/// saves stacks over 4 GB.
fn start_of_planes(pages: &[Page], metadata: &Metadata) -> Option<u64> {
    let ([page], [], count @ 2..) = (pages, &metadata.runs[..], metadata.plane_count()) else {
        return None;
    };
    let start: u64 = page.directory.number(Tag::StripOffsets).ok()??;
    let part = start..start.checked_add(page.least_stored_len().checked_mul(count as u64)?)?;
    let has_room = part.end <= page.directory.source.len() && !page.directory.overlaps(&part);
    (page.is_stored_bare() && has_room).then_some(start)
}

/// The planes as `(plane, pixel, channel)`, read on all threads.
fn read_planes<T: Sync>(
    layout: Layout,
    planes: &[T],
    read: impl Fn(&T, &mut [u8]) -> Result<()> + Sync,
) -> Result<Samples> {
    let dim = (planes.len(), layout.height * layout.width, layout.channels);
    layout.sample_type().stacked(dim, |index, slot| read(&planes[index], slot))
}
