//! The description that Python's tifffile writes: an array's shape, and perhaps its axes, in JSON.

use serde_json::Value;

use super::metadata::Metadata;
use super::page::Layout;
use crate::model::Axis;
use crate::raster;

/// Any other description says nothing, so that each page is a slice.
pub(super) fn parse(description: &str, page: &Layout) -> Metadata {
    let json: Value = serde_json::from_str(description).unwrap_or_default();
    let shape: Vec<usize> = serde_json::from_value(json["shape"].clone()).unwrap_or_default();
    let page_len = raster::product(&[page.width, page.height, page.channels]);
    let outer = (0..shape.len()).rfind(|&split| raster::product(&shape[split..]) == page_len);
    let letters = json["axes"].as_str().unwrap_or_default().as_bytes();

    let mut axes: Vec<(Axis, usize)> = Vec::new();
    for (position, &len) in shape[..outer.unwrap_or(0)].iter().enumerate().rev() {
        let is_free = |axis| axes.iter().all(|&(taken, _)| taken != axis);
        let axis = match letters.get(position) {
            _ if len == 1 => continue,
            Some(b'T') => Axis::Frame,
            Some(b'C') => Axis::Channel,
            _ if is_free(Axis::Z) => Axis::Z,
            _ => Axis::Frame,
        };
        axes.push((axis, len));
    }
    // It stores a short axis beside y and x as RGB, whatever that axis is called.
    let in_page = outer.and_then(|outer| letters.get(outer..)).unwrap_or_default();
    let samples_are_channels = in_page.iter().any(|letter| b"CZT".contains(letter));
    let has_unnamed_pages =
        axes.len() == 1 && !letters.iter().any(|letter| b"CZT".contains(letter));
    let shape = outer.map(|outer| shape[..outer].to_vec());
    Metadata { axes, shape, has_unnamed_pages, samples_are_channels, ..Metadata::default() }
}
