//! OME-TIFF's description: XML.

use std::str::FromStr;

use roxmltree::{Document, Node};

use super::metadata::{Metadata, Run};
use crate::error::{Error, Result, invalid};
use crate::model::{Axis, Geometry};
use crate::raster::Voxels;

const DEFAULT_UNIT: &str = "um";
/// The units that we write, as OME spells them in a description that must be ASCII.
const UNITS: [(&str, &str); 7] = [
    ("m", "m"),
    ("cm", "cm"),
    ("mm", "mm"),
    ("um", "&#181;m"),
    ("nm", "nm"),
    ("angstrom", "&#197;"),
    ("pm", "pm"),
];
const NO_UNIT: &str = "pixel";

pub(super) fn describes(text: &str) -> bool {
    text.contains("<OME") || text.contains(":OME ")
}

pub(super) struct Xml<'a>(Document<'a>);

impl<'a> Xml<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self> {
        Document::parse(text).map(Self).map_err(|error| Error::undecodable("OME-TIFF", error))
    }

    /// That of the file which the XML is in.
    pub(super) fn uuid(&self) -> Option<&str> {
        self.0.root_element().attribute("UUID")
    }

    /// The file with the whole XML, if this is only a pointer to it.
    pub(super) fn metadata_file(&self) -> Option<&str> {
        children(self.0.root_element(), "BinaryOnly").next()?.attribute("MetadataFile")
    }

    /// That of the image which the file with this UUID or name holds, if any image is described.
    pub(super) fn metadata(
        &self,
        uuid: Option<&str>,
        name: Option<&str>,
        samples_per_pixel: usize,
    ) -> Result<Option<Metadata>> {
        let all = |tag| self.0.descendants().filter(move |node| node.has_tag_name(tag));
        let files: Vec<_> = all("UUID").collect();
        let own = (files.iter().find(|file| uuid.is_some() && file.text() == uuid))
            .or_else(|| {
                files.iter().find(|file| name.is_some() && file.attribute("FileName") == name)
            })
            .or_else(|| files.first().filter(|one| files.iter().all(|it| it.text() == one.text())));
        let other_file = |block: Node| {
            let file = children(block, "UUID").next()?;
            let is_other = own.is_none_or(|own| own.text() != file.text());
            is_other.then(|| file.attribute("FileName").unwrap_or("another file").to_owned())
        };

        let mut images: Vec<_> = all("Pixels").collect();
        let is_here = |pixels: &Node| {
            let mut blocks = children(*pixels, "TiffData").peekable();
            blocks.peek().is_none() || blocks.any(|block| other_file(block).is_none())
        };
        if images.iter().any(is_here) {
            images.retain(is_here);
        }
        let pixels = match images[..] {
            [] => return Ok(None),
            [pixels] => pixels,
            _ => {
                let count = images.len();
                return Err(invalid!("it holds {count} OME images: save one to a file of its own"));
            }
        };
        let mut metadata = read_image(pixels, samples_per_pixel)?;
        for block in children(pixels, "TiffData") {
            let index = |name| Ok::<_, Error>(number(block, name)?.unwrap_or(0));
            let first_plane = metadata.plane(index("FirstZ")?, index("FirstT")?, index("FirstC")?);
            let default_len = if block.has_attribute("IFD") { 1 } else { usize::MAX };
            let len = number(block, "PlaneCount")?.unwrap_or(default_len);
            let (first_page, file) = (index("IFD")?, other_file(block));
            metadata.runs.push(Run { first_plane, len, first_page, file });
        }
        metadata.runs.sort_by_key(|run| (run.first_plane, run.len));
        Ok(Some(metadata))
    }
}

/// The axes and calibration of an image.
fn read_image(pixels: Node, samples_per_pixel: usize) -> Result<Metadata> {
    let mut metadata = Metadata::default();
    for letter in pixels.attribute("DimensionOrder").unwrap_or("XYZCT").chars() {
        let len = number(pixels, &format!("Size{letter}"))?.unwrap_or(1_usize);
        match letter {
            'Z' => metadata.axes.push((Axis::Z, len)),
            'T' => metadata.axes.push((Axis::Frame, len)),
            // SizeC counts the samples that share a page. Those of a colour are one `Channel`.
            'C' => {
                metadata.axes.push((Axis::Channel, len.div_ceil(samples_per_pixel)));
                metadata.samples_are_channels =
                    len > 1 && children(pixels, "Channel").count() == len;
            }
            _ => {}
        }
    }
    for (axis, letter) in ['X', 'Y', 'Z'].into_iter().enumerate() {
        let size = number::<f64>(pixels, &format!("PhysicalSize{letter}"))?;
        // Micro-Manager writes 0 where it has no calibration.
        if let Some(size) = size.filter(|size| size.is_normal()) {
            let unit =
                pixels.attribute(&*format!("PhysicalSize{letter}Unit")).unwrap_or(DEFAULT_UNIT);
            metadata.unit.get_or_insert_with(|| unit.to_owned());
            metadata.set_spacing(axis, size, Some(unit))?;
        }
    }
    Ok(metadata)
}

fn children<'a, 'i>(node: Node<'a, 'i>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

fn number<T: FromStr>(node: Node, name: &str) -> Result<Option<T>> {
    let parse = |text: &str| {
        text.trim().parse().map_err(|_| invalid!("OME's `{name}` is {text:?}, not a valid number"))
    };
    node.attribute(name).map(parse).transpose()
}

pub(crate) fn has_unit(unit: &str) -> bool {
    UNITS.iter().any(|&(name, _)| name == unit)
}

/// The description of a stack of unsigned slices.
pub(crate) fn describe(voxels: &Voxels, geometry: &Geometry) -> String {
    let (depth, height, width) = voxels.dim();
    let bits = 8 * voxels.sample_type.bytes;
    let unit = UNITS.into_iter().find(|&(name, _)| Some(name) == geometry.unit.as_deref());
    let unit = unit.map_or(NO_UNIT, |(_, spelling)| spelling);
    let axes = if geometry.is_calibrated() { voxels.shape.len() } else { 0 };
    let sizes = (['X', 'Y', 'Z'].iter().zip(geometry.spacing).take(axes))
        .map(|(axis, size)| {
            format!(r#" PhysicalSize{axis}="{size}" PhysicalSize{axis}Unit="{unit}""#)
        })
        .collect::<Vec<_>>()
        .concat();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">
<Image ID="Image:0">
<Pixels ID="Pixels:0" DimensionOrder="XYZCT" Type="uint{bits}" SizeX="{width}" SizeY="{height}"
 SizeZ="{depth}" SizeC="1" SizeT="1"{sizes}>
<Channel ID="Channel:0:0" SamplesPerPixel="1"/>
<TiffData IFD="0" PlaneCount="{depth}"/>
</Pixels>
</Image>
</OME>"#
    )
}
