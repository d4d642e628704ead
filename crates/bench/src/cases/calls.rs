//! What a call of the Python package pays beside its work: its own overhead, and the copies of a
//! NumPy array.

use anyhow::Result;
use gpuvision_cuda::{Device, Gpu};
use gpuvision_synthetic::volumes;
use gpuvision_watershed::{Options, Segmenter, Volume};

use crate::options::Bench;

pub(super) fn run(bench: &Bench) -> Result<()> {
    if let Some(case) = bench.case("call, watershed of 64x64")? {
        let field = volumes::field((1, 64, 64), 1).into();
        case.save_volume("field.npy", &field)?;
        let in_rust = case.call(Device::Cpu, None, || {
            Ok(Segmenter::new(Device::Cpu)?.run(&Volume::new(&field), &Options::default())?)
        })?;
        let target = 1e3 * in_rust.as_secs_f64() + 0.1;
        case.package(&["watershed", "numpy", "cpu", "field.npy"], Some(target))?;
    }
    if bench.gpu.is_none() {
        return Ok(());
    }
    copies(bench)
}

fn copies(bench: &Bench) -> Result<()> {
    const BYTES: usize = 512 << 20;

    if let Some(case) = bench.case("copy, 512 MB up")? {
        let (gpu, bytes) = (Gpu::open(0)?, vec![1_u8; BYTES]);
        case.call(gpu.device(), Some(17.0), || Ok((gpu.upload(&bytes)?, gpu.wait()?)))?;
    }
    if let Some(case) = bench.case("copy, 512 MB down into fresh pages")? {
        let gpu = Gpu::open(0)?;
        let buffer = gpu.zeros::<u8>(BYTES)?;
        case.call(gpu.device(), Some(26.0), || Ok(buffer.download()?))?;
    }
    Ok(())
}
