//! The steps of a measurement, and their order.

use bytemuck::Pod;
use gpuvision_cuda::{Gpu, Result, Stopwatch, Timings, View};
use gpuvision_interface::Columns;
use gpuvision_regions::{
    Brightness, Connectivity, Frame, Lattice, Numbered, Regions, Scale, Shape, Span, Totals,
    not_a_label,
};
use rayon::prelude::*;

use crate::columns::{Body, Facts, Need, Selection};
use crate::contact::{self, Contact, Wall};
use crate::surface::{Crofton, Entries};
use crate::{Channel, Error, Labelled, Options, axes};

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

    let (regions, names) = number(steps, lattice, input, labels)?;
    let mut facts = Facts::new(frame, input.to_world, names);
    let shapes = selection.needs_shapes().then(|| steps.shapes(lattice, &regions)).transpose()?;
    let shapes = shapes.unwrap_or_default();
    if selection.needs(Need::Surface) {
        let crofton = Crofton::new(frame);
        facts.surfaces =
            steps.entries(lattice, &regions)?.iter().map(|it| crofton.surface(it.0)).collect();
    }
    let (mut bodies, mut lengths) = Default::default();
    rayon::in_place_scope(|scope| {
        // The host finds the axes while a GPU sums the values.
        scope.spawn(|_| {
            bodies = shapes.par_iter().map(Body::of).collect();
            if selection.needs(Need::Axes) {
                lengths = shapes.par_iter().map(|it| axes::lengths(frame, &it.moments())).collect();
            }
        });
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
    (facts.bodies, facts.axes) = (bodies, lengths);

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
    let walls = || -> Vec<_> {
        contacts.par_iter().map(|it| Wall::new(it, |number| facts.names[number])).collect()
    };
    let (regions, contacts) = rayon::join(
        || selection.table(&facts),
        || options.contacts.then(|| contact::table(&walls(), frame, true)),
    );
    stopwatch.computed()?;
    Ok(Measurements { regions, contacts, timings: stopwatch.downloaded()? })
}

/// The regions by number, and the label of each number from 0.
pub(crate) fn number<S: Steps>(
    steps: &S,
    lattice: Lattice,
    input: &Labelled,
    labels: S::Samples<'_>,
) -> std::result::Result<(Regions<Labels<S>>, Vec<u32>), Error> {
    match steps.number(labels)? {
        Numbered::Labels(regions, names) => Ok((regions, steps.download(names)?)),
        Numbered::Invalid(voxel) => {
            Err(Error::Labels(format!("labels {}", not_a_label(input.labels, lattice, voxel)?)))
        }
    }
}

pub(crate) fn brightness<S: Steps>(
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

/// The tables of one array of labels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measurements {
    /// A row for each label that is present, rising.
    pub regions: Columns,
    /// A row for each two labels that share a face, if [`Options::contacts`] is set.
    pub contacts: Option<Columns>,
    /// Where the time went.
    pub timings: Timings,
}
