//! What a run gives, and what it tells on its way.

use gpuvision_cuda::Timings;

use crate::neighbors::Neighbors;
use crate::survey::Faces;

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
    /// The faces of each cell, if [`Options::faces`](crate::Options::faces) is set.
    pub faces: Option<Vec<Faces>>,
    /// Each wall once, in the order of its sites, if
    /// [`Options::neighbors`](crate::Options::neighbors) is set.
    pub neighbors: Option<Vec<Neighbors>>,
    /// The weight that was found for each site, if [`Options::volumes`](crate::Options::volumes) is
    /// set.
    pub weights: Option<Vec<f64>>,
    /// Those shares, scaled to fill the solid.
    pub target_volumes: Option<Vec<f64>>,
    /// The number of times that the sites moved.
    pub iterations: u32,
    /// Whether [`Options::tolerance`](crate::Options::tolerance) was reached.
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
    /// The sites, if [`Options::show_sites`](crate::Options::show_sites) is set.
    pub sites: Option<&'a [[f64; 3]]>,
    /// Whether it only repeats the last figures, or zeros, so that a long fit of
    /// [`Options::volumes`](crate::Options::volumes) can be stopped. To stop the first is an error.
    pub is_repeated: bool,
}
