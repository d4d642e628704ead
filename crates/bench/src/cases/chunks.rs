//! `gpuvision.dask`, on volumes that `chunks.py` tiles from one of 512³.

use anyhow::Result;

use super::inputs;
use crate::options::Bench;

/// The field is above this in separate blobs.
const BLOB_LEVEL: u16 = 42_000;

pub(super) fn run(bench: &Bench) -> Result<()> {
    for (name, job, side) in [
        ("label", "race", "1024"),
        ("label and measure from Zarr to Zarr", "cluster", "1024"),
        ("label and measure from Zarr to Zarr", "cluster", "2048"),
    ] {
        if let Some(case) = bench.case(&format!("two cores, dask, {name}, {side}³"))? {
            let blobs = inputs::field().mapv(|value| u8::from(value > BLOB_LEVEL));
            case.save_volume("tile.npy", &blobs.into())?;
            case.peer("chunks.py", &[job, side])?;
        }
    }
    for (side, target) in [("1024", None), ("2048", Some(60_000.0))] {
        let name = format!("dask, watershed of packed balls from Zarr to Zarr, {side}³");
        if let Some(case) = bench.case(&name)?.filter(|_| bench.gpu.is_some()) {
            case.save_volume("tile.npy", &inputs::packed_balls().into())?;
            // The script counts all of the card's memory that is in use.
            gpuvision_cuda::release_memory()?;
            case.script("chunks.py", &["flood", side], target)?;
        }
    }
    Ok(())
}
