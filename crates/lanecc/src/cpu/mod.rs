//! The steps on the CPU: strips of rows are labelled in parallel, then joined along their seams.

mod connect;
mod filter;
mod list;
mod measure;
mod paint;
mod select;

use bytemuck::Pod;
use gpuvision_cuda::{DeviceArray, Gpu, Result, View};
use gpuvision_samples::{CowSamples, Rect};

use self::connect::Joined;
use self::select::Strip;
use crate::component::{Least, Sums};
use crate::foreground::Rule;
use crate::steps::{Counts, Steps};
use crate::{Connectivity, Run};

pub(crate) struct Cpu;

impl Steps for Cpu {
    type Mask<'a> = CowSamples<'a>;
    type Runs = Vec<Strip>;
    type Joined = Vec<Joined>;
    type Array<T> = Vec<T>;

    fn gpu(&self) -> Option<&Gpu> {
        None
    }

    fn load<'a>(&self, mask: &'a View) -> Result<CowSamples<'a>> {
        mask.to_host()
    }

    fn select(&self, mask: CowSamples, rule: &Rule) -> Result<Vec<Strip>> {
        Ok(select::select(&mask, rule))
    }

    fn connect(&self, strips: Vec<Strip>, connectivity: Connectivity) -> Result<Vec<Joined>> {
        Ok(connect::connect(strips, connectivity))
    }

    fn measure(&self, strips: &Vec<Joined>, roi: Rect) -> Result<Vec<Sums>> {
        Ok(measure::measure(strips, roi))
    }

    fn drop_small(
        &self,
        strips: &mut Vec<Joined>,
        sums: &mut Vec<Sums>,
        least: Least,
    ) -> Result<()> {
        filter::drop_small(strips, sums, least);
        Ok(())
    }

    fn list(&self, strips: &Vec<Joined>, roi: Rect) -> Result<Vec<Run>> {
        Ok(list::list(strips, roi))
    }

    fn paint(&self, strips: &Vec<Joined>, roi: Rect, size: [u32; 2]) -> Result<DeviceArray<u32>> {
        Ok(paint::paint(strips, roi, size))
    }

    fn count(&self, strips: &Vec<Joined>) -> Result<Counts> {
        let labels = strips.iter().flat_map(|joined| &joined.label_of_piece);
        let pixels = strips.iter().map(|joined| joined.strip.pixels).sum();
        Ok(Counts { components: labels.copied().max().unwrap_or(0), pixels })
    }

    fn download<T: Pod>(&self, array: Vec<T>) -> Result<Vec<T>> {
        Ok(array)
    }
}
