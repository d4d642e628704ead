//! The steps on the CPU. Passes over all voxels take whole rows, so that they vectorise.

mod basins;
mod chains;
mod clean;
mod descent;
mod flood;
mod foreground;
mod gradient;
mod heights;
mod keys;
mod levels;
mod lines;
mod minima;
mod passes;
mod plateaus;
mod roots;
mod rows;
mod smooth;
mod state;
mod ties;
mod verdicts;

use bytemuck::Pod;
use gpuvision_cuda::{DeviceArray, Gpu, Result, View};
use gpuvision_regions::cpu::{self as regions, par_filled, stored};
use gpuvision_regions::{Axis, Lattice, Numbered, Regions, Scale};
use gpuvision_samples::{CowSamples, Sample};
use ndarray::{Array3, ArrayView3};

use self::basins::Basins;
use self::keys::{Keys, Relief, with_keys};
use crate::gaussian::Gaussian;
use crate::keys::Encoding;
use crate::otsu::Bins;
use crate::steps::{Patch, Sources, Steps, Sums};

pub(crate) struct Cpu;

fn shaped<'a, T: Sample>(dim: (usize, usize, usize), values: Vec<T>) -> CowSamples<'a> {
    Array3::from_shape_vec(dim, values).expect("each voxel has a value").into()
}

impl Steps for Cpu {
    type Samples<'a> = CowSamples<'a>;
    type Array<T> = Vec<T>;
    type Relief = Relief;
    type Basins = Basins;

    fn gpu(&self) -> Option<&Gpu> {
        None
    }

    fn load<'a>(&self, view: &'a View) -> Result<CowSamples<'a>> {
        view.to_host()
    }

    fn number_markers(&self, samples: CowSamples) -> Result<Numbered<Vec<u32>>> {
        Ok(regions::number(&samples))
    }

    fn deliver(&self, lattice: Lattice, labels: Vec<u32>) -> DeviceArray<u32> {
        DeviceArray::on_host(labels, lattice.dim())
    }

    fn download<T: Pod>(&self, array: Vec<T>) -> Result<Vec<T>> {
        Ok(array)
    }

    fn smooth<'a>(
        &self,
        samples: &CowSamples,
        scale: Scale,
        gaussian: &Gaussian,
    ) -> Result<CowSamples<'a>> {
        let (_, _, width) = samples.dim();
        Ok(shaped(samples.dim(), smooth::smooth(&*stored(samples), scale, width, gaussian)))
    }

    fn patches(&self, lattice: Lattice, heights: &Vec<f32>, voxels: &[u32]) -> Result<Vec<Patch>> {
        Ok(heights::patches(lattice, heights, voxels))
    }

    fn heights(&self, samples: &CowSamples, scale: Scale, inside: &Vec<u8>) -> Result<Vec<f32>> {
        Ok(heights::round(&*stored(samples), scale, inside))
    }

    fn despeckle(&self, lattice: Lattice, heights: &Vec<f32>) -> Result<Vec<f32>> {
        Ok(heights::despeckle(lattice, heights))
    }

    fn borrow<'a>(&self, lattice: Lattice, heights: &'a Vec<f32>) -> CowSamples<'a> {
        ArrayView3::from_shape(lattice.dim(), heights).expect("each voxel has a height").into()
    }

    fn widen(
        &self,
        lattice: Lattice,
        heights: &Vec<f32>,
        axis: Axis,
        step: u32,
        takes_greatest: bool,
    ) -> Result<Vec<f32>> {
        Ok(match takes_greatest {
            true => heights::widen(lattice, heights, axis, step as usize, f32::max),
            false => heights::widen(lattice, heights, axis, step as usize, f32::min),
        })
    }

    fn subtract(&self, heights: &mut Vec<f32>, other: &Vec<f32>, share: f32) -> Result<()> {
        heights::subtract(heights, other, share);
        Ok(())
    }

    fn mask(&self, lattice: Lattice, mask: Option<&CowSamples>) -> Result<Vec<u8>> {
        Ok(mask.map_or_else(
            || foreground::everything(lattice),
            |mask| foreground::mask(&*stored(mask)),
        ))
    }

    fn extent(&self, samples: &CowSamples, inside: Option<&Vec<u8>>) -> Result<Option<[u64; 2]>> {
        Ok(foreground::extent(&*stored(samples), inside.map(Vec::as_slice)))
    }

    fn histogram(&self, samples: &CowSamples, inside: &Vec<u8>, bins: Bins) -> Result<Vec<u32>> {
        Ok(foreground::histogram(&*stored(samples), inside, bins))
    }

    fn threshold(
        &self,
        samples: &CowSamples,
        scale: Scale,
        threshold: f64,
        dark: bool,
        inside: &mut Vec<u8>,
    ) -> Result<()> {
        foreground::threshold(&*stored(samples), scale, threshold, dark, inside);
        Ok(())
    }

    fn fill_holes(
        &self,
        lattice: Lattice,
        inside: &mut Vec<u8>,
        drains: Option<&Vec<u8>>,
    ) -> Result<()> {
        foreground::fill_holes(lattice, inside, drains.map(Vec::as_slice));
        Ok(())
    }

    fn gradient<'a>(
        &self,
        samples: &CowSamples,
        scale: Scale,
        axes: [Axis; 3],
    ) -> Result<CowSamples<'a>> {
        Ok(shaped(samples.dim(), gradient::gradient(&*stored(samples), scale, axes)))
    }

    fn distance<'a>(&self, inside: &Vec<u8>, axes: [Axis; 3]) -> Result<CowSamples<'a>> {
        let squares = regions::squared_distances(inside, axes);
        let negated = par_filled(squares.len(), &|voxels, negated| {
            for (negated, square) in negated.iter_mut().zip(&squares[voxels]) {
                *negated = -(square.sqrt() as f32);
            }
        });
        Ok(shaped(axes.map(|axis| axis.length as usize).into(), negated))
    }

    fn keys(
        &self,
        samples: &CowSamples,
        inside: Option<&Vec<u8>>,
        encoding: Encoding,
    ) -> Result<Relief> {
        Ok(Relief::encode(&*stored(samples), inside.map(Vec::as_slice), encoding))
    }

    fn basins(&self, lattice: Lattice, relief: &Relief) -> Result<Basins> {
        Ok(with_keys!(relief, keys => basins::basins(lattice, keys)))
    }

    fn levels(
        &self,
        relief: &Relief,
        basins: &Basins,
        sources: Sources<Vec<u32>>,
    ) -> Result<Relief> {
        let encoding = relief.encoding;
        let keys = match &relief.keys {
            Keys::Narrow(keys) => Keys::Narrow(levels::levels(keys, encoding, basins, sources)),
            Keys::Wide(keys) => Keys::Wide(levels::levels(keys, encoding, basins, sources)),
        };
        Ok(Relief { keys, encoding })
    }

    fn minima(&self, lattice: Lattice, relief: &Relief) -> Result<Regions<Vec<u32>>> {
        Ok(with_keys!(relief, keys => minima::minima(lattice, keys)))
    }

    fn flood(&self, lattice: Lattice, levels: &Relief, markers: Vec<u32>) -> Result<Vec<u32>> {
        Ok(with_keys!(levels, keys => flood::flood(lattice, keys, markers)))
    }

    fn merge_small(
        &self,
        lattice: Lattice,
        relief: &Relief,
        regions: &mut Regions<Vec<u32>>,
        min_voxels: u32,
    ) -> Result<bool> {
        Ok(with_keys!(relief, keys => clean::merge_small(lattice, keys, regions, min_voxels)))
    }

    fn drop_regions(
        &self,
        lattice: Lattice,
        regions: &mut Regions<Vec<u32>>,
        min_voxels: u32,
        clear_border: bool,
    ) -> Result<()> {
        clean::drop_regions(lattice, regions, min_voxels, clear_border);
        Ok(())
    }

    fn anchors(
        &self,
        lattice: Lattice,
        levels: &Relief,
        markers: &Regions<Vec<u32>>,
    ) -> Result<Vec<u64>> {
        Ok(with_keys!(levels, keys => lines::anchors(lattice, keys, markers)))
    }

    fn lines(
        &self,
        lattice: Lattice,
        regions: &mut Regions<Vec<u32>>,
        anchors: &Vec<u64>,
    ) -> Result<()> {
        *regions = lines::lines(lattice, regions, anchors);
        Ok(())
    }

    fn renumber(&self, lattice: Lattice, regions: &mut Regions<Vec<u32>>) -> Result<Vec<u32>> {
        Ok(clean::renumber(lattice, regions))
    }

    fn measure(
        &self,
        lattice: Lattice,
        regions: &Regions<Vec<u32>>,
        samples: &CowSamples,
        scale: Scale,
    ) -> Result<Sums<Self>> {
        let brightness = regions::brightness(lattice, regions, samples, scale);
        Ok(Sums { shapes: regions::shapes(lattice, regions), brightness })
    }

    fn look_up(&self, indices: &mut Vec<u32>, table: &Vec<u32>) -> Result<()> {
        roots::look_up(indices, table);
        Ok(())
    }
}
