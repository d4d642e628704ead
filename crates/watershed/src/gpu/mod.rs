//! The steps on a GPU. Only counts and Otsu's histogram come back between them.

mod basins;
mod clean;
mod device;
mod distance;
mod flood;
mod foreground;
mod gradient;
mod graph;
mod heights;
mod holes;
mod kernels;
mod keys;
mod levels;
mod lines;
mod minima;
mod passes;
mod roots;
mod smooth;

use bytemuck::Pod;
use gpuvision_cuda::{Buffer, DeviceArray, DeviceSamples, Gpu, Ptr, Result, View};
use gpuvision_regions::gpu::{self as regions, over};
use gpuvision_regions::{Axis, Lattice, Numbered, Scale};

use self::basins::Basins;
pub(crate) use self::device::Cuda;
use self::device::{Regions, Relief};
use crate::gaussian::Gaussian;
use crate::keys::Encoding;
use crate::otsu::Bins;
use crate::steps::{Patch, Sources, Steps, Sums};

impl Steps for Cuda {
    type Samples<'a> = DeviceSamples<'a>;
    type Array<T> = Buffer<T>;
    type Relief = Relief;
    type Basins = Basins;

    fn gpu(&self) -> Option<&Gpu> {
        Some(&self.gpu)
    }

    fn load<'a>(&self, view: &'a View) -> Result<DeviceSamples<'a>> {
        self.gpu.load(view)
    }

    fn number_markers(&self, samples: DeviceSamples) -> Result<Numbered<Buffer<u32>>> {
        regions::number(&self.gpu, samples)
    }

    fn deliver(&self, lattice: Lattice, labels: Buffer<u32>) -> DeviceArray<u32> {
        DeviceArray::on_gpu(labels, lattice.dim())
    }

    fn download<T: Pod>(&self, array: Buffer<T>) -> Result<Vec<T>> {
        array.download()
    }

    fn smooth<'a>(
        &self,
        samples: &DeviceSamples,
        scale: Scale,
        gaussian: &Gaussian,
    ) -> Result<Self::Samples<'a>> {
        smooth::smooth(self, samples, scale, gaussian)
    }

    fn patches(
        &self,
        lattice: Lattice,
        heights: &Buffer<f32>,
        voxels: &[u32],
    ) -> Result<Vec<Patch>> {
        heights::patches(self, lattice, heights, voxels)
    }

    fn heights(
        &self,
        samples: &DeviceSamples,
        scale: Scale,
        inside: &Buffer<u8>,
    ) -> Result<Buffer<f32>> {
        heights::round(self, samples, scale, inside)
    }

    fn despeckle(&self, lattice: Lattice, heights: &Buffer<f32>) -> Result<Buffer<f32>> {
        heights::despeckle(self, lattice, heights)
    }

    fn borrow<'a>(&self, lattice: Lattice, heights: &'a Buffer<f32>) -> DeviceSamples<'a> {
        DeviceSamples::of(heights, lattice.dim())
    }

    fn widen(
        &self,
        _: Lattice,
        heights: &Buffer<f32>,
        axis: Axis,
        step: u32,
        takes_greatest: bool,
    ) -> Result<Buffer<f32>> {
        heights::widen(self, heights, axis, step, takes_greatest)
    }

    fn subtract(&self, heights: &mut Buffer<f32>, other: &Buffer<f32>, share: f32) -> Result<()> {
        let (grid, count) = over(heights.len());
        // SAFETY: both have the lattice's shape.
        unsafe { self.kernels.subtract_share(grid, other, share, count, heights) }
    }

    fn mask(&self, lattice: Lattice, mask: Option<&DeviceSamples>) -> Result<Buffer<u8>> {
        foreground::mask(self, lattice, mask)
    }

    fn extent(
        &self,
        samples: &DeviceSamples,
        foreground: Option<&Buffer<u8>>,
    ) -> Result<Option<[u64; 2]>> {
        foreground::extent(self, samples, foreground)
    }

    fn histogram(
        &self,
        samples: &DeviceSamples,
        foreground: &Buffer<u8>,
        bins: Bins,
    ) -> Result<Vec<u32>> {
        foreground::histogram(self, samples, foreground, bins)
    }

    fn threshold(
        &self,
        samples: &DeviceSamples,
        scale: Scale,
        threshold: f64,
        dark: bool,
        foreground: &mut Buffer<u8>,
    ) -> Result<()> {
        foreground::threshold(self, samples, scale, threshold, dark, foreground)
    }

    fn fill_holes(
        &self,
        lattice: Lattice,
        foreground: &mut Buffer<u8>,
        drains: Option<&Buffer<u8>>,
    ) -> Result<()> {
        holes::fill_holes(self, lattice, foreground, drains.map_or(Ptr::NULL, Buffer::ptr))
    }

    fn gradient<'a>(
        &self,
        samples: &DeviceSamples,
        scale: Scale,
        axes: [Axis; 3],
    ) -> Result<Self::Samples<'a>> {
        gradient::gradient(self, samples, scale, axes)
    }

    fn distance<'a>(&self, foreground: &Buffer<u8>, axes: [Axis; 3]) -> Result<Self::Samples<'a>> {
        distance::distance(self, foreground, axes)
    }

    fn keys(
        &self,
        samples: &DeviceSamples,
        foreground: Option<&Buffer<u8>>,
        encoding: Encoding,
    ) -> Result<Relief> {
        keys::keys(self, samples, foreground, encoding)
    }

    fn basins(&self, lattice: Lattice, relief: &Relief) -> Result<Basins> {
        basins::basins(self, lattice, relief)
    }

    fn levels(
        &self,
        relief: &Relief,
        basins: &Basins,
        sources: Sources<Buffer<u32>>,
    ) -> Result<Relief> {
        levels::levels(self, relief, basins, sources)
    }

    fn minima(&self, lattice: Lattice, relief: &Relief) -> Result<Regions> {
        minima::minima(self, lattice, relief)
    }

    fn flood(
        &self,
        lattice: Lattice,
        levels: &Relief,
        markers: Buffer<u32>,
    ) -> Result<Buffer<u32>> {
        flood::flood(self, lattice, levels, markers)
    }

    fn merge_small(
        &self,
        lattice: Lattice,
        relief: &Relief,
        regions: &mut Regions,
        min_voxels: u32,
    ) -> Result<bool> {
        clean::merge_small(self, lattice, relief, regions, min_voxels)
    }

    fn drop_regions(
        &self,
        lattice: Lattice,
        regions: &mut Regions,
        min_voxels: u32,
        clear_border: bool,
    ) -> Result<()> {
        clean::drop_regions(self, lattice, regions, min_voxels, clear_border)
    }

    fn anchors(&self, lattice: Lattice, levels: &Relief, markers: &Regions) -> Result<Buffer<u64>> {
        lines::anchors(self, lattice, levels, markers)
    }

    fn lines(&self, lattice: Lattice, regions: &mut Regions, anchors: &Buffer<u64>) -> Result<()> {
        lines::lines(self, lattice, regions, anchors)
    }

    fn renumber(&self, lattice: Lattice, regions: &mut Regions) -> Result<Buffer<u32>> {
        clean::renumber(self, lattice, regions)
    }

    fn measure(
        &self,
        lattice: Lattice,
        regions: &Regions,
        samples: &DeviceSamples,
        scale: Scale,
    ) -> Result<Sums<Self>> {
        let brightness = regions::brightness(&self.gpu, lattice, regions, samples, scale)?;
        Ok(Sums { shapes: regions::shapes(&self.gpu, lattice, regions)?, brightness })
    }

    fn look_up(&self, indices: &mut Buffer<u32>, table: &Buffer<u32>) -> Result<()> {
        let (grid, count) = self.striding(indices.len());
        // SAFETY: the table has an entry for each index, as `Steps::look_up` demands.
        unsafe { self.kernels.look_up(grid, indices, count, table) }
    }
}
