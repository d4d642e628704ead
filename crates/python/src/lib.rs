//! The native half of the Python package: keywords in, one library call, arrays out.
//!
//! Each function of `gpuvision/` hands its arguments here as one dictionary. `gpuvision/_arrays.py`
//! knows the libraries of arrays, and this crate calls it for every array that comes or goes.

mod arrays;
mod chunks;
mod dlpack;
mod evolve;
mod failure;
mod hough;
mod keywords;
mod labels;
mod lanecc;
mod layout;
mod lloyd;
mod measure;
mod running;
mod tables;
mod watershed;

use gpuvision_memory::Allocator;
use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator { when_full: |_| () };

#[pymodule]
mod _native {
    use gpuvision_cuda::Device;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::chunks::{
        extent_of_chunk, flood_chunk, histogram_of_chunk, join, label_chunk, letters, otsu_bin,
        plan_flood, plan_table, rectangle, rename, sum_chunk, sum_seams, table_of_sums,
        warn_of_flood, warn_of_mask,
    };
    #[pymodule_export]
    use crate::dlpack::describe_capsule;
    #[pymodule_export]
    use crate::evolve::{evolve, render};
    #[pymodule_export]
    use crate::failure::DeviceError;
    use crate::failure::raised;
    #[pymodule_export]
    use crate::hough::hough;
    #[pymodule_export]
    use crate::lanecc::{label, lanes};
    #[pymodule_export]
    use crate::lloyd::lloyd;
    #[pymodule_export]
    use crate::measure::{contacts, measure};
    #[pymodule_export]
    use crate::watershed::watershed;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn devices(py: Python) -> Vec<String> {
        let gpus = py.detach(gpuvision_cuda::gpus).unwrap_or_default();
        let usable =
            gpus.iter().filter(|gpu| gpu.supported().is_ok()).map(|gpu| Device::Cuda(gpu.index));
        [Device::Cpu].into_iter().chain(usable).map(|device| device.to_string()).collect()
    }

    #[pyfunction]
    fn release_memory(py: Python) -> PyResult<()> {
        py.detach(gpuvision_cuda::release_memory).map_err(raised)
    }

    #[pyfunction]
    fn check_room(bytes: u128) -> PyResult<()> {
        gpuvision_dispatch::check_room(bytes.try_into().unwrap_or(u64::MAX)).map_err(raised)
    }
}
