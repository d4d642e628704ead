//! The pages of a TIFF file as one volume.

use std::io::Read;

use gpuvision_samples::Samples;
use rayon::prelude::*;
use tiff::tags::{ByteOrder, CompressionMethod, PhotometricInterpretation as Photometric, Tag};

use super::metadata::Metadata;
use super::page::{self, Layout, Page};
use super::patched::Patched;
use crate::error::{Result, contain_panics, invalid};
use crate::model::{Axis, Geometry, Request, Scale, Volume};
use crate::raster;
use crate::source::Source;

pub(crate) fn read_volume(source: &Source, mut request: Request) -> Result<Volume> {
    let pages = page::list(source)?;
    let first = &pages[0];
    let mut metadata = Metadata::read(source, first)?;
    if metadata.axes.is_empty() {
        metadata.axes.push((Axis::Z, pages.len()));
    }
    let planes = Planes::find(source, &pages, metadata.plane_count())?;
    let Layout { width, height, channels, .. } = first.layout;
    let depth = metadata.len(Axis::Z);
    raster::check_points(&[width, height, depth])?;

    let frame = request.frame(metadata.len(Axis::Frame))?;
    let mut channel = 0;
    if metadata.len(Axis::Channel) > 1 {
        channel = request.channel(metadata.len(Axis::Channel))?;
        request.selection.channel = None;
    }
    let geometry = geometry(&metadata, depth == 1);
    let is_colour =
        matches!(first.photometric, Photometric::RGB | Photometric::YCbCr | Photometric::CMYK)
            || channels == 2 && (first.has_alpha || first.palette.is_some());
    let samples = if metadata.plane_count() == 1 {
        let mut picture = first.to_image(source)?;
        if !metadata.palette_is_colour(first) {
            picture.palette = None;
        }
        let (height, width, _) = picture.samples.dim();
        match picture.palette {
            Some(_) => request.slice_of(picture)?,
            None => request.one_channel(picture.samples, is_colour, (1, height, width))?,
        }
    } else {
        let indices: Vec<_> = (0..depth).map(|z| metadata.plane(z, frame, channel)).collect();
        let stacked = planes.read(source, first.layout, &indices)?;
        request.one_channel(stacked, is_colour, (depth, height, width))?
    };
    Ok(Volume { samples, scale: metadata.scale, geometry })
}

/// What the first file in a folder of slices says about them all.
pub(crate) struct Calibration {
    pub(crate) geometry: Geometry,
    pub(crate) scale: Option<Scale>,
    pub(crate) palette_is_colour: bool,
}

impl Calibration {
    /// The default if the file is not a TIFF.
    pub(crate) fn read(source: &Source) -> Result<Self> {
        if !super::has_magic(&source.stream_from(0, false)?.head(4)?) {
            let geometry = Geometry::from_spacing([1.0; 3]);
            return Ok(Self { geometry, scale: None, palette_is_colour: true });
        }
        let pages = page::list(source)?;
        let metadata = Metadata::read(source, &pages[0])?;
        Ok(Self {
            geometry: geometry(&metadata, false),
            scale: metadata.scale,
            palette_is_colour: metadata.palette_is_colour(&pages[0]),
        })
    }
}

fn geometry(metadata: &Metadata, flat: bool) -> Geometry {
    Geometry::new(metadata.spacing.map(|size| size.unwrap_or(1.0)), metadata.unit.clone(), flat)
}

/// The number of planes in a file that has one page, but more planes after that page's.
pub(super) fn planes_behind_one_page(source: &Source, pages: &[Page]) -> Option<usize> {
    let count = Metadata::read(source, &pages[0]).ok()?.plane_count();
    matches!(Planes::find(source, pages, count), Ok(Planes::Contiguous { .. })).then_some(count)
}

/// Where the planes are stored.
enum Planes<'a> {
    Pages(&'a [Page]),
    /// Back to back behind a single page, which is how ImageJ saves stacks over 4 GB.
    Contiguous {
        offset: u64,
        big_endian: bool,
    },
}

impl<'a> Planes<'a> {
    fn find(source: &Source, pages: &'a [Page], count: usize) -> Result<Self> {
        let first = &pages[0];
        if let Some(odd) = pages.iter().position(|page| page.layout != first.layout) {
            let (found, expected) = (pages[odd].layout, first.layout);
            return Err(invalid!("page {} is {found}, but the first is {expected}", odd + 1));
        }
        if pages.len() == count {
            raster::check_fits(pages.iter().map(Page::least_stored_len).sum(), source.len())?;
            return Ok(Self::Pages(pages));
        }
        let is_bare = first.compression == CompressionMethod::None
            && first.layout.bits.is_multiple_of(8)
            && !matches!(first.photometric, Photometric::YCbCr | Photometric::CMYK)
            && !first.has_reversed_bits
            && (!first.planar || first.layout.channels == 1);
        let fits = first.least_stored_len().saturating_mul(count as u64) < source.len();
        if pages.len() > 1 || !is_bare || !fits {
            return Err(invalid!(
                "its description lists {count} planes, but it has {}: it is cut short, or part of a \
                 set of files",
                pages.len()
            ));
        }
        contain_panics(|| {
            let mut decoder = page::decoder(Patched::new(source, first.directory)?, source)?;
            let offset = decoder.get_tag_u64_vec(Tag::StripOffsets)?[0];
            Ok(Self::Contiguous {
                offset,
                big_endian: decoder.byte_order() == ByteOrder::BigEndian,
            })
        })
    }

    /// The planes with these indices, as `(plane, pixel, channel)`.
    fn read(&self, source: &Source, layout: Layout, indices: &[usize]) -> Result<Samples> {
        let read_plane = |(slot, &index): (&mut [u8], &usize)| match *self {
            Self::Pages(pages) => pages[index].decode(source, slot),
            Self::Contiguous { offset, big_endian } => {
                let start = offset.saturating_add(raster::product(&[index, slot.len()]));
                source.stream_from(start, false)?.reader.read_exact(slot)?;
                if big_endian != cfg!(target_endian = "big") {
                    raster::swap_bytes(slot, layout.sample_type().bytes);
                }
                Ok(())
            }
        };
        let dim = (indices.len(), layout.height * layout.width, layout.channels);
        layout.sample_type().filled(dim, |all| {
            let slots = all.par_chunks_mut(all.len() / indices.len());
            slots.zip(indices).map(read_plane).find_first(Result::is_err).unwrap_or(Ok(()))
        })
    }
}
