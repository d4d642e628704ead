//! Voronoi cells in a box, a closed surface or a tet mesh, and their relaxation, on a GPU or the
//! CPU.
//!
//! A site's cell is the part of the solid that is nearer to it than to any other site. Each cell is
//! built alone, in `f64`, by cutting a box with the bisectors of as many neighbours as it takes,
//! and is then cut against any tets or triangles. Every evaluation checks that the cells sum to the
//! solid's volume.
//!
//! ```
//! use gpuvision_lloyd::{Device, Options, Relaxer, Solid};
//!
//! let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
//! let solid = Solid::new(&corners, &[[0, 1, 2, 3]])?;
//! let relaxed = Relaxer::new(Device::Cpu)?.run(&solid, &solid.sample(20, 0), &Options::default())?;
//!
//! let volume: f64 = relaxed.cells.iter().map(|cell| cell.volume).sum();
//! assert!((volume - 1.0 / 6.0).abs() < 1e-14);
//! # Ok::<(), gpuvision_lloyd::Error>(())
//! ```

mod complex;
mod cpu;
mod diagram;
mod enclosure;
mod error;
#[doc(hidden)]
pub mod front;
mod geometry;
mod gpu;
mod hilbert;
mod integrals;
mod joining;
mod labels;
mod lattice;
mod lbfgs;
mod neighbors;
mod options;
mod relax;
mod relaxation;
mod section;
mod solid;
mod steps;
mod survey;
mod tree;
mod volumes;
mod voxels;

use std::ops::ControlFlow;

use gpuvision_cuda::Gpu;

pub use complex::{Edges, Polyhedra, Surfaces};
pub use diagram::Diagram;
pub use error::Error;
pub(crate) use error::{MAX_COUNT, require};
pub use gpuvision_cuda::{Device, DeviceArray, DeviceError, Stream, Timings, View};
pub use gpuvision_samples::SampleType;
pub use labels::Labels;
pub use lattice::Lattice;
pub use neighbors::Neighbors;
pub use options::{Method, Options};
pub use relaxation::{Cell, Progress, Relaxation};
pub use solid::Solid;
pub use survey::Faces;

/// Relaxes sites on one device.
pub struct Relaxer {
    gpu: Option<gpu::Cuda>,
}

impl Relaxer {
    /// Opens the device.
    pub fn new(device: Device) -> Result<Self, Error> {
        Ok(Self { gpu: Gpu::of(device)?.map(gpu::Cuda::new) })
    }

    /// Works on a stream of the caller's.
    pub fn on_stream(stream: &Stream) -> Self {
        Self { gpu: Some(gpu::Cuda::new(stream.gpu())) }
    }

    /// Moves the sites toward their cells' centroids, and measures the final cells.
    ///
    /// Of coincident sites the heaviest, then the first, has the cell.
    pub fn run(
        &mut self,
        solid: &Solid,
        sites: &[[f64; 3]],
        options: &Options,
    ) -> Result<Relaxation, Error> {
        self.run_with_progress(solid, sites, options, |_| ControlFlow::Continue(()))
    }

    /// As [`Self::run`], and calls `progress` after each evaluation. If that stops the run, the
    /// result is the best so far.
    pub fn run_with_progress(
        &mut self,
        solid: &Solid,
        sites: &[[f64; 3]],
        options: &Options,
        mut progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Relaxation, Error> {
        Ok(self.relax(solid, sites, options, &mut progress)?.0)
    }

    /// As [`Self::run_with_progress`] for sites of shape `(1, n, 3)` that may lie on a GPU. They
    /// are checked on the host. It also returns the final sites where this device has them.
    pub fn run_view(
        &mut self,
        solid: &Solid,
        sites: &View,
        options: &Options,
        mut progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<(Relaxation, DeviceArray<f64>), Error> {
        if !matches!(sites.dim(), (1, _, 3)) {
            return Err(Error::Sites(format!(
                "the sites' shape is {:?}, not (1, n, 3)",
                sites.dim()
            )));
        }
        self.relax(solid, front::numbers(sites)?.as_chunks().0, options, &mut progress)
    }

    /// The cells of these sites in cubic voxels of this side, from the lowest corner of the solid's
    /// bounds: as many as have their centres in those.
    pub fn label(
        &mut self,
        solid: &Solid,
        sites: &[[f64; 3]],
        weights: Option<&[f64]>,
        voxel: f64,
    ) -> Result<Labels, Error> {
        match &self.gpu {
            Some(gpu) => labels::label(gpu, solid, sites, weights, voxel),
            None => labels::label(&cpu::Cpu, solid, sites, weights, voxel),
        }
    }

    fn relax(
        &self,
        solid: &Solid,
        sites: &[[f64; 3]],
        options: &Options,
        progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<(Relaxation, DeviceArray<f64>), Error> {
        match &self.gpu {
            Some(gpu) => relax::run(gpu, solid, sites, options, progress),
            None => relax::run(&cpu::Cpu, solid, sites, options, progress),
        }
    }
}
