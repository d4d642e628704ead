//! The steps of a labelling, and their order.

use bytemuck::Pod;
use gpuvision_cuda::{DeviceArray, Gpu, Result, Stopwatch, View};
use gpuvision_regions::{Counts, Lattice, Shape};
use gpuvision_samples::{MAX_POINTS, Rect, is_picture};
use rayon::prelude::*;

use crate::component::Sums;
use crate::foreground::{self, Rule};
use crate::size::{self, Size};
use crate::{
    Bodies, Body, Component, Connectivity, Error, Labeling, Options, Run, VolumeConnectivity, run,
};

/// What a device does. Each step is defined by its result, and its data stays on the device.
///
/// A GPU takes several frames at once, as the planes of one lattice: their rows are counted through,
/// and their labels from 1 in each. The CPU takes one.
pub(crate) trait Steps {
    type Mask<'a>;
    type Joined;
    type Array<T>;

    fn gpu(&self) -> Option<&Gpu>;

    fn load<'a>(&self, frames: &'a [View]) -> Result<Self::Mask<'a>>;

    /// The foreground's components. The mask has the same number of samples for each voxel.
    fn connect(&self, lattice: Lattice, mask: Self::Mask<'_>, rule: &Rule) -> Result<Self::Joined>;

    /// The sums of each component of a picture in label order, with the mask placed at `roi`.
    fn measure(&self, joined: &Self::Joined, roi: Rect) -> Result<Self::Array<Sums>>;

    /// The labels of a volume, and with `measures` the shape of each component.
    fn paint_volume(&self, joined: &Self::Joined, measures: bool) -> Result<Painted<Self>>;

    fn sizes(&self, sums: &Self::Array<Sums>) -> Result<Self::Array<Size>>;

    fn sizes_of_bodies(&self, shapes: &Self::Array<Shape>) -> Result<Self::Array<Size>>;

    /// Gives the components that are too small the label 0, numbers the others from 1 again, and
    /// keeps only their sums.
    fn drop_small(
        &self,
        joined: &mut Self::Joined,
        sizes: &Self::Array<Size>,
        least: Size,
        sums: Option<&mut Self::Array<Sums>>,
    ) -> Result<()>;

    /// The runs with their labels, in raster order. One may continue the last.
    fn list(&self, joined: &Self::Joined, roi: Rect) -> Result<Self::Array<Run>>;

    /// Each frame's label image of this width and height, with the mask placed at `roi`.
    fn paint(
        &self,
        joined: &Self::Joined,
        roi: Rect,
        size: [u32; 2],
    ) -> Result<Vec<DeviceArray<u32>>>;

    /// What each frame has.
    fn count(&self, joined: &Self::Joined) -> Result<Vec<Counts>>;

    fn upload<T: Pod>(&self, values: Vec<T>) -> Result<Self::Array<T>>;

    fn download<T: Pod>(&self, array: Self::Array<T>) -> Result<Vec<T>>;
}

pub(crate) type Painted<S> = (DeviceArray<u32>, Option<<S as Steps>::Array<Shape>>);

/// The frames have one type and shape.
pub(crate) fn run(
    steps: &impl Steps,
    frames: &[View],
    options: &Options,
) -> std::result::Result<Vec<Labeling<DeviceArray<u32>>>, Error> {
    let dim @ (height, width, _) = frames[0].dim();
    if !is_picture(dim) {
        return Err(Error::Shape(dim));
    }
    let (roi, size) = (Rect::of_picture(dim, options.roi)?, [width as u32, height as u32]);
    let parts: Vec<_> = frames.iter().map(|frame| frame.crop(roi)).collect();
    let rule = Rule::new(&frames[0], dim.2, options)?;
    let connectivity = match options.connectivity {
        Connectivity::Four => VolumeConnectivity::Faces,
        Connectivity::Eight => VolumeConnectivity::Corners,
    };
    let lattice =
        Lattice::new((frames.len(), roi.height as usize, roi.width as usize), connectivity);
    let (least, lists) = (Size::least(options), !options.skip_components || options.runs);

    let mut stopwatch = Stopwatch::start(steps.gpu())?;
    let parts = steps.load(&parts)?;
    stopwatch.uploaded()?;

    let mut joined = steps.connect(lattice.with_planes_apart(), parts, &rule)?;
    let mut sums = (least.is_some() || lists).then(|| steps.measure(&joined, roi)).transpose()?;
    if let (Some(least), Some(sums)) = (least, &mut sums) {
        let sizes = of_largest(steps, &joined, steps.sizes(sums)?, least, options)?;
        steps.drop_small(&mut joined, &sizes, least, Some(sums))?;
    }
    let runs = options.runs.then(|| steps.list(&joined, roi)).transpose()?;
    let labels = options.labels.then(|| steps.paint(&joined, roi, size)).transpose()?;
    stopwatch.computed()?;

    let counts = steps.count(&joined)?;
    let mut sums = sums.filter(|_| lists).map(|sums| steps.download(sums)).transpose()?;
    let mut runs = runs.map(|runs| steps.download(runs)).transpose()?;
    let (timings, mut labels) = (stopwatch.downloaded()?, labels.unwrap_or_default());

    // From the last frame back, so that the first keeps the lists.
    let mut found = Vec::new();
    for (index, counts) in counts.into_iter().enumerate().rev() {
        let above = index as u32 * roi.height;
        let sums = sums.as_mut().map(|all| tail(all, all.len() - counts.components as usize));
        let runs =
            runs.as_mut().map(|all| tail(all, all.partition_point(|run| run.y < roi.y + above)));
        let components = sums.unwrap_or_default().into_iter();
        found.push(Labeling {
            count: counts.components,
            components: components.map(|sums| Component::new(sums.raised(above))).collect(),
            labels: labels.pop(),
            runs: runs.map(|runs| run::tidied(runs, above)),
            classes: None,
            foreground_share: f64::from(counts.voxels) / f64::from(roi.width * roi.height),
            timings,
            size,
            roi,
        });
    }
    found.reverse();
    if options.by_value && options.runs {
        found.par_iter_mut().zip(frames).try_for_each(|(found, frame)| -> Result<()> {
            found.classes = Some(foreground::classes(&frame.to_host()?, &found.components));
            Ok(())
        })?;
    }
    Ok(found)
}

/// As `split_off`, which would copy a whole list.
fn tail<T>(list: &mut Vec<T>, start: usize) -> Vec<T> {
    if start == 0 { std::mem::take(list) } else { list.split_off(start) }
}

pub(crate) fn run_volume(
    steps: &impl Steps,
    volume: &View,
    options: &Options,
) -> std::result::Result<Bodies, Error> {
    let dim @ (depth, height, width) = volume.dim();
    if !(1..=MAX_POINTS).contains(&((depth * height * width) as u64)) {
        return Err(Error::Volume("a volume has 1 to 2^32 - 1 voxels"));
    }
    if options.roi.is_some() || options.runs {
        return Err(Error::Volume(
            "this is a 3D volume, and `roi`, outlines and lanes are for pictures",
        ));
    }
    let (lattice, rule) =
        (Lattice::new(dim, options.volume_connectivity), Rule::new(volume, 1, options)?);

    let mut stopwatch = Stopwatch::start(steps.gpu())?;
    let volume = steps.load(std::slice::from_ref(volume))?;
    stopwatch.uploaded()?;

    let mut joined = steps.connect(lattice, volume, &rule)?;
    if let Some(least) = Size::least(options)
        && let (_, Some(shapes)) = steps.paint_volume(&joined, true)?
    {
        let sizes = of_largest(steps, &joined, steps.sizes_of_bodies(&shapes)?, least, options)?;
        steps.drop_small(&mut joined, &sizes, least, None)?;
    }
    let (labels, shapes) = steps.paint_volume(&joined, !options.skip_components)?;
    stopwatch.computed()?;

    let counts = steps.count(&joined)?[0];
    let shapes = shapes.map(|shapes| steps.download(shapes)).transpose()?;
    Ok(Bodies {
        count: counts.components,
        bodies: shapes.iter().flatten().map(|shape| Body::new(lattice, shape)).collect(),
        labels: options.labels.then_some(labels),
        foreground_share: f64::from(counts.voxels) / lattice.count() as f64,
        timings: stopwatch.downloaded()?,
    })
}

/// The sizes, with no area for a component that is not among the largest of its frame.
fn of_largest<S: Steps>(
    steps: &S,
    joined: &S::Joined,
    sizes: S::Array<Size>,
    least: Size,
    options: &Options,
) -> Result<S::Array<Size>> {
    let Some(most) = options.largest else { return Ok(sizes) };
    let (mut sizes, mut start) = (steps.download(sizes)?, 0);
    for Counts { components, .. } in steps.count(joined)? {
        size::keep_largest(&mut sizes[start..][..components as usize], least, most);
        start += components as usize;
    }
    steps.upload(sizes)
}
