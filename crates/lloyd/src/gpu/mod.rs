//! The steps on a GPU: a warp builds one cell, with a lane for each vertex or each child of a node.

mod cells;
mod device;
mod kernels;
mod laplacian;
mod trees;
mod voxels;

use bytemuck::Pod;
use glam::DVec3;
use gpuvision_cuda::{Buffer, DeviceArray, Gpu, Grid, Result};

pub(crate) use self::device::Cuda;
use self::trees::{Sites, Solid};
use crate::integrals::{Integrals, Totals};
use crate::steps::{Evaluation, Outside, Steps, Weights};
use crate::survey::Survey;
use crate::tree::FAN;
use crate::voxels::Voxels;

type Vectors = Buffer<DVec3>;

impl Steps for Cuda {
    type Solid<'a> = Solid;
    type Array<T> = Buffer<T>;

    fn gpu(&self) -> Option<&Gpu> {
        Some(&self.gpu)
    }

    fn upload_solid(&self, solid: &crate::Solid) -> Result<Solid> {
        Solid::upload(&self.gpu, solid)
    }

    fn upload<T: Pod>(&self, values: &[T]) -> Result<Buffer<T>> {
        self.gpu.upload(values)
    }

    fn download<T: Pod>(&self, array: &Buffer<T>) -> Result<Vec<T>> {
        array.download()
    }

    fn deliver(&self, sites: Vectors) -> DeviceArray<f64> {
        let dim = (1, sites.len(), 3);
        DeviceArray::on_gpu(sites.cast(), dim)
    }

    fn evaluate(
        &self,
        solid: &Solid,
        sites: &Vectors,
        weights: &Weights<Buffer<f64>>,
        survey: Survey,
    ) -> Result<Evaluation<Self>> {
        cells::evaluate(self, solid, &Sites::new(self, solid, sites, weights)?, survey)
    }

    fn volumes(&self, cells: &Buffer<Integrals>) -> Result<Vec<f64>> {
        // SAFETY: as in `totals`.
        let volumes = self.for_each_site(cells.len(), |grid, count, result| unsafe {
            self.kernels.volumes(grid, cells, count, result)
        });
        volumes?.download()
    }

    fn solve(&self, walls: &Evaluation<Self>, stiffness: f64, gains: &[f64]) -> Result<Vec<f64>> {
        laplacian::solve(&self.gpu, walls, stiffness, gains)
    }

    fn label(
        &self,
        solid: &Solid,
        sites: &Vectors,
        weights: &Weights<Buffer<f64>>,
        grid: &Voxels,
    ) -> Result<DeviceArray<u32>> {
        let labels =
            voxels::label(&self.gpu, solid, &Sites::new(self, solid, sites, weights)?, grid)?;
        Ok(DeviceArray::on_gpu(labels, grid.dim()))
    }

    fn totals(&self, cells: &Buffer<Integrals>, weights: &Buffer<f64>) -> Result<Totals> {
        // SAFETY: here and below, every array of a run has an entry for each site.
        self.sum(cells.len(), |grid, count, sums| unsafe {
            self.kernels.sum_totals(grid, cells, weights, count, sums)
        })
    }

    fn gradient(&self, cells: &Buffer<Integrals>) -> Result<Vectors> {
        // SAFETY: as in `totals`.
        self.for_each_site(cells.len(), |grid, count, result| unsafe {
            self.kernels.gradient(grid, cells, count, result)
        })
    }

    fn precondition(&self, cells: &Buffer<Integrals>, vectors: &Vectors) -> Result<Vectors> {
        // SAFETY: as in `totals`.
        self.for_each_site(cells.len(), |grid, count, result| unsafe {
            self.kernels.precondition(grid, cells, vectors, count, result)
        })
    }

    fn add_scaled(&self, a: &Vectors, factor: f64, b: &Vectors) -> Result<Vectors> {
        // SAFETY: as in `totals`.
        self.for_each_site(a.len(), |grid, count, result| unsafe {
            self.kernels.add_scaled(grid, a, factor, b, count, result)
        })
    }

    fn move_sites(
        &self,
        sites: &Vectors,
        cells: &Buffer<Integrals>,
        ascent: &Vectors,
    ) -> Result<Vectors> {
        // SAFETY: as in `totals`.
        self.for_each_site(sites.len(), |grid, count, result| unsafe {
            self.kernels.move_sites(grid, sites, cells, ascent, count, result)
        })
    }

    fn dot(&self, a: &Vectors, b: &Vectors) -> Result<f64> {
        // SAFETY: as in `totals`.
        self.sum(a.len(), |grid, count, sums| unsafe {
            self.kernels.sum_products(grid, a, b, count, sums)
        })
    }

    fn outside(
        &self,
        solid: &Solid,
        cells: &Buffer<Integrals>,
        sites: &mut Vectors,
        task: Outside,
    ) -> Result<usize> {
        let (kernels, count, task) = (&self.kernels, sites.len() as u32, task as u32);
        let outside = &mut self.gpu.zeros(1)?;
        // SAFETY: as in `totals`, and the solid outlives the launch.
        unsafe {
            if solid.is_box() {
                let grid = Grid::covering(sites.len());
                kernels.find_outside_box(
                    grid,
                    solid.enclosure,
                    cells,
                    count,
                    task,
                    sites,
                    outside,
                )?
            } else {
                let (grid, mesh) = (Grid::covering(sites.len() * FAN), solid.as_argument());
                kernels.find_outside_mesh(grid, mesh, cells, count, task, sites, outside)?
            }
        };
        Ok(outside.get(0)? as usize)
    }
}
