//! The order of the steps, from raw values to measured regions. Each array is dropped as soon as it
//! has served, since the largest volume that fits depends on it.

use std::ops::ControlFlow;

use gpuvision_cuda::{DeviceArray, Stopwatch, View};
use gpuvision_regions::values::Number;
use gpuvision_regions::{Brightness, Frame, Lattice, Numbered, Regions, Scale, not_a_label};

use crate::keys::Encoding;
use crate::otsu::Bins;
use crate::steps::{Anchors, Foreground, Labels, Sources, Steps, Sums};
use crate::{
    Connectivity, Error, Measurements, Minima, Options, Progress, Relief, Segmentation, Threshold,
    Volume, gaussian,
};

pub(crate) type Result<T> = std::result::Result<T, Error>;

const STAGES: [&str; 4] = ["preparing", "flooding", "cleaning", "measuring"];

pub(crate) fn run<S: Steps>(
    steps: &S,
    volume: &Volume<View>,
    options: &Options,
    progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<Segmentation<DeviceArray<u32>>> {
    volume.check()?;
    options.check(volume.markers.is_some())?;
    let lattice = Lattice::new(volume.samples.dim(), options.connectivity);
    let chain = Chain { steps, lattice, spacing: volume.spacing, options };
    let mut stages =
        (0..).zip(STAGES).map(|(done, stage)| Progress { done, total: STAGES.len() as u64, stage });
    let mut next_stage = || {
        stages.next().map_or(Ok(()), |stage| progress(stage).continue_value().ok_or(Error::Stopped))
    };

    let mut stopwatch = Stopwatch::start(steps.gpu())?;
    let input = Values::load(steps, volume)?;
    let mask = volume.mask.map(|mask| steps.load(mask)).transpose()?;
    let markers = volume.markers.map(|view| steps.load(view).map(|it| (view, it))).transpose()?;
    stopwatch.uploaded()?;

    next_stage()?;
    let (markers, mut names) =
        markers.map(|(view, samples)| chain.number(view, samples)).transpose()?.unzip();
    let plan = options.auto.map(|auto| chain.plan(auto, &input, mask.as_ref(), markers.is_some()));
    let (chosen, objects) =
        plan.transpose()?.map(|plan| ((plan.options, plan.choices), plan.objects)).unzip();
    let chain = Chain { options: chosen.as_ref().map_or(options, |(options, _)| options), ..chain };
    let Prepared { relief, threshold, value_per_sample } =
        chain.prepare(&input, mask, objects.flatten())?;
    let input = options.measure.then_some(input);

    next_stage()?;
    let Flooded { mut regions, relief, anchors } =
        chain.flood(relief, value_per_sample, markers)?;
    let sources = regions.count;

    next_stage()?;
    // A marker in the background leaves a gap too.
    if chain.clean(&mut regions, relief, anchors)? || names.is_some() {
        let mut kept = steps.renumber(lattice, &mut regions)?;
        if let Some(names) = &mut names {
            steps.look_up(&mut kept, names)?;
            *names = kept;
        }
    }

    next_stage()?;
    let sums = input
        .map(|input| steps.measure(lattice, &regions, &input.samples, input.scale))
        .transpose()?;
    if let Some(names) = &names {
        steps.look_up(&mut regions.labels, names)?;
    }
    stopwatch.computed()?;

    let names = names.map(|names| steps.download(names)).transpose()?;
    let name = |number: usize| names.as_ref().map_or(number as u32, |names| names[number]);
    let measurements = sums.map(|sums| chain.measurements(sums, name)).transpose()?;
    Ok(Segmentation {
        labels: steps.deliver(lattice, regions.labels),
        regions: regions.count,
        greatest_label: name(regions.count as usize),
        sources,
        measurements,
        threshold,
        choices: chosen.map(|(_, choices)| choices),
        timings: stopwatch.downloaded()?,
    })
}

pub(crate) struct Chain<'a, S> {
    pub(crate) steps: &'a S,
    pub(crate) lattice: Lattice,
    pub(crate) spacing: [f64; 3],
    pub(crate) options: &'a Options,
}

/// Samples on the device, and how to read them.
pub(crate) struct Values<'a, S: Steps> {
    pub(crate) samples: S::Samples<'a>,
    number: Number,
    pub(crate) scale: Scale,
}

struct Flooded<S: Steps> {
    regions: Regions<Labels<S>>,
    /// If small regions are to be merged across it.
    relief: Option<S::Relief>,
    /// If lines are to be drawn.
    anchors: Option<Anchors<S>>,
}

struct Prepared<S: Steps> {
    relief: S::Relief,
    threshold: Option<f64>,
    /// How far apart in value two samples of the relief are that differ by 1.
    value_per_sample: f64,
}

impl<'a, S: Steps> Values<'a, S> {
    pub(crate) fn load(steps: &S, volume: &Volume<'a, View>) -> Result<Self> {
        let scale = Scale { slope: volume.slope, intercept: volume.intercept };
        let number = Number::of(volume.samples.sample_type());
        Ok(Self { samples: steps.load(volume.samples)?, number, scale })
    }

    pub(crate) fn computed(samples: S::Samples<'_>) -> Values<'_, S> {
        Values { samples, number: Number::Single, scale: Scale::NONE }
    }
}

impl<S: Steps> Chain<'_, S> {
    /// The markers by number, and their labels.
    fn number(
        &self,
        view: &View,
        samples: S::Samples<'_>,
    ) -> Result<(Regions<Labels<S>>, Labels<S>)> {
        match self.steps.number_markers(samples)? {
            Numbered::Labels(markers, names) => Ok((markers, names)),
            Numbered::Invalid(voxel) => {
                Err(Error::Markers(format!("markers {}", not_a_label(view, self.lattice, voxel)?)))
            }
        }
    }

    /// `None` if it would change nothing.
    pub(crate) fn smoothed<'a>(
        &self,
        input: &Values<'a, S>,
        sigma: f64,
    ) -> Result<Option<Values<'a, S>>> {
        let mut smoothed: Option<Values<'a, S>> = None;
        for pass in gaussian::passes(self.lattice.axes(self.spacing), sigma)? {
            let values = smoothed.as_ref().unwrap_or(input);
            smoothed =
                Some(Values::computed(self.steps.smooth(&values.samples, values.scale, &pass)?));
        }
        Ok(smoothed)
    }

    /// `objects` is a foreground that has been found already.
    fn prepare(
        &self,
        input: &Values<'_, S>,
        mask: Option<S::Samples<'_>>,
        objects: Option<Foreground<S>>,
    ) -> Result<Prepared<S>> {
        let (steps, axes) = (self.steps, self.lattice.axes(self.spacing));
        let needs_values = objects.is_none() || self.options.relief != Relief::Distance;
        let mut computed =
            self.smoothed(input, if needs_values { self.options.sigma } else { 0.0 })?;
        let values = computed.as_ref().unwrap_or(input);
        let (foreground, threshold) = objects
            .map_or_else(|| self.foreground(values, mask), |found| Ok((Some(found), None)))?;
        match (self.options.relief, &foreground) {
            (Relief::Gradient, _) => {
                computed =
                    Some(Values::computed(steps.gradient(&values.samples, values.scale, axes)?))
            }
            (Relief::Distance, Some(foreground)) => {
                drop(computed);
                computed = Some(Values::computed(steps.distance(foreground, axes)?));
            }
            _ => {}
        }

        let Values { samples, number, scale } = computed.as_ref().unwrap_or(input);
        let inverted = (self.options.relief == Relief::Inverted) != (scale.slope < 0.0);
        let encoding = match number {
            Number::Single => Encoding::single(inverted),
            Number::Double => Encoding::double(inverted),
            _ => Encoding::integer(
                steps.extent(samples, foreground.as_ref())?.unwrap_or([0, 0]),
                inverted,
            ),
        };
        let relief = steps.keys(samples, foreground.as_ref(), encoding)?;
        Ok(Prepared { relief, threshold, value_per_sample: scale.slope.abs() })
    }

    /// The foreground, unless it is everything but NaN, and its threshold.
    fn foreground(
        &self,
        values: &Values<S>,
        mask: Option<S::Samples<'_>>,
    ) -> Result<(Option<Foreground<S>>, Option<f64>)> {
        let (steps, options, Values { samples, scale, .. }) = (self.steps, self.options, values);
        let threshold = options.effective_threshold(mask.is_some());
        if threshold.is_none() && mask.is_none() {
            return Ok((None, None));
        }
        let mut foreground = steps.mask(self.lattice, mask.as_ref())?;
        let threshold = match threshold {
            Some(Threshold::Otsu) => self.otsu(values, &foreground)?,
            Some(Threshold::Value(value)) => Some(value),
            None => None,
        };
        if let Some(threshold) = threshold {
            // A stored 0.1 is at 0.1, although that is a little more as a double.
            let limit =
                if self.are_singles(values) { f64::from(threshold as f32) } else { threshold };
            steps.threshold(samples, *scale, limit, options.dark, &mut foreground)?;
        }
        if options.fill_holes {
            steps.fill_holes(self.lattice.with(Connectivity::Faces), &mut foreground, None)?;
        }
        // Only NaN is not at or below infinity. It is background for the distance too.
        if !values.number.is_integer() && (options.fill_holes || threshold.is_none()) {
            steps.threshold(samples, *scale, f64::INFINITY, true, &mut foreground)?;
        }
        Ok((Some(foreground), threshold))
    }

    /// Whether the values are `f32` as the caller gave them.
    fn are_singles(&self, values: &Values<S>) -> bool {
        values.number == Number::Single && self.options.sigma == 0.0 && values.scale == Scale::NONE
    }

    pub(crate) fn bins(&self, values: &Values<S>, extent: [u64; 2]) -> Bins {
        Bins::spanning(values.number, extent, self.are_singles(values))
    }

    /// `None` if there is no finite value to part.
    fn otsu(&self, values: &Values<S>, mask: &Foreground<S>) -> Result<Option<f64>> {
        let Some(extent) = self.steps.extent(&values.samples, Some(mask))? else { return Ok(None) };
        let bins = self.bins(values, extent);
        Ok(Some(bins.threshold(&self.steps.histogram(&values.samples, mask, bins)?, values.scale)))
    }

    fn flood(
        &self,
        relief: S::Relief,
        value_per_sample: f64,
        markers: Option<Regions<Labels<S>>>,
    ) -> Result<Flooded<S>> {
        let (steps, lattice) = (self.steps, self.lattice);
        let find_basins = || steps.basins(lattice, &relief);
        let minima_after_pouring = |sources: Sources<Labels<S>>| -> Result<_> {
            let basins = find_basins()?;
            Ok((steps.minima(lattice, &steps.levels(&relief, &basins, sources)?)?, Some(basins)))
        };
        let (markers, basins) = match (markers, self.options.minima) {
            (Some(markers), _) => (markers, Some(find_basins()?)),
            (None, Minima::DeeperThan(depth)) => minima_after_pouring(Sources::AboveFloors(
                (depth / value_per_sample).min(f64::MAX),
            ))?,
            (None, Minima::Deepest(count)) => minima_after_pouring(Sources::Deepest(count))?,
            // Water from every minimum rises no higher than the relief.
            (None, Minima::All) => (steps.minima(lattice, &relief)?, None),
        };

        let raised = basins
            .map(|basins| steps.levels(&relief, &basins, Sources::Markers(&markers.labels)))
            .transpose()?;
        let merges = self.options.min_voxels > 1;
        let (levels, spare) = match raised {
            Some(levels) => (levels, merges.then_some(relief)),
            None => (relief, None),
        };
        let anchors =
            self.options.lines.then(|| steps.anchors(lattice, &levels, &markers)).transpose()?;
        let labels = steps.flood(lattice, &levels, markers.labels)?;
        let relief = spare.or(merges.then_some(levels));
        Ok(Flooded { regions: Regions { labels, count: markers.count }, relief, anchors })
    }

    fn measurements(
        &self,
        sums: Sums<S>,
        name: impl Fn(usize) -> u32,
    ) -> Result<Vec<Measurements>> {
        let (steps, frame) = (self.steps, Frame { lattice: self.lattice, spacing: self.spacing });
        let (shapes, (spans, totals)) = (steps.download(sums.shapes)?, sums.brightness);
        let (spans, totals) = (steps.download(spans)?, steps.download(totals)?);
        let measure = |index: usize| {
            let values = Brightness::new(&spans[index], &totals[index]);
            Measurements::new(name(index + 1), frame, &shapes[index], values)
        };
        Ok((0..shapes.len()).map(measure).collect())
    }

    /// Says whether a label may have vanished.
    fn clean(
        &self,
        regions: &mut Regions<Labels<S>>,
        relief: Option<S::Relief>,
        anchors: Option<Anchors<S>>,
    ) -> Result<bool> {
        let (steps, lattice) = (self.steps, self.lattice);
        let Options { min_voxels, clear_border, .. } = *self.options;
        if let Some(relief) = relief {
            while steps.merge_small(lattice, &relief, regions, min_voxels)? {}
        }
        let drops = min_voxels > 1 || clear_border;
        if drops {
            steps.drop_regions(lattice, regions, min_voxels, clear_border)?;
        }
        if let Some(anchors) = anchors {
            steps.lines(lattice, regions, &anchors)?;
        }
        Ok(drops)
    }
}
