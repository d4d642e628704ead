//! The steps on the CPU: strips of rows are labelled in parallel, then joined along their seams.

mod connect;
mod list;
mod measure;
mod select;

use bytemuck::Pod;
use gpuvision_cuda::{Gpu, Result};
use gpuvision_samples::{Rect, Samples};

use self::connect::Joined;
use self::select::Strip;
use crate::component::Sums;
use crate::foreground::Rule;
use crate::steps::Steps;
use crate::{Connectivity, Run};

pub(crate) struct Cpu;

impl Steps for Cpu {
    type Mask<'a> = &'a Samples;
    type Runs = Vec<Strip>;
    type Joined = Vec<Joined>;
    type Array<T> = Vec<T>;

    fn gpu(&self) -> Option<&Gpu> {
        None
    }

    fn upload<'a>(&self, mask: &'a Samples) -> Result<&'a Samples> {
        Ok(mask)
    }

    fn select(&self, mask: &Samples, rule: &Rule) -> Result<Vec<Strip>> {
        Ok(select::select(mask, rule))
    }

    fn connect(&self, strips: Vec<Strip>, connectivity: Connectivity) -> Result<Vec<Joined>> {
        Ok(connect::connect(strips, connectivity))
    }

    fn measure(&self, strips: &Vec<Joined>, roi: Rect) -> Result<Vec<Sums>> {
        Ok(measure::measure(strips, roi))
    }

    fn list(&self, strips: &Vec<Joined>, roi: Rect) -> Result<Vec<Run>> {
        Ok(list::list(strips, roi))
    }

    fn download<T: Pod>(&self, array: Vec<T>) -> Result<Vec<T>> {
        Ok(array)
    }
}
