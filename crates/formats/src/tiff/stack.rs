//! The pages of a TIFF file, or of a set of them, as pictures and volumes.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use gpuvision_samples::{Samples, with_samples};
use tiff::tags::{PhotometricInterpretation as Photometric, Tag};

use super::metadata::Metadata;
use super::page::{self, Layout, Page};
use super::{description, naming, picture};
use crate::array::{Array, Data};
use crate::error::{Error, Result, invalid};
use crate::model::{Axis, Geometry, Image, Part, Request, Unmixed, check_picture};
use crate::raster;
use crate::source::Source;
use crate::stream::sequel;

pub(crate) enum Tiff {
    Stack(Arc<Stack>),
    /// One whose pages are not slices, read whole.
    Array(Box<Array>),
}

/// A file whose directories have been read.
pub(crate) struct Stack {
    pages: Vec<Page>,
    metadata: Metadata,
    /// The pages of the other files of a set, by their names.
    others: BTreeMap<String, Vec<Page>>,
}

pub(crate) fn open(source: &Source, request: Request) -> Result<Tiff> {
    let pages = page::list(source)?;
    // A picture needs no description, so a faulty one is no reason to refuse it.
    let may_be_picture = pages.len() == 1 && request.prefers_picture();
    let metadata = description::read(&pages)
        .or_else(|error| if may_be_picture { Ok(Metadata::default()) } else { Err(error) })?;
    let mut stack = Stack { pages, metadata, others: BTreeMap::new() };
    let last = &stack.pages[stack.pages.len() - 1].directory;
    if stack.start_of_planes().is_none() && last.has_sequel().unwrap_or(false) {
        return Err(sequel::refusal());
    }
    if may_be_picture {
        stack.forget_other_planes();
    }
    stack.named(request)
}

/// One of the slices in a folder.
pub(crate) fn read_slice(source: &Source, request: Request) -> Result<Unmixed> {
    let mut stack = Stack::described(source)?;
    if stack.pages.len() == 1 && !stack.is_part_of_set() {
        stack.forget_other_planes();
    }
    naming::name_axes(&mut stack.metadata, &stack.pages, request)?;
    match stack.len(Axis::Z) {
        1 => Ok(Unmixed { geometry: stack.metadata.geometry(false), ..stack.unmixed(request)? }),
        depth => Err(invalid!("a stack of {depth} pages is not one slice")),
    }
}

/// All of a folder's `files`, if the first of them is one of an OME-TIFF set.
pub(crate) fn open_set(
    first: &Source,
    files: &[PathBuf],
    request: Request,
) -> Result<Option<Tiff>> {
    let mut stack = Stack::described(first).map_err(|error| error.in_companion(&files[0]))?;
    let mut missing: BTreeSet<_> = stack.metadata.other_files().collect();
    if missing.is_empty() {
        return Ok(None);
    }
    for path in &files[1..] {
        let name = path.file_name().and_then(|name| missing.take(name.to_str()?));
        let stray = || invalid!("it is not of the OME-TIFF set that the folder's first file is of");
        let pages = name.ok_or_else(stray).and_then(|_| page::list(&Source::open(path)?));
        let pages = pages.map_err(|error| error.in_companion(path))?;
        stack.others.extend(name.map(|name| (name.to_owned(), pages)));
    }
    stack.named(request).map(Some)
}

impl Stack {
    fn described(source: &Source) -> Result<Self> {
        let pages = page::list(source)?;
        Ok(Self { metadata: description::read(&pages)?, pages, others: BTreeMap::new() })
    }

    /// A page that was split off a stack may have kept the stack's description.
    fn forget_other_planes(&mut self) {
        if self.start_of_planes().is_none() {
            let metadata = &mut self.metadata;
            metadata.shape.take_if(|shape| raster::product(shape) != 1);
            (metadata.axes, metadata.runs) = Default::default();
        }
    }

    fn named(mut self, request: Request) -> Result<Tiff> {
        let Some(axes) = naming::name_axes(&mut self.metadata, &self.pages, request)? else {
            return Ok(Tiff::Stack(self.into()));
        };
        self.check_count()?;
        let data = Data::of(&self.read_planes(0..self.metadata.plane_count())?);
        let white = self.full_scale().unwrap_or(data.sample_type.full_scale());
        let array = Array::plain(axes, data, white);
        let geometry = self.metadata.geometry(array.len(Axis::Z) == 1);
        Ok(Tiff::Array(Array { scale: self.metadata.scale, geometry, ..array }.into()))
    }

    pub(crate) fn len(&self, axis: Axis) -> usize {
        self.metadata.len(axis)
    }

    /// Whether nothing says that its several slices are not frames.
    pub(crate) fn may_be_film(&self) -> bool {
        self.metadata.has_unnamed_pages && self.len(Axis::Z) > 1
    }

    /// The samples of one frame.
    pub(crate) fn frame_len(&self) -> u64 {
        let Layout { width, height, channels, .. } = self.pages[0].layout;
        raster::product(&[width, height, channels, self.len(Axis::Z), self.len(Axis::Channel)])
    }

    /// The value of white, if it may not be that of the samples' type.
    pub(crate) fn full_scale(&self) -> Option<f64> {
        let bits = self.pages[0].layout.bits;
        (bits <= 8).then(|| f64::from((1 << bits) - 1))
    }

    pub(crate) fn geometry(&self) -> Geometry {
        self.metadata.geometry(self.len(Axis::Z) == 1)
    }

    /// Whether a mask is a picture: one page a frame.
    pub(crate) fn is_picture(&self) -> bool {
        self.len(Axis::Z) == 1 && self.len(Axis::Channel) == 1 && self.pages[0].layout.channels <= 4
    }

    pub(crate) fn picture(&self, request: Request) -> Result<Image> {
        self.check_count()?;
        let Layout { width, height, channels, .. } = self.pages[0].layout;
        let (frame, planes) = (request.frame(self.len(Axis::Frame))?, self.len(Axis::Channel));
        check_picture(self.len(Axis::Z), planes.saturating_mul(channels))?;
        if planes == 1 {
            return self.read_plane(self.metadata.plane(0, frame, 0)).map(|(_, image)| image);
        }
        let planes = self.read_planes((0..planes).map(|at| self.metadata.plane(0, frame, at)))?;
        let dim = (height, width, planes.dim().0 * channels);
        with_samples!(planes, array => raster::into_raster_order(array.permuted_axes([1, 0, 2]), dim))
            .map(Image::new)
    }

    pub(crate) fn unmixed(&self, request: Request) -> Result<Unmixed> {
        self.check_count()?;
        let (first, metadata) = (&self.pages[0], &self.metadata);
        let Layout { width, height, .. } = first.layout;
        let (mut dim, mut request) =
            ((self.len(Axis::Z), height, width), self.within_file(request));
        let roi = request.selection.roi;
        // One page may be turned as it is read, and is cut afterwards.
        let part = Part::new(dim, roi.filter(|_| dim.0 > 1))?;

        let (frame, mut channel) = (request.frame(self.len(Axis::Frame))?, 0);
        if self.len(Axis::Channel) != 1 {
            channel = request.channel(self.len(Axis::Channel))?;
            request.selection.channel = None;
        }
        let mut is_colour = first.is_colour() && !metadata.samples_are_channels;
        let pixels = if dim.0 == 1 {
            let (page, mut image) = self.read_plane(metadata.plane(0, frame, channel))?;
            if page.photometric == Photometric::RGBPalette
                && !metadata.scientific
                && !request.wants_names()
            {
                (image, is_colour) = (image.into_colours(), true);
            }
            (dim.1, dim.2, _) = image.samples.dim();
            image.samples
        } else if part.is_whole() {
            self.read_planes((0..dim.0).map(|z| metadata.plane(z, frame, channel)))?
        } else {
            let read = |z| self.read_planes([metadata.plane(z, frame, channel)].into_iter());
            part.of_slices(&read(part.corner[2])?, read)?
        };
        let pixels = request.pick_channel(pixels, is_colour)?;
        match dim.0 {
            1 => Unmixed { pixels, dim, scale: metadata.scale, geometry: self.geometry() }
                .cut_to(roi),
            _ => Ok(Unmixed { scale: metadata.scale, ..part.holding(pixels, self.geometry()) }),
        }
    }

    /// One file of a set may hold one frame or channel, which then need not be picked.
    pub(crate) fn within_file(&self, mut request: Request) -> Request {
        if self.is_part_of_set() && self.others.is_empty() {
            let only = |axis| {
                self.metadata.only_position(axis, self.pages.len()).filter(|_| self.len(axis) > 1)
            };
            request.selection.frame = request.selection.frame.or(only(Axis::Frame));
            request.selection.channel = request.selection.channel.or(only(Axis::Channel));
        }
        request
    }

    fn is_part_of_set(&self) -> bool {
        self.metadata.other_files().next().is_some()
    }

    /// Whether the description's planes are there. An acquisition that was stopped early still has
    /// its first frames.
    fn check_count(&self) -> Result<()> {
        let count = self.metadata.plane_count();
        let may_lack_planes = count > self.pages.len() && !self.metadata.runs.is_empty();
        let is_sound =
            count == self.pages.len() || may_lack_planes || self.start_of_planes().is_some();
        if is_sound { Ok(()) } else { Err(self.miscounted()) }
    }

    /// Refuses a frame that the acquisition did not reach.
    pub(crate) fn check_frame(&self, frame: usize, request: Request) -> Result<()> {
        self.check_count()?;
        let channel = self.within_file(request).selection.channel;
        let first =
            self.metadata.plane(0, frame, channel.filter(|_| self.is_part_of_set()).unwrap_or(0));
        match self.start_of_planes() {
            Some(start) => self.check_planes_fit(start, first.saturating_add(1)),
            None => self.page_of(first).map(drop),
        }
    }

    fn check_planes_fit(&self, start: u64, count: usize) -> Result<()> {
        let first = &self.pages[0];
        let len = first.least_stored_len().saturating_mul(count as u64);
        raster::check_fits(len, first.directory.source.len() - start)
    }

    /// One plane as a picture, and the page that describes it.
    fn read_plane(&self, plane: usize) -> Result<(&Page, Image)> {
        if self.start_of_planes().is_none() {
            return self.page_of(plane).and_then(|page| Ok((page, picture::read(page)?)));
        }
        let page @ Page { layout: Layout { width, height, channels, .. }, .. } = &self.pages[0];
        let samples = with_samples!(self.read_planes([plane].into_iter())?, array => {
            raster::into_raster_order(array, (*height, *width, *channels))?
        });
        Ok((page, picture::look(page, samples)?))
    }

    /// The planes as `(plane, pixel, channel)`, read on all threads.
    fn read_planes(&self, planes: impl ExactSizeIterator<Item = usize>) -> Result<Samples> {
        let first = &self.pages[0];
        let dim = (planes.len(), first.layout.height * first.layout.width, first.layout.channels);
        let sample_type = first.layout.sample_type();
        if let Some(start) = self.start_of_planes() {
            self.check_planes_fit(start, planes.len())?;
            let planes: Vec<_> = planes.collect();
            return sample_type.stacked(dim, |index, slot| {
                let offset = start.saturating_add(raster::product(&[planes[index], slot.len()]));
                first.directory.source.stream_from(offset, false)?.reader.read_exact(slot)?;
                if first.directory.big_endian != cfg!(target_endian = "big") {
                    raster::swap_bytes(slot, sample_type.bytes);
                }
                Ok(())
            });
        }
        let pages: Vec<_> = planes.map(|plane| self.alike_page_of(plane)).collect::<Result<_>>()?;
        let files =
            self.others.values().chain([&self.pages]).map(|it| it[0].directory.source.len());
        raster::check_fits(pages.iter().map(|it| it.least_stored_len()).sum(), files.sum())?;
        sample_type.stacked(dim, |index, slot| picture::decode(pages[index], slot))
    }

    fn page_of(&self, plane: usize) -> Result<&Page> {
        let (file, index) = self.metadata.locate(plane).ok_or_else(|| self.miscounted())?;
        let pages = match file {
            None => &self.pages,
            Some(name) => self.others.get(name).ok_or_else(|| {
                invalid!("part of this OME-TIFF is in {name}: give a folder with the whole set")
            })?,
        };
        pages.get(index).ok_or_else(|| self.miscounted())
    }

    /// The page of a plane, if it can be stacked with the first.
    fn alike_page_of(&self, plane: usize) -> Result<&Page> {
        let (page, expected) = (self.page_of(plane)?, self.pages[0].layout);
        let Some((file, index)) = self.metadata.locate(plane).filter(|_| page.layout != expected)
        else {
            return Ok(page);
        };
        let of_file = file.map(|name| format!(" of {name}")).unwrap_or_default();
        Err(invalid!("page {}{of_file} is {}, but the first is {expected}", index + 1, page.layout))
    }

    fn miscounted(&self) -> Error {
        invalid!(
            "its description lists {} planes, but it has {}: it is cut short, or part of a set of \
             files",
            self.metadata.plane_count(),
            self.pages.len()
        )
    }

    /// Where the planes start if they lie back to back behind a single page, which is how ImageJ
    /// saves stacks over 4 GB. The file may end before the last of them.
    fn start_of_planes(&self) -> Option<u64> {
        let ([page], [], count @ 2..) =
            (&self.pages[..], &self.metadata.runs[..], self.metadata.plane_count())
        else {
            return None;
        };
        let start: u64 = page.directory.number(Tag::StripOffsets).ok()??;
        let end = |count: usize| {
            start.saturating_add(page.least_stored_len().saturating_mul(count as u64))
        };
        let has_room =
            end(2) <= page.directory.source.len() && !page.directory.overlaps(&(start..end(count)));
        (page.is_stored_bare() && has_room).then_some(start)
    }
}
