//! The steps of a labelling, and their order.

use bytemuck::Pod;
use gpuvision_cuda::{DeviceArray, Gpu, Result, Stopwatch, View};
use gpuvision_samples::{Rect, is_picture};

use crate::component::{Least, Sums};
use crate::foreground::{self, Rule};
use crate::{Component, Connectivity, Error, Labeling, Options, Run, run};

/// What a device does. Each step is defined by its result, and its data stays on the device.
pub(crate) trait Steps {
    type Mask<'a>;
    type Runs;
    type Joined;
    type Array<T>;

    fn gpu(&self) -> Option<&Gpu>;

    fn load<'a>(&self, mask: &'a View) -> Result<Self::Mask<'a>>;

    /// The foreground, as horizontal runs.
    fn select(&self, mask: Self::Mask<'_>, rule: &Rule) -> Result<Self::Runs>;

    /// The runs, each with its component.
    fn connect(&self, runs: Self::Runs, connectivity: Connectivity) -> Result<Self::Joined>;

    /// The sums of each component in label order, with the mask placed at `roi`.
    fn measure(&self, joined: &Self::Joined, roi: Rect) -> Result<Self::Array<Sums>>;

    /// Gives the components that are too small the label 0, and numbers the others from 1 again.
    fn drop_small(
        &self,
        joined: &mut Self::Joined,
        sums: &mut Self::Array<Sums>,
        least: Least,
    ) -> Result<()>;

    /// The runs with their labels, in raster order. One may continue the last.
    fn list(&self, joined: &Self::Joined, roi: Rect) -> Result<Self::Array<Run>>;

    /// The label image of this width and height, with the mask placed at `roi`.
    fn paint(&self, joined: &Self::Joined, roi: Rect, size: [u32; 2]) -> Result<DeviceArray<u32>>;

    fn count(&self, joined: &Self::Joined) -> Result<Counts>;

    fn download<T: Pod>(&self, array: Self::Array<T>) -> Result<Vec<T>>;
}

pub(crate) struct Counts {
    /// Those that are kept.
    pub(crate) components: u32,
    /// All of the foreground.
    pub(crate) pixels: u32,
}

pub(crate) fn run(
    steps: &impl Steps,
    mask: &View,
    options: &Options,
) -> std::result::Result<Labeling<DeviceArray<u32>>, Error> {
    let dim @ (height, width, _) = mask.dim();
    if !is_picture(dim) {
        return Err(Error::Shape(dim));
    }
    let (roi, size) = (Rect::of_picture(dim, options.roi)?, [width as u32, height as u32]);
    let (part, rule) = (mask.crop(roi), Rule::new(mask, options)?);
    let least = Least { area: options.min_area, extent: options.min_extent };
    let (drops, lists) =
        (least.area.max(least.extent) > 1, !options.skip_components || options.runs);

    let mut stopwatch = Stopwatch::start(steps.gpu())?;
    let part = steps.load(&part)?;
    stopwatch.uploaded()?;

    let mut joined = steps.connect(steps.select(part, &rule)?, options.connectivity)?;
    let mut sums = (drops || lists).then(|| steps.measure(&joined, roi)).transpose()?;
    if let Some(sums) = sums.as_mut().filter(|_| drops) {
        steps.drop_small(&mut joined, sums, least)?;
    }
    let runs = options.runs.then(|| steps.list(&joined, roi)).transpose()?;
    let labels = options.labels.then(|| steps.paint(&joined, roi, size)).transpose()?;
    stopwatch.computed()?;

    let counts = steps.count(&joined)?;
    let sums = sums.filter(|_| lists).map(|sums| steps.download(sums)).transpose()?;
    let mut runs = runs.map(|runs| steps.download(runs)).transpose()?;
    let timings = stopwatch.downloaded()?;

    let components: Vec<_> = sums.unwrap_or_default().into_iter().map(Component::new).collect();
    runs.iter_mut().for_each(run::tidy);
    let values = (options.by_value && options.runs).then(|| mask.to_host()).transpose()?;
    Ok(Labeling {
        count: counts.components,
        classes: values.map(|values| foreground::classes(&values, &components)),
        components,
        labels,
        runs,
        foreground_share: f64::from(counts.pixels) / f64::from(roi.width * roi.height),
        timings,
        size,
        roi,
    })
}
