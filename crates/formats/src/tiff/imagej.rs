//! ImageJ's description: `key=value` lines.

use std::collections::HashMap;
use std::str::FromStr;

use tiff::tags::{ResolutionUnit, Tag};

use super::directory::Directory;
use super::metadata::Metadata;
use super::page::Page;
use crate::error::{Result, invalid};
use crate::model::{Axis, Geometry, Scale, unit};
use crate::raster::{self, Voxels};

/// The number that ImageJ gives the calibration function `c0 + c1 * x`.
const STRAIGHT_LINE: u32 = 0;

struct Fields<'a>(HashMap<&'a str, &'a str>);

impl Fields<'_> {
    fn number<T: FromStr>(&self, key: &str) -> Result<Option<T>> {
        let parse = |text: &&str| {
            text.parse().map_err(|_| invalid!("ImageJ's `{key}` is {text:?}, not a valid number"))
        };
        self.0.get(key).map(parse).transpose()
    }

    fn unit(&self, key: &str) -> Option<String> {
        // Java's escapes are JSON's.
        self.0.get(key).and_then(|text| serde_json::from_str(&format!("\"{text}\"")).ok())
    }
}

pub(super) fn describes(text: &str) -> bool {
    text.starts_with("ImageJ=")
}

pub(super) fn parse(description: &str, pages: &[Page]) -> Result<Metadata> {
    let fields =
        Fields(description.lines().filter_map(|line| line.trim().split_once('=')).collect());
    let mut metadata = read_axes(&fields, pages)?;
    if fields.number("cf")? == Some(STRAIGHT_LINE) {
        let (intercept, slope) = (fields.number("c0")?, fields.number("c1")?);
        metadata.scale = Scale::new(slope.unwrap_or(1.0), intercept.unwrap_or(0.0));
    }
    read_spacing(&fields, &pages[0].directory, &mut metadata)?;
    Ok(metadata)
}

fn read_axes(fields: &Fields, pages: &[Page]) -> Result<Metadata> {
    let mut channels: usize = fields.number("channels")?.unwrap_or(1);
    let frames = fields.number("frames")?.unwrap_or(1);
    let (images, slices) = (fields.number::<usize>("images")?, fields.number("slices")?);
    let stacks = channels.saturating_mul(frames);
    let planes = slices.map_or(images.unwrap_or(pages.len()), |it| stacks.saturating_mul(it));

    let mut metadata = Metadata { scientific: true, ..Metadata::default() };
    // A composite has its channels in each pixel, rather than a page for each.
    let has_paged_channels = planes == pages.len() && planes.is_multiple_of(stacks);
    if channels > 1 && channels == pages[0].layout.channels && !has_paged_channels {
        (channels, metadata.samples_are_channels) = (1, true);
    } else if images.is_none() && pages.len() == 1 {
        return Ok(metadata);
    }
    let images = images.filter(|_| !metadata.samples_are_channels).unwrap_or(pages.len());
    metadata.has_unnamed_pages = slices.is_none() && stacks == 1;
    let per_slice = raster::product(&[channels, frames]).max(1);
    let slices = slices.unwrap_or((images as u64).div_ceil(per_slice) as usize);
    metadata.axes = vec![(Axis::Channel, channels), (Axis::Z, slices), (Axis::Frame, frames)];
    // Micro-Manager's, and the only other order that ImageJ reads.
    if fields.0.get("order") == Some(&"zct") {
        metadata.axes.swap(0, 1);
    }
    Ok(metadata)
}

fn read_spacing(fields: &Fields, directory: &Directory, metadata: &mut Metadata) -> Result<()> {
    let tags_unit = directory.number(Tag::ResolutionUnit)?.and_then(ResolutionUnit::from_u16);
    // ImageJ turns the DPI of any picture that it opens into a calibration in inches.
    let unit = fields.unit("unit");
    let is_dpi = unit.as_ref().map_or(tags_unit != Some(ResolutionUnit::None), |it| it == "inch");
    metadata.unit = unit.filter(|unit| !is_dpi && unit::plain(unit).is_some());
    // Micro-Manager gives pixels a centimetre, whatever unit it describes.
    let from_centimetres = (metadata.unit.as_ref())
        .filter(|_| tags_unit == Some(ResolutionUnit::Centimeter))
        .and_then(|unit| unit::factor("cm", unit));

    let resolutions = [(Tag::XResolution, "unit"), (Tag::YResolution, "yunit")];
    for (axis, (tag, key)) in resolutions.into_iter().enumerate().filter(|_| !is_dpi) {
        if let [pixels, units] = directory.numbers(tag)?[..] {
            let size = units as f64 * from_centimetres.unwrap_or(1.0) / pixels as f64;
            let unit = fields.unit(key).filter(|_| from_centimetres.is_none());
            metadata.set_spacing(axis, size, unit.as_deref())?;
        }
    }
    // ImageJ leaves a stack's step out if it is 1.
    if let Some(step) = fields.number("spacing")?.or((metadata.len(Axis::Z) > 1).then_some(1.0)) {
        metadata.set_spacing(2, step, fields.unit("zunit").as_deref())?;
    }
    Ok(())
}

/// The description of a stack of slices, whose x and y spacing are in the resolution tags.
pub(crate) fn describe(voxels: &Voxels, geometry: &Geometry) -> String {
    let (depth, ..) = voxels.dim();
    let mut lines = String::from("ImageJ=1.11a\n");
    if depth > 1 {
        lines += &format!("images={depth}\nslices={depth}\n");
    }
    if let Some(unit) = &geometry.unit {
        // TIFF text is ASCII.
        lines += "unit=";
        lines.extend(unit.encode_utf16().map(|code| match code {
            0x20..0x7f => char::from(code as u8).to_string(),
            _ => format!("\\u{code:04X}"),
        }));
        lines += "\n";
    } else if geometry.spacing != [1.0; 3] {
        // ImageJ ignores a resolution that has no unit.
        lines += "unit=pixel\n";
    }
    if !geometry.flat {
        lines += &format!("spacing={}\n", geometry.spacing[2]);
    }
    lines
}
