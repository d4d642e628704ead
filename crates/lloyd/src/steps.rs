//! What a device does. Each step is defined by its result, and its data stays on the device.

use bytemuck::Pod;
use glam::DVec3;
use gpuvision_cuda::{DeviceArray, Gpu, Result};

use crate::Solid;
use crate::integrals::{Integrals, Totals};
use crate::survey::{Census, Survey, Wall};
use crate::voxels::Voxels;

/// A point or a step for each site.
pub(crate) type Vectors<S> = <S as Steps>::Array<DVec3>;
pub(crate) type Cells<S> = <S as Steps>::Array<Integrals>;

/// The sites' weights; all 0 for a Voronoi diagram.
pub(crate) struct Weights<Array> {
    pub(crate) values: Array,
    lightest: f64,
    pub(crate) heaviest: f64,
}

impl<Array> Weights<Array> {
    pub(crate) fn upload<S: Steps<Array<f64> = Array>>(steps: &S, values: &[f64]) -> Result<Self> {
        let extremes = |(low, high): (f64, f64), &value| (low.min(value), high.max(value));
        let (lightest, heaviest) = values.iter().fold((f64::MAX, f64::MIN), extremes);
        Ok(Self { values: steps.upload(values)?, lightest, heaviest })
    }

    /// Those that were given, or else 0 for each of `count` sites.
    pub(crate) fn upload_given<S: Steps<Array<f64> = Array>>(
        steps: &S,
        given: Option<&[f64]>,
        count: usize,
    ) -> Result<Self> {
        match given {
            Some(values) => Self::upload(steps, values),
            None => Self::upload(steps, &vec![0.0; count]),
        }
    }

    pub(crate) fn differ(&self) -> bool {
        self.lightest < self.heaviest
    }
}

/// The integrals over each site's cell, about the site, and what the survey asked for.
pub(crate) struct Evaluation<S: Steps + ?Sized> {
    pub(crate) cells: Cells<S>,
    pub(crate) censuses: S::Array<Census>,
    pub(crate) walls: S::Array<Wall>,
}

/// What to do about sites outside the solid. `Outside` in `kernels/lloyd/outside.cu`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outside {
    Count,
    /// Each site is known to lie in its cell, so one whose cell is clear of the surface is inside.
    CountAtSurface,
    /// Also move each to the solid's surface.
    BringIn,
}

/// Arrays are in the order of the input, and every sum is taken in a fixed order.
pub(crate) trait Steps {
    type Solid<'a>;
    type Array<T>;

    fn gpu(&self) -> Option<&Gpu>;

    fn upload_solid<'a>(&self, solid: &'a Solid) -> Result<Self::Solid<'a>>;

    fn upload<T: Pod>(&self, values: &[T]) -> Result<Self::Array<T>>;

    fn download<T: Pod>(&self, array: &Self::Array<T>) -> Result<Vec<T>>;

    /// [`Self::download`] of an array that is done with.
    fn take<T: Pod>(&self, array: Self::Array<T>) -> Result<Vec<T>> {
        self.download(&array)
    }

    fn deliver(&self, sites: Vectors<Self>) -> DeviceArray<f64>;

    fn evaluate(
        &self,
        solid: &Self::Solid<'_>,
        sites: &Vectors<Self>,
        weights: &Weights<Self::Array<f64>>,
        survey: Survey,
    ) -> Result<Evaluation<Self>>;

    fn volumes(&self, cells: &Cells<Self>) -> Result<Vec<f64>>;

    /// The changes of weight by which the cells would gain these volumes, to first order. The walls
    /// are couplings, and each site is also coupled to a fixed weight by `stiffness`.
    fn solve(&self, walls: &Evaluation<Self>, stiffness: f64, gains: &[f64]) -> Result<Vec<f64>>;

    /// For each voxel in the solid, 1 more than the index of the first site that is nearest to its
    /// centre; else 0.
    fn label(
        &self,
        solid: &Self::Solid<'_>,
        sites: &Vectors<Self>,
        weights: &Weights<Self::Array<f64>>,
        voxels: &Voxels,
    ) -> Result<DeviceArray<u32>>;

    fn totals(&self, cells: &Cells<Self>, weights: &Self::Array<f64>) -> Result<Totals>;

    /// The energy's gradient: twice each cell's mass times the step from its centroid to its site.
    fn gradient(&self, cells: &Cells<Self>) -> Result<Vectors<Self>>;

    /// Each vector over twice its cell's mass, or 0 where there is none.
    fn precondition(&self, cells: &Cells<Self>, vectors: &Vectors<Self>) -> Result<Vectors<Self>>;

    /// `a + factor b`.
    fn add_scaled(
        &self,
        a: &Vectors<Self>,
        factor: f64,
        b: &Vectors<Self>,
    ) -> Result<Vectors<Self>>;

    /// Each site less its vector; one whose cell has no mass stays.
    fn move_sites(
        &self,
        sites: &Vectors<Self>,
        cells: &Cells<Self>,
        ascent: &Vectors<Self>,
    ) -> Result<Vectors<Self>>;

    fn dot(&self, a: &Vectors<Self>, b: &Vectors<Self>) -> Result<f64>;

    /// Counts the sites that have a cell and lie outside the solid.
    fn outside(
        &self,
        solid: &Self::Solid<'_>,
        cells: &Cells<Self>,
        sites: &mut Vectors<Self>,
        task: Outside,
    ) -> Result<usize>;
}
