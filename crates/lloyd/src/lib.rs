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
#[doc(hidden)]
pub mod front;
mod geometry;
mod gpu;
mod hilbert;
mod integrals;
mod joining;
mod lattice;
mod lbfgs;
mod neighbors;
mod options;
mod relax;
mod section;
mod solid;
mod steps;
mod survey;
mod tree;
mod volumes;
mod voxels;

use std::ops::ControlFlow;

pub use complex::{Edges, Polyhedra, Surfaces};
pub use diagram::Diagram;
use gpuvision_cuda::Gpu;
pub use gpuvision_cuda::{Device, DeviceArray, DeviceError, Stream, Timings, View};
pub use gpuvision_samples::SampleType;
pub use lattice::Lattice;
pub use neighbors::Neighbors;
pub use options::{Method, Options};
pub use solid::Solid;
pub use survey::Faces;
pub use voxels::Labels;

/// The most sites or tets: their indices must fit 31 bits.
const MAX_COUNT: usize = i32::MAX as usize;

/// The integrals over one site's cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cell {
    /// Its volume.
    pub volume: f64,
    /// The integral of the density.
    pub mass: f64,
    /// Its centre of mass, if it has mass.
    pub centroid: Option<[f64; 3]>,
    /// The integral of the density times the squared distance to the site.
    pub energy: f64,
    /// Its share of the solid's surface.
    pub boundary_area: f64,
}

/// The final sites and their cells.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Relaxation {
    /// In the order of the input. In a periodic box, those that moved are wrapped into it.
    pub sites: Vec<[f64; 3]>,
    /// The cell of each site.
    pub cells: Vec<Cell>,
    /// The faces of each cell, if [`Options::faces`] is set.
    pub faces: Option<Vec<Faces>>,
    /// Each wall once, in the order of its sites, if [`Options::neighbors`] is set.
    pub neighbors: Option<Vec<Neighbors>>,
    /// The weight that was found for each site, if [`Options::volumes`] is set.
    pub weights: Option<Vec<f64>>,
    /// Those shares, scaled to fill the solid.
    pub target_volumes: Option<Vec<f64>>,
    /// The number of times that the sites moved.
    pub iterations: u32,
    /// Whether [`Options::tolerance`] was reached.
    pub converged: bool,
    /// The sum of the cells' energies, less each one's weight times its mass.
    pub energy: f64,
    /// The number of cells with no volume, whose sites stay where they are.
    pub empty_cells: usize,
    /// The number of sites that have a cell and lie outside the solid.
    pub outside_sites: usize,
    /// The largest relative difference, in any evaluation, between the cells' volume and the
    /// solid's.
    pub volume_error: f64,
    /// Where the time went.
    pub timings: Timings,
}

/// One evaluation of the diagram.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The number of times that the sites have moved.
    pub iteration: u32,
    /// As [`Relaxation::energy`].
    pub energy: f64,
    /// The RMS distance from site to centroid.
    pub rms_move: f64,
    /// The sites, if [`Options::show_sites`] is set.
    pub sites: Option<&'a [[f64; 3]]>,
    /// Whether it only repeats the last figures, or zeros, so that a long fit of
    /// [`Options::volumes`] can be stopped. To stop the first is an error.
    pub is_repeated: bool,
}

/// Why the cells could not be found.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The mesh or an option is out of range.
    #[error("{0}")]
    Invalid(String),
    /// The sites are too few, too many or too far away.
    #[error("{0}")]
    Sites(String),
    /// There is not one usable weight for each site.
    #[error("{0}")]
    Weights(String),
    /// There is not one usable share for each site, or no weights give the cells those.
    #[error("{0}")]
    Volumes(String),
    /// There is not one usable density for each vertex.
    #[error("{0}")]
    Density(String),
    /// The cells' volume is this many times the tets'.
    #[error("the cells' volume is {0} times the tets'; do some tets overlap?")]
    VolumeMismatch(f64),
    /// The GPU failed.
    #[error("the GPU could not be used")]
    Device(#[from] DeviceError),
}

fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Invalid(cause())) }
}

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
            Some(gpu) => voxels::label(gpu, solid, sites, weights, voxel),
            None => voxels::label(&cpu::Cpu, solid, sites, weights, voxel),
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
