//! The steps of a measurement, and their order.

use bytemuck::Pod;
use gpuvision_cuda::{Gpu, Result, Stopwatch, View};
use gpuvision_regions::{
    Brightness, Connectivity, Frame, Lattice, Numbered, Regions, Scale, Shape, Span, Totals,
    not_a_label,
};
use rayon::prelude::*;

use crate::columns::{Facts, Need, Selection};
use crate::contact::{self, Contact};
use crate::surface::{Crofton, Entries};
use crate::{Channel, Error, Labelled, Measurements, Options, axes};

pub(crate) type Labels<S> = <S as Steps>::Array<u32>;
/// The square of each voxel's distance to the background.
pub(crate) type Squares<S> = <S as Steps>::Array<f64>;

/// What a device does. Each step is defined by its result. Tables have an entry for each region from
/// number 1, and come back to the host.
pub(crate) trait Steps {
    type Samples<'a>;
    type Array<T>;

    fn gpu(&self) -> Option<&Gpu>;

    fn load<'a>(&self, view: &'a View) -> Result<Self::Samples<'a>>;

    fn download<T: Pod>(&self, array: Self::Array<T>) -> Result<Vec<T>>;

    fn number(&self, labels: Self::Samples<'_>) -> Result<Numbered<Labels<Self>>>;

    fn shapes(&self, lattice: Lattice, regions: &Regions<Labels<Self>>) -> Result<Vec<Shape>>;

    fn brightness(
        &self,
        lattice: Lattice,
        regions: &Regions<Labels<Self>>,
        samples: &Self::Samples<'_>,
        scale: Scale,
    ) -> Result<(Vec<Span>, Vec<Totals>)>;

    /// For each earlier direction, how many of a region's voxels have no voxel of it that way.
    fn entries(&self, lattice: Lattice, regions: &Regions<Labels<Self>>) -> Result<Vec<Entries>>;

    fn squares(&self, frame: Frame, labels: &Labels<Self>) -> Result<Squares<Self>>;

    /// The greatest square in each region.
    fn deepest(
        &self,
        lattice: Lattice,
        regions: &Regions<Labels<Self>>,
        squares: &Squares<Self>,
    ) -> Result<Vec<f64>>;

    /// The contacts in the order of their pairs. With no squares their throats are 0.
    fn contacts(
        &self,
        lattice: Lattice,
        regions: &Regions<Labels<Self>>,
        squares: Option<&Squares<Self>>,
    ) -> Result<Vec<Contact>>;
}

pub(crate) fn run<S: Steps>(
    steps: &S,
    input: &Labelled,
    options: &Options,
) -> std::result::Result<Measurements, Error> {
    input.check()?;
    let selection = Selection::new(options.columns.as_deref(), input.channels.len())?;
    let lattice = Lattice::new(input.labels.dim(), Connectivity::Corners);
    let frame = Frame { lattice, spacing: input.spacing };

    let mut stopwatch = Stopwatch::start(steps.gpu())?;
    let labels = steps.load(input.labels)?;
    stopwatch.uploaded()?;

    let (regions, names) = match steps.number(labels)? {
        Numbered::Labels(regions, names) => (regions, steps.download(names)?),
        Numbered::Invalid(voxel) => {
            return Err(Error::Labels(format!(
                "labels {}",
                not_a_label(input.labels, lattice, voxel)?
            )));
        }
    };
    let mut facts = Facts::new(frame, input.to_world, names);
    if selection.needs(Need::Shape) || selection.needs(Need::Axes) || selection.needs(Need::Surface)
    {
        facts.shapes = steps.shapes(lattice, &regions)?;
    }
    if selection.needs(Need::Surface) {
        let crofton = Crofton::new(frame);
        facts.surfaces =
            steps.entries(lattice, &regions)?.iter().map(|it| crofton.surface(it)).collect();
    }
    let (shapes, mut lengths) = (&facts.shapes, Vec::new());
    rayon::in_place_scope(|scope| {
        // The host finds the axes while a GPU sums the values.
        if selection.needs(Need::Axes) {
            scope.spawn(|_| {
                lengths = shapes.par_iter().map(|shape| axes::lengths(frame, shape)).collect()
            });
        }
        let wanted = input
            .channels
            .iter()
            .enumerate()
            .filter(|&(index, _)| selection.needs(Need::Channel(index)));
        for (index, channel) in wanted {
            facts.channels.insert(index, brightness(steps, lattice, &regions, channel)?);
        }
        Result::Ok(())
    })?;
    facts.axes = lengths;

    let needs_squares = options.contacts || selection.needs(Need::Depth);
    let squares = needs_squares.then(|| steps.squares(frame, &regions.labels)).transpose()?;
    if let Some(squares) = squares.as_ref().filter(|_| selection.needs(Need::Depth)) {
        facts.deepest = steps.deepest(lattice, &regions, squares)?;
    }
    let mut contacts = Vec::new();
    if options.contacts || selection.needs(Need::Neighbors) {
        contacts =
            steps.contacts(lattice, &regions, squares.as_ref().filter(|_| options.contacts))?;
        facts.neighbors = contact::neighbors(&contacts, regions.count);
    }
    let (regions, contacts) = rayon::join(
        || selection.table(&facts),
        || options.contacts.then(|| contact::table(&contacts, frame, &facts.names)),
    );
    stopwatch.computed()?;
    Ok(Measurements { regions, contacts, timings: stopwatch.downloaded()? })
}

fn brightness<S: Steps>(
    steps: &S,
    lattice: Lattice,
    regions: &Regions<Labels<S>>,
    channel: &Channel,
) -> Result<Vec<Brightness>> {
    let scale = Scale { slope: channel.slope, intercept: channel.intercept };
    let (spans, totals) =
        steps.brightness(lattice, regions, &steps.load(&channel.samples)?, scale)?;
    Ok(spans.par_iter().zip(&totals).map(|(span, totals)| Brightness::new(span, totals)).collect())
}
