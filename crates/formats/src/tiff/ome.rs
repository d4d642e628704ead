//! OME-TIFF's description: XML.

use std::str::FromStr;

use roxmltree::{Document, Node};

use super::metadata::Metadata;
use crate::error::{Error, Result, invalid};
use crate::model::Axis;

const DEFAULT_UNIT: &str = "\u{b5}m";

pub(super) fn parse(description: &str, samples_per_pixel: usize) -> Result<Metadata> {
    let document =
        Document::parse(description).map_err(|error| Error::undecodable("OME-TIFF", error))?;
    let mut metadata = Metadata { scientific: true, ..Metadata::default() };
    let images: Vec<_> =
        document.descendants().filter(|node| node.has_tag_name("Pixels")).collect();
    let pixels = match images[..] {
        [pixels] => pixels,
        [] => return Ok(metadata),
        _ => {
            return Err(invalid!(
                "it holds {} OME images: save one to a file of its own",
                images.len()
            ));
        }
    };

    for letter in pixels.attribute("DimensionOrder").unwrap_or("XYZCT").chars() {
        let len = number(pixels, &format!("Size{letter}"))?.unwrap_or(1_usize);
        match letter {
            'Z' => metadata.axes.push((Axis::Z, len)),
            'T' => metadata.axes.push((Axis::Frame, len)),
            // SizeC counts the components of a colour, which share a page.
            'C' => metadata.axes.push((Axis::Channel, len.div_ceil(samples_per_pixel))),
            _ => {}
        }
    }
    for (axis, letter) in ['X', 'Y', 'Z'].into_iter().enumerate() {
        if let Some(size) = number(pixels, &format!("PhysicalSize{letter}"))? {
            let unit =
                pixels.attribute(&*format!("PhysicalSize{letter}Unit")).unwrap_or(DEFAULT_UNIT);
            metadata.unit.get_or_insert_with(|| unit.to_owned());
            metadata.set_spacing(axis, size, Some(unit))?;
        }
    }

    // Blocks may put any plane on any page. Those with a UUID may mean another file's pages.
    let blocks: Vec<_> = pixels.children().filter(|node| node.has_tag_name("TiffData")).collect();
    let file = |block: &Node<'_, '_>| block.first_element_child()?.text().map(str::to_owned);
    if blocks.windows(2).all(|pair| file(&pair[0]) == file(&pair[1])) {
        for block in blocks {
            let index = |name| Ok::<_, Error>(number(block, name)?.unwrap_or(0));
            let plane = metadata.plane(index("FirstZ")?, index("FirstT")?, index("FirstC")?);
            if plane != index("IFD")? {
                return Err(invalid!("OME pages that are not in DimensionOrder are not supported"));
            }
        }
    }
    Ok(metadata)
}

fn number<T: FromStr>(node: Node, name: &str) -> Result<Option<T>> {
    let parse = |text: &str| {
        text.trim().parse().map_err(|_| invalid!("OME's `{name}` is {text:?}, not a valid number"))
    };
    node.attribute(name).map(parse).transpose()
}
