//! The steps of a labelling, and their order.

use bytemuck::Pod;
use gpuvision_cuda::{Gpu, Result, Stopwatch};
use gpuvision_samples::{Rect, Samples, crop, is_picture};

use crate::component::Sums;
use crate::foreground::{self, Rule};
use crate::{Component, Connectivity, Error, Labeling, Options, Run, run};

/// What a device does. Each step is defined by its result, and its data stays on the device.
pub(crate) trait Steps {
    type Mask<'a>;
    type Runs;
    type Joined;
    type Array<T>;

    fn gpu(&self) -> Option<&Gpu>;

    fn upload<'a>(&self, mask: &'a Samples) -> Result<Self::Mask<'a>>;

    /// The foreground, as horizontal runs.
    fn select(&self, mask: Self::Mask<'_>, rule: &Rule) -> Result<Self::Runs>;

    /// The runs, each with its component.
    fn connect(&self, runs: Self::Runs, connectivity: Connectivity) -> Result<Self::Joined>;

    /// The sums of each component in label order, with the mask placed at `roi`.
    fn measure(&self, joined: &Self::Joined, roi: Rect) -> Result<Self::Array<Sums>>;

    /// The runs with their labels, in raster order. One may continue the last.
    fn list(&self, joined: &Self::Joined, roi: Rect) -> Result<Self::Array<Run>>;

    fn download<T: Pod>(&self, array: Self::Array<T>) -> Result<Vec<T>>;
}

pub(crate) fn run(
    steps: &impl Steps,
    mask: &Samples,
    options: &Options,
) -> std::result::Result<Labeling, Error> {
    let (height, width, _) = mask.dim();
    if !is_picture(mask) {
        return Err(Error::Shape(mask.dim()));
    }
    let (roi, part) = crop(mask, options.roi)?;
    let rule = Rule::new(mask, options)?;

    let mut stopwatch = Stopwatch::start(steps.gpu());
    let part = steps.upload(&part)?;
    stopwatch.uploaded()?;

    let joined = steps.connect(steps.select(part, &rule)?, options.connectivity)?;
    let sums = steps.measure(&joined, roi)?;
    let runs = (options.runs || options.labels).then(|| steps.list(&joined, roi)).transpose()?;
    stopwatch.computed()?;

    let mut components: Vec<_> = steps.download(sums)?.into_iter().map(Component::new).collect();
    let mut runs = runs.map(|runs| steps.download(runs)).transpose()?;
    let timings = stopwatch.downloaded()?;

    let foreground: u32 = components.iter().map(Component::area).sum();
    drop_small(&mut components, runs.as_mut(), options);
    let labels =
        runs.as_ref().filter(|_| options.labels).map(|runs| run::paint(runs, width, height));
    let mut runs = runs.filter(|_| options.runs);
    runs.iter_mut().for_each(run::merge);
    Ok(Labeling {
        classes: (options.by_value && options.runs).then(|| foreground::classes(mask, &components)),
        components,
        labels,
        runs,
        foreground_share: f64::from(foreground) / f64::from(roi.width * roi.height),
        timings,
        width: width as u32,
        height: height as u32,
        roi,
    })
}

fn drop_small(components: &mut Vec<Component>, runs: Option<&mut Vec<Run>>, options: &Options) {
    let is_kept = |component: &Component| {
        let Rect { width, height, .. } = component.bounds();
        component.area() >= options.min_area && width.max(height) >= options.min_extent
    };
    if options.min_area.max(options.min_extent) > 1 {
        runs.into_iter().for_each(|runs| run::renumber(runs, components.iter().map(is_kept)));
        components.retain(is_kept);
    }
}
