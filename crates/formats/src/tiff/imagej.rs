//! ImageJ's description: `key=value` lines.

use std::collections::HashMap;
use std::str::FromStr;

use super::metadata::{Metadata, Resolution};
use crate::error::{Result, invalid};
use crate::model::{Axis, Geometry, Scale};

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

pub(super) fn parse(description: &str, resolution: &Resolution) -> Result<Metadata> {
    let fields =
        Fields(description.lines().filter_map(|line| line.trim().split_once('=')).collect());
    let mut metadata = Metadata { scientific: true, ..Metadata::default() };
    if let Some(images) = fields.number::<usize>("images")? {
        let channels: usize = fields.number("channels")?.unwrap_or(1);
        let frames = fields.number("frames")?.unwrap_or(1);
        let slices =
            fields.number("slices")?.or(images.checked_div(channels.saturating_mul(frames)));
        metadata.axes =
            vec![(Axis::Channel, channels), (Axis::Z, slices.unwrap_or(0)), (Axis::Frame, frames)];
    }
    if fields.number("cf")? == Some(STRAIGHT_LINE) {
        let (intercept, slope) = (fields.number("c0")?, fields.number("c1")?);
        metadata.scale = Scale::new(slope.unwrap_or(1.0), intercept.unwrap_or(0.0));
    }

    // ImageJ turns the DPI of any picture that it opens into a calibration in inches.
    let unit = fields.unit("unit");
    let is_dpi = unit.as_ref().map_or(resolution.has_unit, |unit| unit == "inch");
    let [x, y] = if is_dpi { [None; 2] } else { resolution.pixel_size };
    metadata.unit = unit.filter(|unit| !is_dpi && !unit.starts_with("pixel"));
    for (axis, (size, key)) in
        [(x, "unit"), (y, "yunit"), (fields.number("spacing")?, "zunit")].into_iter().enumerate()
    {
        if let Some(size) = size {
            metadata.set_spacing(axis, size, fields.unit(key).as_deref())?;
        }
    }
    Ok(metadata)
}

/// The description of a stack of slices, whose x and y spacing are in the resolution tags.
pub(super) fn describe(depth: usize, geometry: &Geometry) -> String {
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
