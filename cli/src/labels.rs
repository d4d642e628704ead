//! Labels that stay on the GPU until they are written, and come down meanwhile.

use std::io::Write;

use anyhow::Result;
use gpuvision_cuda::{DeviceArray, Gpu};
use gpuvision_formats::labels::{self, Format};
use gpuvision_formats::volume::Geometry;
use gpuvision_interface::Needs;
use gpuvision_samples::Dim;
use ndarray::ArrayView3;

/// Brings the labels down now if an output `needs_all` of them at once, or if their GPU has too
/// little room to hold them beside the next input's work.
pub(crate) fn settle(labels: &mut DeviceArray<u32>, needs: Needs, needs_all: bool) -> Result<()> {
    let room = Gpu::of(labels.device())?.map_or(0, |gpu| gpu.info().memory as u64);
    if needs_all || room < 2 * needs.on_gpu {
        labels.bring_down()?;
    }
    Ok(())
}

/// The labels as a volume of this shape, unless they are still on a GPU.
pub(crate) fn whole(labels: &DeviceArray<u32>, dim: Dim) -> Option<ArrayView3<'_, u32>> {
    ArrayView3::from_shape(dim, labels.host_values()?).ok()
}

pub(crate) fn write(
    out: impl Write + Send,
    format: Format,
    labels: &DeviceArray<u32>,
    dim: Dim,
    geometry: &Geometry,
) -> Result<()> {
    Ok(match whole(labels, dim) {
        Some(labels) => labels::write(out, format, labels, geometry),
        None => labels::write_arriving(out, format, dim, geometry, |out| labels.write_to(out)),
    }?)
}
