//! Whole calls of the Python package, and the copies that those on NumPy arrays pay for.

use anyhow::Result;
use gpuvision_cuda::{Device, Gpu};
use gpuvision_synthetic::{masks, volumes};
use gpuvision_watershed::{Options, Segmenter, Volume};
use ndarray::Axis;

use crate::Bench;

const CUBE: (usize, usize, usize) = (512, 512, 512);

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
    if let Some(case) = bench.case("call, watershed of 512³")? {
        case.save_volume("field.npy", &volumes::field(CUBE, 1).into())?;
        case.save_volume("markers.npy", &volumes::scattered_markers(CUBE, 1000, 1).into())?;
        for (library, [plain, marked]) in [("cupy", [11.0, 100.0]), ("numpy", [50.0, 150.0])] {
            let call = ["watershed", library, "cuda", "field.npy", "markers=markers.npy"];
            case.package(&call[..4], Some(plain))?;
            case.package(&call, Some(marked))?;
        }
    }
    if let Some(case) = bench.case("call, label of 8192² in blocks of 4")? {
        let mask = masks::blocks(8192, 8192, 4, 0.5, 1).insert_axis(Axis(0));
        case.save_volume("mask.npy", &mask.into())?;
        case.package(&["label", "cupy", "cuda", "mask.npy"], Some(0.8))?;
        case.package(&["label", "numpy", "cuda", "mask.npy"], None)?;
    }
    if let Some(case) = bench.case("call, hough of 3840x2160")? {
        let frame = super::hough::frame(1).picture().insert_axis(Axis(0));
        case.save_volume("frame.npy", &frame.into())?;
        let call = ["hough", "cupy", "cuda", "frame.npy", "min_radius=15", "max_radius=110"];
        case.package(&call, Some(1.6))?;
        case.package(&call[..4], None)?;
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
