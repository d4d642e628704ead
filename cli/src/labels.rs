//! Labels that stay on the GPU until they are written, and come down meanwhile.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gpuvision_batch::FolderSink;
use gpuvision_cuda::{DeviceArray, Gpu};
use gpuvision_formats::labels::{self, Format};
use gpuvision_formats::volume::Geometry;
use gpuvision_interface::Needs;
use gpuvision_samples::Dim;
use ndarray::ArrayView3;

use crate::failure::Usage;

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

pub(crate) fn write_zarr(
    out: &FolderSink,
    labels: &DeviceArray<u32>,
    dim: Dim,
    geometry: &Geometry,
) -> Result<()> {
    let labels = whole(labels, dim).context("the labels are on the GPU")?;
    Ok(labels::write_zarr(|name, bytes| out.put(name, bytes), labels, geometry)?)
}

/// Refuses to put a Zarr in the place of anything but labels that we wrote.
pub(crate) fn check_replaceable(path: &Path) -> Result<()> {
    let cause = "it exists, and holds something else than labels that gpuvision wrote; remove it, \
                 or choose another name";
    ensure!(!path.exists() || labels::is_our_zarr(path), Usage::of(cause));
    Ok(())
}
