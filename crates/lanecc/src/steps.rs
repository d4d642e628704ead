//! The steps of a labelling, and their order.

use bytemuck::Pod;
use gpuvision_cuda::{Gpu, Result, Stopwatch};
use gpuvision_samples::{MAX_POINTS, Region, Samples};
use ndarray::{Array2, s};

use crate::component::Sums;
use crate::{Component, Connectivity, Error, Labeling, Options};

/// What a device does. Each step is defined by its result, and its data stays on the device.
pub(crate) trait Steps {
    type Mask<'a>;
    type Runs;
    type Joined;
    type Array<T>;

    fn gpu(&self) -> Option<&Gpu>;

    fn upload<'a>(&self, mask: &'a Samples) -> Result<Self::Mask<'a>>;

    /// The foreground, as horizontal runs.
    fn select(&self, mask: Self::Mask<'_>) -> Result<Self::Runs>;

    /// The runs, each with its component.
    fn connect(&self, runs: Self::Runs, connectivity: Connectivity) -> Result<Self::Joined>;

    /// The sums of each component in label order, with the mask placed at `region`.
    fn measure(&self, joined: &Self::Joined, region: Region) -> Result<Self::Array<Sums>>;

    /// Each pixel's label, in raster order.
    fn paint(&self, joined: &Self::Joined) -> Result<Self::Array<u32>>;

    fn download<T: Pod>(&self, array: Self::Array<T>) -> Result<Vec<T>>;
}

pub(crate) fn run(
    steps: &impl Steps,
    mask: &Samples,
    options: &Options,
) -> std::result::Result<Labeling, Error> {
    let (height, width, channels) = mask.dim();
    if !(1..=4).contains(&channels) || !(1..=MAX_POINTS).contains(&(height as u64 * width as u64)) {
        return Err(Error::Shape(mask.dim()));
    }
    let region =
        options.region.unwrap_or(Region { x: 0, y: 0, width: width as u32, height: height as u32 });
    let part = region.crop(mask).ok_or(Error::Region { region, width, height })?;

    let mut stopwatch = Stopwatch::start(steps.gpu());
    let part = steps.upload(&part)?;
    stopwatch.uploaded()?;

    let joined = steps.connect(steps.select(part)?, options.connectivity)?;
    let sums = steps.measure(&joined, region)?;
    let labels = options.labels.then(|| steps.paint(&joined)).transpose()?;
    stopwatch.computed()?;

    let components = steps.download(sums)?.into_iter().map(Component::new).collect();
    let labels = labels.map(|labels| steps.download(labels)).transpose()?;
    let labels = labels.map(|labels| place(labels, region, (height, width)));
    Ok(Labeling { components, labels, timings: stopwatch.downloaded()? })
}

/// The region's labels in an image of the mask's full size.
fn place(labels: Vec<u32>, region: Region, shape: (usize, usize)) -> Array2<u32> {
    let part = Array2::from_shape_vec((region.height as usize, region.width as usize), labels)
        .expect("every pixel of the region is painted");
    if part.dim() == shape {
        return part;
    }
    let mut whole = Array2::zeros(shape);
    whole.slice_mut(s![region.rows(), region.columns()]).assign(&part);
    whole
}
