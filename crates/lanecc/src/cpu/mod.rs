//! The steps on the CPU.

mod list;
mod measure;
mod select;

use bytemuck::Pod;
use gpuvision_cuda::{DeviceArray, Gpu, Result, View};
use gpuvision_regions::cpu::{self as regions, Components};
use gpuvision_regions::{Counts, Lattice, Regions, Shape};
use gpuvision_samples::{CowSamples, Rect};

use crate::component::Sums;
use crate::foreground::Rule;
use crate::size::Size;
use crate::steps::{Painted, Steps};
use crate::{Component, Run};

pub(crate) struct Cpu;

impl Steps for Cpu {
    type Mask<'a> = CowSamples<'a>;
    type Joined = Components;
    type Array<T> = Vec<T>;

    fn gpu(&self) -> Option<&Gpu> {
        None
    }

    fn load<'a>(&self, frames: &'a [View]) -> Result<CowSamples<'a>> {
        frames[0].to_host()
    }

    fn connect(&self, lattice: Lattice, mask: CowSamples, rule: &Rule) -> Result<Components> {
        Ok(select::components(lattice, &mask, rule))
    }

    fn measure(&self, joined: &Components, roi: Rect) -> Result<Vec<Sums>> {
        Ok(measure::measure(joined.strips(), joined.count(), roi))
    }

    fn paint_volume(&self, joined: &Components, measures: bool) -> Result<Painted<Self>> {
        let regions = Regions { labels: joined.labels(), count: joined.count() };
        let shapes = measures.then(|| regions::shapes(joined.lattice(), &regions));
        Ok((DeviceArray::on_host(regions.labels, joined.lattice().dim()), shapes))
    }

    fn sizes(&self, sums: &Vec<Sums>) -> Result<Vec<Size>> {
        Ok(sums.iter().map(|&sums| Size::of(Component::new(sums))).collect())
    }

    fn sizes_of_bodies(&self, shapes: &Vec<Shape>) -> Result<Vec<Size>> {
        Ok(shapes.iter().map(Size::of_body).collect())
    }

    fn drop_small(
        &self,
        joined: &mut Components,
        sizes: &Vec<Size>,
        least: Size,
        sums: Option<&mut Vec<Sums>>,
    ) -> Result<()> {
        let mut are_kept = sizes.iter().map(|size| size.reaches(least));
        joined.retain(are_kept.clone());
        if let Some(sums) = sums {
            sums.retain(|_| are_kept.next() == Some(true));
        }
        Ok(())
    }

    fn list(&self, joined: &Components, roi: Rect) -> Result<Vec<Run>> {
        Ok(list::list(joined.strips(), roi))
    }

    fn paint(
        &self,
        joined: &Components,
        roi: Rect,
        size: [u32; 2],
    ) -> Result<Vec<DeviceArray<u32>>> {
        let [width, height] = size.map(|side| side as usize);
        let mut labels = vec![0; width * height];
        joined.paint(&mut labels[roi.y as usize * width + roi.x as usize..], width);
        Ok(vec![DeviceArray::on_host(labels, (height, width, 1))])
    }

    fn count(&self, joined: &Components) -> Result<Vec<Counts>> {
        Ok(vec![Counts { components: joined.count(), voxels: joined.voxels() }])
    }

    fn upload<T: Pod>(&self, values: Vec<T>) -> Result<Vec<T>> {
        Ok(values)
    }

    fn download<T: Pod>(&self, array: Vec<T>) -> Result<Vec<T>> {
        Ok(array)
    }
}
