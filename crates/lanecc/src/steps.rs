//! The steps of a labelling, and their order.

use bytemuck::Pod;
use gpuvision_cuda::{DeviceArray, Gpu, Result, Stopwatch, View};
use gpuvision_regions::{Lattice, Shape};
use gpuvision_samples::{MAX_POINTS, Rect, is_picture};

use crate::component::Sums;
use crate::foreground::{self, Rule};
use crate::size::{Least, Size};
use crate::{
    Bodies, Body, Component, Connectivity, Error, Labeling, Options, Run, VolumeConnectivity, run,
};

/// What a device does. Each step is defined by its result, and its data stays on the device.
pub(crate) trait Steps {
    type Mask<'a>;
    type Joined;
    type Array<T>;

    fn gpu(&self) -> Option<&Gpu>;

    fn load<'a>(&self, mask: &'a View) -> Result<Self::Mask<'a>>;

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
        least: Least,
        sums: Option<&mut Self::Array<Sums>>,
    ) -> Result<()>;

    /// The runs with their labels, in raster order. One may continue the last.
    fn list(&self, joined: &Self::Joined, roi: Rect) -> Result<Self::Array<Run>>;

    /// The label image of this width and height, with the mask placed at `roi`.
    fn paint(&self, joined: &Self::Joined, roi: Rect, size: [u32; 2]) -> Result<DeviceArray<u32>>;

    fn count(&self, joined: &Self::Joined) -> Result<Counts>;

    fn copy<T: Pod>(&self, array: &Self::Array<T>) -> Result<Vec<T>>;

    fn download<T: Pod>(&self, array: Self::Array<T>) -> Result<Vec<T>> {
        self.copy(&array)
    }
}

pub(crate) type Painted<S> = (DeviceArray<u32>, Option<<S as Steps>::Array<Shape>>);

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
    let (part, rule) = (mask.crop(roi), Rule::new(mask, dim.2, options)?);
    let connectivity = match options.connectivity {
        Connectivity::Four => VolumeConnectivity::Faces,
        Connectivity::Eight => VolumeConnectivity::Corners,
    };
    let lattice = Lattice::new((1, roi.height as usize, roi.width as usize), connectivity);
    let (least, lists) = (Least::of(options), !options.skip_components || options.runs);

    let mut stopwatch = Stopwatch::start(steps.gpu())?;
    let part = steps.load(&part)?;
    stopwatch.uploaded()?;

    let mut joined = steps.connect(lattice, part, &rule)?;
    let mut sums = (least.is_some() || lists).then(|| steps.measure(&joined, roi)).transpose()?;
    if let (Some(least), Some(sums)) = (least, &mut sums) {
        let sizes = steps.sizes(sums)?;
        steps.drop_small(
            &mut joined,
            &sizes,
            raised(steps, least, &sizes, options)?,
            Some(sums),
        )?;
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
    let volume = steps.load(volume)?;
    stopwatch.uploaded()?;

    let mut joined = steps.connect(lattice, volume, &rule)?;
    if let Some(least) = Least::of(options)
        && let (_, Some(shapes)) = steps.paint_volume(&joined, true)?
    {
        let sizes = steps.sizes_of_bodies(&shapes)?;
        steps.drop_small(&mut joined, &sizes, raised(steps, least, &sizes, options)?, None)?;
    }
    let (labels, shapes) = steps.paint_volume(&joined, !options.skip_components)?;
    stopwatch.computed()?;

    let counts = steps.count(&joined)?;
    let shapes = shapes.map(|shapes| steps.download(shapes)).transpose()?;
    Ok(Bodies {
        count: counts.components,
        bodies: shapes.iter().flatten().map(|shape| Body::new(lattice, shape)).collect(),
        labels: options.labels.then_some(labels),
        foreground_share: f64::from(counts.pixels) / lattice.count() as f64,
        timings: stopwatch.downloaded()?,
    })
}

/// What a component needs to be among the largest too.
fn raised<S: Steps>(
    steps: &S,
    least: Least,
    sizes: &S::Array<Size>,
    options: &Options,
) -> Result<Least> {
    options.largest.map_or(Ok(least), |most| Ok(least.raised(&steps.copy(sizes)?, most)))
}
