//! The steps on the CPU. Passes over all voxels take whole rows, so that they vectorise.

mod basins;
mod clean;
mod distance;
mod flood;
mod foreground;
mod gradient;
mod keys;
mod levels;
mod lines;
mod measure;
mod minima;
mod passes;
mod pieces;
mod plateaus;
mod roots;
mod rows;
mod smooth;
mod ties;
mod verdicts;

use std::borrow::Cow;

use bytemuck::Pod;
use gpuvision_cuda::{Gpu, Result};
use gpuvision_samples::{Sample, Samples, raster_order, with_samples};
use ndarray::Array3;

use self::basins::Basins;
use self::keys::{Keys, Relief, with_keys};
use crate::gaussian::Gaussian;
use crate::keys::Encoding;
use crate::lattice::{Axis, Lattice};
use crate::otsu::Bins;
use crate::region::Sums;
use crate::steps::{Regions, Sources, Steps};
use crate::values::Scale;

pub(crate) struct Cpu;

/// Evaluates an expression with the samples as a slice in raster order.
macro_rules! with_slice {
    ($samples:expr, $slice:ident => $body:expr) => {
        with_samples!($samples.as_ref(), array => {
            let $slice = &*raster_order(array);
            $body
        })
    };
}

fn shaped<'a, T: Sample>(dim: (usize, usize, usize), values: Vec<T>) -> Cow<'a, Samples> {
    Cow::Owned(Array3::from_shape_vec(dim, values).expect("each voxel has a value").into())
}

impl Steps for Cpu {
    type Samples<'a> = Cow<'a, Samples>;
    type Array<T> = Vec<T>;
    type Relief = Relief;
    type Basins = Basins;

    fn gpu(&self) -> Option<&Gpu> {
        None
    }

    fn upload_samples<'a>(&self, samples: &'a Samples) -> Result<Cow<'a, Samples>> {
        Ok(Cow::Borrowed(samples))
    }

    fn upload(&self, values: Vec<u32>) -> Result<Vec<u32>> {
        Ok(values)
    }

    fn download<T: Pod>(&self, array: Vec<T>) -> Result<Vec<T>> {
        Ok(array)
    }

    fn smooth<'a>(
        &self,
        samples: &Cow<Samples>,
        scale: Scale,
        gaussian: &Gaussian,
    ) -> Result<Cow<'a, Samples>> {
        let (_, _, width) = samples.dim();
        Ok(shaped(
            samples.dim(),
            with_slice!(samples, stored => smooth::smooth(stored, scale, width, gaussian)),
        ))
    }

    fn mask(&self, lattice: Lattice, mask: Option<&Cow<Samples>>) -> Result<Vec<u8>> {
        Ok(mask.map_or_else(
            || vec![1; lattice.count()],
            |mask| with_slice!(mask, stored => foreground::mask(stored)),
        ))
    }

    fn extent(&self, samples: &Cow<Samples>, inside: Option<&Vec<u8>>) -> Result<Option<[u64; 2]>> {
        Ok(with_slice!(samples, stored => foreground::extent(stored, inside.map(Vec::as_slice))))
    }

    fn histogram(&self, samples: &Cow<Samples>, inside: &Vec<u8>, bins: Bins) -> Result<Vec<u32>> {
        Ok(with_slice!(samples, stored => foreground::histogram(stored, inside, bins)))
    }

    fn threshold(
        &self,
        samples: &Cow<Samples>,
        scale: Scale,
        threshold: f64,
        dark: bool,
        inside: &mut Vec<u8>,
    ) -> Result<()> {
        with_slice!(samples, stored => foreground::threshold(stored, scale, threshold, dark, inside));
        Ok(())
    }

    fn fill_holes(&self, lattice: Lattice, inside: &mut Vec<u8>) -> Result<()> {
        foreground::fill_holes(lattice, inside);
        Ok(())
    }

    fn gradient<'a>(
        &self,
        samples: &Cow<Samples>,
        scale: Scale,
        axes: [Axis; 3],
    ) -> Result<Cow<'a, Samples>> {
        Ok(shaped(
            samples.dim(),
            with_slice!(samples, stored => gradient::gradient(stored, scale, axes)),
        ))
    }

    fn distance<'a>(&self, inside: &Vec<u8>, axes: [Axis; 3]) -> Result<Cow<'a, Samples>> {
        Ok(shaped(axes.map(|axis| axis.length as usize).into(), distance::distance(inside, axes)))
    }

    fn keys(
        &self,
        samples: &Cow<Samples>,
        inside: Option<&Vec<u8>>,
        encoding: Encoding,
    ) -> Result<Relief> {
        Ok(
            with_slice!(samples, stored => Relief::encode(stored, inside.map(Vec::as_slice), encoding)),
        )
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
        regions: &Regions<Vec<u32>>,
        anchors: &Vec<u64>,
    ) -> Result<Regions<Vec<u32>>> {
        Ok(lines::lines(lattice, regions, anchors))
    }

    fn renumber(&self, lattice: Lattice, regions: &mut Regions<Vec<u32>>) -> Result<Vec<u32>> {
        Ok(clean::renumber(lattice, regions))
    }

    fn measure(
        &self,
        lattice: Lattice,
        regions: &Regions<Vec<u32>>,
        samples: &Cow<Samples>,
        scale: Scale,
    ) -> Result<Vec<Sums>> {
        Ok(with_slice!(samples, stored => measure::measure(lattice, regions, stored, scale)))
    }

    fn look_up(&self, indices: &mut Vec<u32>, table: &Vec<u32>) -> Result<()> {
        roots::look_up(indices, table);
        Ok(())
    }
}
