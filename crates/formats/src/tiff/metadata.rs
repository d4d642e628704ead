//! What a TIFF file's description says of its pages.

use tiff::decoder::ifd::Value;
use tiff::tags::{PhotometricInterpretation, ResolutionUnit, Tag, Type, ValueBuffer};

use super::page::{self, Page};
use super::patched::Patched;
use super::{imagej, ome, shaped};
use crate::error::{Result, contain_panics, invalid};
use crate::model::{Axis, Scale, unit};
use crate::source::Source;

/// The arrangement and calibration of a file's planes.
#[derive(Default)]
pub(super) struct Metadata {
    /// What the planes run over, fastest first. With none, each page is a slice.
    pub(super) axes: Vec<(Axis, usize)>,
    pub(super) spacing: [Option<f64>; 3],
    pub(super) unit: Option<String>,
    pub(super) scale: Option<Scale>,
    /// The samples are measurements.
    pub(super) scientific: bool,
}

/// The resolution tags, which without a description that says otherwise are for printing.
pub(super) struct Resolution {
    pub(super) pixel_size: [Option<f64>; 2],
    pub(super) has_unit: bool,
}

impl Metadata {
    pub(super) fn read(source: &Source, first: &Page) -> Result<Self> {
        let (description, resolution) = contain_panics(|| read_tags(source, first))?;
        if description.starts_with("ImageJ=") {
            imagej::parse(&description, &resolution)
        } else if description.contains("<OME") || description.contains(":OME ") {
            ome::parse(&description, first.layout.channels)
        } else {
            shaped::parse(&description, &first.layout)
        }
    }

    /// Whether a page's palette gives the picture, rather than a way to show its samples.
    pub(super) fn palette_is_colour(&self, page: &Page) -> bool {
        !self.scientific && page.photometric == PhotometricInterpretation::RGBPalette
    }

    pub(super) fn len(&self, wanted: Axis) -> usize {
        self.axes.iter().find(|&&(axis, _)| axis == wanted).map_or(1, |&(_, len)| len)
    }

    pub(super) fn plane_count(&self) -> usize {
        self.axes.iter().fold(1, |count, &(_, len)| count.saturating_mul(len))
    }

    /// The index of the plane at a position on each axis.
    pub(super) fn plane(&self, z: usize, frame: usize, channel: usize) -> usize {
        self.axes.iter().rfold(0, |index: usize, &(axis, len)| {
            index.saturating_mul(len).saturating_add(match axis {
                Axis::Frame => frame,
                Axis::Channel => channel,
                _ => z,
            })
        })
    }

    /// Sets the spacing of an axis that may have another unit than x has.
    pub(super) fn set_spacing(&mut self, axis: usize, size: f64, unit: Option<&str>) -> Result<()> {
        let factor = match (unit, self.unit.as_deref()) {
            (Some(from), Some(to)) => unit::factor(from, to)
                .ok_or_else(|| invalid!("its spacing mixes the units {from:?} and {to:?}"))?,
            _ => 1.0,
        };
        self.spacing[axis] = Some(size * factor);
        Ok(())
    }
}

fn read_tags(source: &Source, page: &Page) -> Result<(String, Resolution)> {
    let mut decoder = page::decoder(Patched::new(source, page.directory)?, source)?;
    let mut pixel_size = |tag| match decoder.find_tag(tag) {
        Ok(Some(Value::Rational(pixels, units))) => Some(f64::from(units) / f64::from(pixels)),
        _ => None,
    };
    let resolution = Resolution {
        pixel_size: [pixel_size(Tag::XResolution), pixel_size(Tag::YResolution)],
        has_unit: decoder.find_tag_unsigned(Tag::ResolutionUnit)?
            != Some(ResolutionUnit::None.to_u16()),
    };
    // As bytes, because descriptions come in any encoding.
    let mut text = ValueBuffer::empty(Type::ASCII);
    decoder.image_ifd().find_tag_buf(Tag::ImageDescription, &mut text)?;
    let description = String::from_utf8_lossy(text.as_bytes());
    Ok((description.trim_end_matches('\0').to_owned(), resolution))
}
