//! The steps on the CPU: a thread builds one cell at a time, in the order of the curve.

mod cell;
mod cells;
mod census;
mod clip;
mod device;
mod laplacian;
mod nearby;
mod points;
mod polygon;
mod polyhedron;
mod shadows;
mod sites;
mod touching;
pub(crate) mod voxels;

use bytemuck::Pod;
use glam::DVec3;
use gpuvision_cuda::{DeviceArray, Gpu, Result};
use rayon::prelude::*;

pub(crate) use self::cells::{Scratch, evaluate};
pub(crate) use self::device::Cpu;
use self::device::{for_each_site, sum_pairs};
pub(crate) use self::polyhedron::Name;
pub(crate) use self::sites::Sites;
pub(crate) use self::touching::touching;
use crate::Solid;
use crate::integrals::{Integrals, Totals};
use crate::steps::{Evaluation, Outside, Steps, Weights};
use crate::survey::Survey;
use crate::voxels::Voxels;

impl Steps for Cpu {
    type Solid<'a> = &'a Solid;
    type Array<T> = Vec<T>;

    fn gpu(&self) -> Option<&Gpu> {
        None
    }

    fn upload_solid<'a>(&self, solid: &'a Solid) -> Result<&'a Solid> {
        Ok(solid)
    }

    fn upload<T: Pod>(&self, values: &[T]) -> Result<Vec<T>> {
        Ok(values.to_vec())
    }

    fn download<T: Pod>(&self, array: &Vec<T>) -> Result<Vec<T>> {
        Ok(array.clone())
    }

    fn take<T: Pod>(&self, array: Vec<T>) -> Result<Vec<T>> {
        Ok(array)
    }

    fn deliver(&self, sites: Vec<DVec3>) -> DeviceArray<f64> {
        let dim = (1, sites.len(), 3);
        DeviceArray::on_host(bytemuck::cast_vec(sites), dim)
    }

    fn evaluate(
        &self,
        solid: &&Solid,
        sites: &Vec<DVec3>,
        weights: &Weights<Vec<f64>>,
        survey: Survey,
    ) -> Result<Evaluation<Self>> {
        Ok(evaluate(solid, &Sites::new(solid, sites, weights), survey))
    }

    fn volumes(&self, cells: &Vec<Integrals>) -> Result<Vec<f64>> {
        Ok(cells.iter().map(|cell| cell.volume).collect())
    }

    fn solve(&self, walls: &Evaluation<Self>, stiffness: f64, gains: &[f64]) -> Result<Vec<f64>> {
        Ok(laplacian::solve(&walls.censuses, &walls.walls, stiffness, gains))
    }

    fn label(
        &self,
        solid: &&Solid,
        sites: &Vec<DVec3>,
        weights: &Weights<Vec<f64>>,
        grid: &Voxels,
    ) -> Result<DeviceArray<u32>> {
        let mut labels = voxels::inside(solid, grid);
        voxels::name(&Sites::new(solid, sites, weights), grid, &mut labels);
        Ok(DeviceArray::on_host(labels.into_raw_vec_and_offset().0, grid.dim()))
    }

    fn totals(&self, cells: &Vec<Integrals>, weights: &Vec<f64>) -> Result<Totals> {
        Ok(sum_pairs(cells, weights, |cell, &weight| Totals::of(cell, weight)))
    }

    fn gradient(&self, cells: &Vec<Integrals>) -> Result<Vec<DVec3>> {
        Ok(for_each_site(cells.len(), |site| -2.0 * cells[site].moment))
    }

    fn precondition(&self, cells: &Vec<Integrals>, vectors: &Vec<DVec3>) -> Result<Vec<DVec3>> {
        Ok(for_each_site(cells.len(), |site| {
            if cells[site].mass > 0.0 {
                vectors[site] / (2.0 * cells[site].mass)
            } else {
                DVec3::ZERO
            }
        }))
    }

    fn add_scaled(&self, a: &Vec<DVec3>, factor: f64, b: &Vec<DVec3>) -> Result<Vec<DVec3>> {
        Ok(for_each_site(a.len(), |site| a[site] + factor * b[site]))
    }

    fn move_sites(
        &self,
        sites: &Vec<DVec3>,
        cells: &Vec<Integrals>,
        ascent: &Vec<DVec3>,
    ) -> Result<Vec<DVec3>> {
        Ok(for_each_site(sites.len(), |site| {
            if cells[site].mass > 0.0 { sites[site] - ascent[site] } else { sites[site] }
        }))
    }

    fn dot(&self, a: &Vec<DVec3>, b: &Vec<DVec3>) -> Result<f64> {
        Ok(sum_pairs(a, b, |a, b| a.dot(*b)))
    }

    fn outside(
        &self,
        solid: &&Solid,
        cells: &Vec<Integrals>,
        sites: &mut Vec<DVec3>,
        task: Outside,
    ) -> Result<usize> {
        let outside = sites.par_iter_mut().zip(cells).map_with(0, |last_tet, (site, cell)| {
            let doubt =
                if task == Outside::CountAtSurface { cell.boundary_area } else { cell.volume };
            let is_outside = doubt > 0.0 && !solid.holds_site(*site, last_tet);
            if is_outside && task == Outside::BringIn {
                *site = solid.brought_in(*site);
            }
            usize::from(is_outside)
        });
        Ok(outside.sum())
    }
}
