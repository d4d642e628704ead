//! The steps on a GPU.

mod contacts;
mod device;
mod kernels;

use bytemuck::Pod;
use gpuvision_cuda::{Buffer, DeviceSamples, Gpu, Ptr, Result, View};
use gpuvision_regions::gpu::{self as regions, tile_grid};
use gpuvision_regions::{Frame, Lattice, Numbered, Scale, Shape, Span, Totals};

pub(crate) use self::device::Cuda;
use self::device::Regions;
use crate::contact::Contact;
use crate::steps::Steps;
use crate::surface::Entries;

impl Steps for Cuda {
    type Samples<'a> = DeviceSamples<'a>;
    type Array<T> = Buffer<T>;

    fn gpu(&self) -> Option<&Gpu> {
        Some(&self.gpu)
    }

    fn load<'a>(&self, view: &'a View) -> Result<DeviceSamples<'a>> {
        self.gpu.load(view)
    }

    fn download<T: Pod>(&self, array: Buffer<T>) -> Result<Vec<T>> {
        array.download()
    }

    fn number(&self, labels: DeviceSamples) -> Result<Numbered<Buffer<u32>>> {
        regions::number(&self.gpu, labels)
    }

    fn shapes(&self, lattice: Lattice, regions: &Regions) -> Result<Vec<Shape>> {
        regions::shapes(&self.gpu, lattice, regions)?.download()
    }

    fn brightness(
        &self,
        lattice: Lattice,
        regions: &Regions,
        samples: &DeviceSamples,
        scale: Scale,
    ) -> Result<(Vec<Span>, Vec<Totals>)> {
        let (spans, totals) = regions::brightness(&self.gpu, lattice, regions, samples, scale)?;
        Ok((spans.download()?, totals.download()?))
    }

    fn entries(&self, lattice: Lattice, regions: &Regions) -> Result<Vec<Entries>> {
        let mut entries = self.gpu.zeros(regions.count as usize)?;
        // SAFETY: there are entries for each label.
        unsafe {
            self.kernels.count_entries(
                tile_grid(lattice),
                lattice,
                &regions.labels,
                &mut entries,
            )?
        };
        entries.download()
    }

    fn squares(&self, frame: Frame, labels: &Buffer<u32>) -> Result<Buffer<f64>> {
        regions::squared_distances(&self.gpu, labels, frame.lattice.axes(frame.spacing))
    }

    fn deepest(
        &self,
        lattice: Lattice,
        regions: &Regions,
        squares: &Buffer<f64>,
    ) -> Result<Vec<f64>> {
        let (grid, mut deepest) = (tile_grid(lattice), self.gpu.zeros(regions.count as usize)?);
        // SAFETY: the squares have the lattice's shape, and there is an entry for each label.
        unsafe {
            self.kernels.find_deepest(grid, lattice, &regions.labels, squares, &mut deepest)?
        };
        deepest.download()
    }

    fn contacts(
        &self,
        lattice: Lattice,
        regions: &Regions,
        squares: Option<&Buffer<f64>>,
    ) -> Result<Vec<Contact>> {
        contacts::contacts(self, lattice, regions, squares.map_or(Ptr::NULL, Buffer::ptr))
    }
}
