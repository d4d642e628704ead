//! Reading a Zarr, which takes no GPU.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use gpuvision_cuda::Device;
use gpuvision_formats::read_volume;
use gpuvision_formats::volume::Selection;
use zarrs::array::codec::ZstdCodec;
use zarrs::array::{ArrayBuilder, data_type};
use zarrs::filesystem::FilesystemStore;

use super::inputs::{self, SIDE};
use crate::options::Bench;

pub(super) fn run(bench: &Bench) -> Result<()> {
    for chunk in [64, 128] {
        let name = format!("reading 512³ of 16 bits from Zstandard Zarr, chunks of {chunk}³");
        let Some(case) = bench.case(&name)?.filter(|_| !bench.gpu_only) else { continue };
        let (scan, folder) = (inputs::field(), tempfile::tempdir()?);
        let array = ArrayBuilder::new([SIDE as u64; 3], [chunk; 3], data_type::uint16(), 0_u16)
            .bytes_to_bytes_codecs(vec![Arc::new(ZstdCodec::new(3, false))])
            .build(Arc::new(FilesystemStore::new(&folder)?), "/")?;
        array.store_metadata()?;
        array.store_array_subset(&array.subset_all(), scan.as_slice().context("it has gaps")?)?;

        let read = || Ok(read_volume(folder.path(), Selection::default())?.samples);
        case.call(Device::Cpu, Some(150.0), read)?;
        ensure!(read()? == scan.into(), "other values were read than were written");
    }
    Ok(())
}
