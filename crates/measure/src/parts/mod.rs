//! The tables of a volume that comes in chunks. Each chunk and each seam gives its sums, in any
//! process, and their total gives the tables. Distances do not add up, and are left out.

mod sums;

use gpuvision_interface::{Mistake, require};
use gpuvision_regions::lattice::step;
use gpuvision_regions::{Connectivity, Frame, Lattice};
use ndarray::ArrayView3;
use rayon::prelude::*;

use self::sums::{Entries, Shape, Values};
pub use self::sums::{Packed, Sums};
use crate::columns::{Body, Facts, Need, Selection};
use crate::contact::{self, Contact, Wall};
use crate::steps::{self, Steps};
use crate::surface::{Crofton, LINES};
use crate::{Columns, Error, Labelled, Measurer, Options, axes, cpu};

/// Which table is wanted, and which columns.
pub struct Plan {
    selection: Selection,
    is_of_contacts: bool,
}

/// The labels on the two sides of a seam that are one step apart.
pub struct Seam<'a> {
    /// From the first to the second, along x, y and z.
    pub step: [isize; 3],
    /// Where the first begins in the whole.
    pub origin: [u32; 3],
    pub sides: [ArrayView3<'a, u32>; 2],
}

impl Plan {
    pub fn new(options: &Options, channels: usize) -> Result<Self, Mistake> {
        let selection = Selection::new(options.columns.as_deref(), channels)?;
        require(
            options.columns.is_none() || !selection.needs(Need::Depth),
            "`columns` has inscribed_radius, which cannot be found by chunks",
        )?;
        Ok(Self { selection: selection.without(Need::Depth), is_of_contacts: options.contacts })
    }

    pub fn needs_seams(&self) -> bool {
        self.needs_walls() || self.selection.needs(Need::Surface)
    }

    fn needs_walls(&self) -> bool {
        self.is_of_contacts || self.selection.needs(Need::Neighbors)
    }

    /// The sums of the chunk that begins at `origin`.
    pub fn chunk(
        &self,
        measurer: &Measurer,
        input: &Labelled,
        origin: [u32; 3],
    ) -> Result<Sums, Error> {
        match &measurer.gpu {
            Some(gpu) => self.sum(gpu, input, origin),
            None => self.sum(&cpu::Cpu, input, origin),
        }
    }

    fn sum(&self, steps: &impl Steps, input: &Labelled, origin: [u32; 3]) -> Result<Sums, Error> {
        input.check()?;
        let lattice = Lattice::new(input.labels.dim(), Connectivity::Corners);
        let (regions, names) = steps::number(steps, lattice, input, steps.load(input.labels)?)?;
        let (mut sums, labels) = (Sums::default(), || names[1..].iter().copied());
        sums.labels.extend(labels());
        if self.selection.needs_shapes() {
            let moved = |corner: [u32; 3]| [0, 1, 2].map(|axis| corner[axis] + origin[axis]);
            sums.shapes.extend(labels().zip(steps.shapes(lattice, &regions)?).map(
                |(label, it)| {
                    let (lower, upper) = (moved(it.lower()), moved(it.upper()));
                    Shape { moments: it.moments().moved(origin), lower, upper, label: label.into() }
                },
            ));
        }
        if self.selection.needs(Need::Surface) {
            sums.entries.extend(
                labels().zip(steps.entries(lattice, &regions)?).map(|(label, it)| Entries {
                    label: label.into(),
                    counts: it.0.map(i64::from),
                }),
            );
        }
        for (index, channel) in input.channels.iter().enumerate() {
            if self.selection.needs(Need::Channel(index)) {
                let found = labels().zip(steps::brightness(steps, lattice, &regions, channel)?);
                let channel = index as u32;
                sums.values.extend(found.map(|(label, brightness)| Values {
                    channel,
                    label,
                    brightness,
                }));
            }
        }
        if self.needs_walls() {
            let wall = |it: &Contact| Wall::new(it, |number| names[number]).moved(origin);
            sums.walls.extend(steps.contacts(lattice, &regions, None)?.iter().map(wall));
        }
        Ok(sums)
    }

    /// What the chunks could not see. Each two neighbouring voxels must be in only one seam.
    pub fn seams(&self, seams: &[Seam]) -> Sums {
        let mut sums = Sums::default();
        for seam in seams {
            if self.selection.needs(Need::Surface) {
                seam.take_back_entries(&mut sums.entries);
            }
            if self.needs_walls() {
                seam.add_walls(&mut sums.walls);
            }
        }
        sums.merged()
    }

    /// From the [`Sums::total`] of a whole volume.
    pub fn table(&self, frame: Frame, sums: Sums) -> Columns {
        if self.is_of_contacts {
            return contact::table(&sums.walls, frame, false);
        }
        let mut facts = Facts::new(frame, None, [&[0], &sums.labels[..]].concat());
        let body = |&Shape { moments, lower, upper, .. }: &Shape| Body {
            voxels: moments.voxels(),
            centroid: moments.centroid(),
            lower,
            upper,
        };
        facts.bodies = sums.shapes.par_iter().map(body).collect();
        if self.selection.needs(Need::Axes) {
            facts.axes =
                sums.shapes.par_iter().map(|it| axes::lengths(frame, &it.moments)).collect();
        }
        let crofton = Crofton::new(frame);
        facts.surfaces = sums.entries.iter().map(|it| crofton.surface(it.counts)).collect();
        for Values { channel, brightness, .. } in sums.values {
            facts.channels.entry(channel as usize).or_default().push(brightness);
        }
        facts.neighbors = vec![0; sums.labels.len()];
        for label in sums.walls.iter().flat_map(|wall| wall.labels) {
            facts.neighbors[sums.labels.partition_point(|&it| it < label)] += 1;
        }
        self.selection.table(&facts)
    }
}

impl Seam<'_> {
    fn take_back_entries(&self, entries: &mut Vec<Entries>) {
        let is_along = |&line: &u32| [self.step, self.step.map(|it| -it)].contains(&step(line));
        let Some(line) = (0..LINES as u32).find(is_along) else { return };
        let [first, second] = self.sides;
        ndarray::azip!((&a in first, &b in second) if a == b && a != 0 {
            if entries.last().is_none_or(|last| last.label != u64::from(a)) {
                entries.push(Entries { label: a.into(), counts: [0; LINES] });
            }
            entries.last_mut().expect("there is one").counts[line as usize] -= 1;
        });
    }

    fn add_walls(&self, walls: &mut Vec<Wall>) {
        let is_across =
            |&axis: &usize| self.step.map(isize::abs) == [0, 1, 2].map(|it| (it == axis).into());
        let Some(axis) = (0..3).find(is_across) else { return };
        let [first, second] = self.sides;
        let mut later = self.origin;
        later[axis] += u32::from(self.step[axis] > 0);
        ndarray::azip!((index (z, y, x), &a in first, &b in second) if a != b && a != 0 && b != 0 {
            let position = [x, y, z].map(|at| at as u32);
            let face = Contact::of_face(Contact::pair_of(a, b), position, axis, 0.0);
            walls.push(Wall::new(&face, |label| label as u32).moved(later));
        });
    }
}
