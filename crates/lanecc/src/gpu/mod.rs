//! The steps on a GPU.

mod kernels;

use bytemuck::Pod;
use gpuvision_cuda::{Buffer, DeviceArray, DeviceSamples, Gpu, RankedSet, Result, View};
use gpuvision_regions::gpu::{self as regions, Components, Packing, over};
use gpuvision_regions::{Counts, Lattice, Regions, Shape};
use gpuvision_samples::Rect;

use self::kernels::{Kernels, RuleRef};
use crate::Run;
use crate::component::Sums;
use crate::foreground::Rule;
use crate::size::Size;
use crate::steps::{Painted, Steps};

pub(crate) struct Cuda {
    gpu: Gpu,
    kernels: Kernels,
}

impl Cuda {
    pub(crate) fn new(gpu: Gpu) -> Self {
        Self { kernels: Kernels::on(&gpu), gpu }
    }

    /// Stores each word of the foreground.
    fn pack(&self, lattice: Lattice, mask: &DeviceSamples, rule: &Rule, to: Packing) -> Result<()> {
        let ((grid, words), samples) = (over(lattice.words()), mask.as_argument());
        let (width, rows, channels) =
            (lattice.width, lattice.rows() as u32, (mask.count() / lattice.count()) as u32);
        let is_plain = mask.are_aligned_bytes() && channels == 1 && width.is_multiple_of(32);
        if let Some(range) = rule.byte_range().filter(|_| is_plain) {
            let [low, high] = [range.start(), range.end()].map(|&byte| u32::from(byte));
            // SAFETY: the mask has 32 aligned bytes for each word.
            return unsafe { self.kernels.select_bytes(grid, samples, words, low, high - low, to) };
        }
        let excluded = self.gpu.upload(&rule.excluded)?;
        let rule = RuleRef {
            excluded: excluded.ptr(),
            excluded_count: excluded.len() as u64,
            least: rule.least,
        };
        // SAFETY: the sizes are the mask's own.
        unsafe { self.kernels.select_foreground(grid, samples, rule, width, rows, channels, to) }
    }
}

impl Steps for Cuda {
    type Mask<'a> = DeviceSamples<'a>;
    type Joined = Components;
    type Array<T> = Buffer<T>;

    fn gpu(&self) -> Option<&Gpu> {
        Some(&self.gpu)
    }

    fn load<'a>(&self, frames: &'a [View]) -> Result<DeviceSamples<'a>> {
        self.gpu.load_frames(frames)
    }

    fn connect(&self, lattice: Lattice, mask: DeviceSamples, rule: &Rule) -> Result<Components> {
        let (values, pack) =
            (rule.by_value.then_some(&mask), |to| self.pack(lattice, &mask, rule, to));
        // SAFETY: both kernels store every word, and set no bit past a row's end.
        unsafe { Components::find(&self.gpu, lattice, values, pack) }
    }

    fn measure(&self, joined: &Components, roi: Rect) -> Result<Buffer<Sums>> {
        let (tiles, mut sums) =
            (joined.lattice().word_tiles(), self.gpu.zeros(joined.count() as usize)?);
        // SAFETY: no component has been dropped yet, so each has an entry.
        unsafe {
            self.kernels.measure_components(tiles, joined.as_argument(), roi.x, roi.y, &mut sums)?
        };
        Ok(sums)
    }

    fn paint_volume(&self, joined: &Components, measures: bool) -> Result<Painted<Self>> {
        let regions = Regions { labels: joined.labels()?, count: joined.count() };
        let shapes = measures.then(|| regions::shapes(&self.gpu, joined.lattice(), &regions));
        Ok((DeviceArray::on_gpu(regions.labels, joined.lattice().dim()), shapes.transpose()?))
    }

    fn sizes(&self, sums: &Buffer<Sums>) -> Result<Buffer<Size>> {
        let ((grid, count), mut sizes) = (over(sums.len()), self.gpu.alloc(sums.len())?);
        // SAFETY: both are as long.
        unsafe { self.kernels.size_components(grid, sums, count, &mut sizes)? };
        Ok(sizes)
    }

    fn sizes_of_bodies(&self, shapes: &Buffer<Shape>) -> Result<Buffer<Size>> {
        let ((grid, count), mut sizes) = (over(shapes.len()), self.gpu.alloc(shapes.len())?);
        // SAFETY: both are as long.
        unsafe { self.kernels.size_bodies(grid, shapes, count, &mut sizes)? };
        Ok(sizes)
    }

    fn drop_small(
        &self,
        joined: &mut Components,
        sizes: &Buffer<Size>,
        least: Size,
        sums: Option<&mut Buffer<Sums>>,
    ) -> Result<()> {
        let ((grid, count), small) = (over(sizes.len()), RankedSet::new(&self.gpu, sizes.len())?);
        let set = small.as_argument();
        // SAFETY: the set covers the components, and `joined` keeps it. `large` has an entry for
        // each of the others.
        unsafe {
            self.kernels.record_small(grid, sizes, count, least, set)?;
            joined.drop_all(small)?;
            if let Some(sums) = sums {
                let mut large = self.gpu.alloc(joined.count() as usize)?;
                self.kernels.gather_large(grid, sums, count, set, &mut large)?;
                *sums = large;
            }
        }
        Ok(())
    }

    fn list(&self, joined: &Components, roi: Rect) -> Result<Buffer<Run>> {
        let (tiles, runs, labels) =
            (joined.lattice().word_tiles(), joined.as_argument().runs, joined.run_labels()?);
        let mut list = self.gpu.alloc(labels.len())?;
        // SAFETY: `list` has an entry for each run.
        unsafe { self.kernels.list_runs(tiles, runs, &labels, roi.x, roi.y, &mut list)? };
        Ok(list)
    }

    fn paint(
        &self,
        joined: &Components,
        roi: Rect,
        [width, height]: [u32; 2],
    ) -> Result<Vec<DeviceArray<u32>>> {
        let (frames, dim) = (joined.lattice().frames(), (height as usize, width as usize, 1));
        let mut image = self.gpu.alloc_output(frames * dim.0 * dim.1)?;
        if [roi.width, roi.height] != [width, height] {
            image.fill(0)?;
        }
        joined.paint(&mut image, roi.y * width + roi.x, width)?;
        Ok(image.split(frames).map(|frame| DeviceArray::on_gpu(frame, dim)).collect())
    }

    fn count(&self, joined: &Components) -> Result<Vec<Counts>> {
        joined.counts()
    }

    fn upload<T: Pod>(&self, values: Vec<T>) -> Result<Buffer<T>> {
        self.gpu.upload(&values)
    }

    fn download<T: Pod>(&self, array: Buffer<T>) -> Result<Vec<T>> {
        array.download()
    }
}
