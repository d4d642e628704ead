//! The regions' columns: what each needs, and how it follows from that.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use gpuvision_interface::Mistake;
use gpuvision_regions::{Brightness, Frame, Shape};
use rayon::prelude::*;

use self::Read::{Bool, Count, Float, Integer};
use crate::{Columns, Values};

/// What has been found of each region. A list that no column needs stays empty.
pub(crate) struct Facts {
    frame: Frame,
    to_world: Option<[[f64; 4]; 3]>,
    /// The label of each number, from 0.
    pub(crate) names: Vec<u32>,
    pub(crate) bodies: Vec<Body>,
    pub(crate) axes: Vec<[f64; 3]>,
    pub(crate) surfaces: Vec<f64>,
    pub(crate) deepest: Vec<f64>,
    pub(crate) neighbors: Vec<u32>,
    pub(crate) channels: BTreeMap<usize, Vec<Brightness>>,
}

pub(crate) struct Body {
    pub(crate) voxels: u64,
    pub(crate) centroid: [f64; 3],
    pub(crate) lower: [u32; 3],
    pub(crate) upper: [u32; 3],
}

impl Body {
    pub(crate) fn of(shape: &Shape) -> Self {
        let (voxels, centroid) = (shape.voxels().into(), shape.centroid());
        Self { voxels, centroid, lower: shape.lower(), upper: shape.upper() }
    }
}

impl Facts {
    pub(crate) fn new(frame: Frame, to_world: Option<[[f64; 4]; 3]>, names: Vec<u32>) -> Self {
        let (bodies, axes, surfaces, deepest, neighbors, channels) = Default::default();
        Self { frame, to_world, names, bodies, axes, surfaces, deepest, neighbors, channels }
    }

    fn world(&self, row: usize) -> [f64; 3] {
        self.to_world.map_or([f64::NAN; 3], |rows| Frame::in_world(rows, self.bodies[row].centroid))
    }

    fn touches_border(&self, row: usize) -> bool {
        self.frame.touches_border(self.bodies[row].lower, self.bodies[row].upper)
    }

    fn sphericity(&self, row: usize) -> f64 {
        let diameter = self.frame.diameter(self.bodies[row].voxels);
        PI * diameter.powi(self.frame.lattice.dimensions() as i32 - 1) / self.surfaces[row]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    Name,
    Shape,
    Axes,
    Surface,
    Depth,
    Neighbors,
    Channel(usize),
}

/// How a column's cell is read from the facts and a row.
#[derive(Clone, Copy)]
enum Read {
    Integer(fn(&Facts, usize) -> u32),
    Count(fn(&Facts, usize) -> u64),
    Float(fn(&Facts, usize) -> f64),
    Bool(fn(&Facts, usize) -> bool),
    Value(usize, OfBrightness),
}

type OfBrightness = fn(&Brightness) -> f64;

#[rustfmt::skip]
const OF_SHAPE: &[(&str, Need, Read)] = &[
    ("label", Need::Name, Integer(|all, row| all.names[row + 1])),
    ("voxels", Need::Shape, Count(|all, row| all.bodies[row].voxels)),
    ("volume", Need::Shape, Float(|all, row| all.frame.volume(all.bodies[row].voxels))),
    ("centroid_x", Need::Shape, Float(|all, row| all.bodies[row].centroid[0])),
    ("centroid_y", Need::Shape, Float(|all, row| all.bodies[row].centroid[1])),
    ("centroid_z", Need::Shape, Float(|all, row| all.bodies[row].centroid[2])),
    ("min_x", Need::Shape, Integer(|all, row| all.bodies[row].lower[0])),
    ("min_y", Need::Shape, Integer(|all, row| all.bodies[row].lower[1])),
    ("min_z", Need::Shape, Integer(|all, row| all.bodies[row].lower[2])),
    ("max_x", Need::Shape, Integer(|all, row| all.bodies[row].upper[0])),
    ("max_y", Need::Shape, Integer(|all, row| all.bodies[row].upper[1])),
    ("max_z", Need::Shape, Integer(|all, row| all.bodies[row].upper[2])),
    ("touches_border", Need::Shape, Bool(Facts::touches_border)),
    ("diameter", Need::Shape, Float(|all, row| all.frame.diameter(all.bodies[row].voxels))),
    ("world_x", Need::Shape, Float(|all, row| all.world(row)[0])),
    ("world_y", Need::Shape, Float(|all, row| all.world(row)[1])),
    ("world_z", Need::Shape, Float(|all, row| all.world(row)[2])),
    ("surface", Need::Surface, Float(|all, row| all.surfaces[row])),
    ("sphericity", Need::Surface, Float(Facts::sphericity)),
    ("major_axis", Need::Axes, Float(|all, row| all.axes[row][0])),
    ("middle_axis", Need::Axes, Float(|all, row| all.axes[row][1])),
    ("minor_axis", Need::Axes, Float(|all, row| all.axes[row][2])),
    ("inscribed_radius", Need::Depth, Float(|all, row| all.deepest[row].sqrt())),
    ("neighbors", Need::Neighbors, Integer(|all, row| all.neighbors[row])),
];

/// Each of these is a column for each channel, with its number.
const OF_CHANNEL: [(&str, OfBrightness); 5] = [
    ("mean", |values| values.mean),
    ("std", |values| values.deviation),
    ("min", |values| values.min),
    ("max", |values| values.max),
    ("sum", |values| values.sum),
];

/// Some columns, in their order.
pub(crate) struct Selection(Vec<(String, Need, Read)>);

impl Selection {
    /// `label` and these names, or else all columns of so many channels.
    pub(crate) fn new(names: Option<&[String]>, channels: usize) -> Result<Self, Mistake> {
        let every = || {
            let numbered = |channel| OF_CHANNEL.map(|(name, _)| format!("{name}_{channel}"));
            OF_SHAPE
                .iter()
                .map(|&(name, ..)| name.to_owned())
                .chain((0..channels).flat_map(numbered))
                .collect()
        };
        let mut selection = Self(Vec::new());
        for name in ["label".to_owned()].into_iter().chain(names.map_or_else(every, <[_]>::to_vec))
        {
            if name != "file" && selection.0.iter().all(|(taken, ..)| *taken != name) {
                let (need, read) = find(&name, channels)?;
                selection.0.push((name, need, read));
            }
        }
        Ok(selection)
    }

    pub(crate) fn needs(&self, need: Need) -> bool {
        self.0.iter().any(|&(_, own, _)| own == need)
    }

    pub(crate) fn needs_shapes(&self) -> bool {
        [Need::Shape, Need::Axes, Need::Surface].into_iter().any(|need| self.needs(need))
    }

    /// Leaves out the columns that have this need.
    pub(crate) fn without(mut self, need: Need) -> Self {
        self.0.retain(|&(_, own, _)| own != need);
        self
    }

    pub(crate) fn table(&self, facts: &Facts) -> Columns {
        let rows = || 0..facts.names.len() - 1;
        let column = |(name, _, read): &(String, Need, Read)| {
            let values = match *read {
                Integer(read) => {
                    Values::Integers(rows().map(|row| read(facts, row).into()).collect())
                }
                Count(read) => {
                    Values::Integers(rows().map(|row| read(facts, row) as i64).collect())
                }
                Float(read) => floats(rows().map(|row| read(facts, row))),
                Bool(read) => Values::Bools(rows().map(|row| read(facts, row)).collect()),
                Read::Value(channel, read) => {
                    floats(facts.channels.get(&channel).into_iter().flatten().map(read))
                }
            };
            (name.clone(), values)
        };
        Columns::new(self.0.par_iter().with_max_len(1).map(column).collect())
    }
}

/// A number that is not finite is an empty cell.
pub(crate) fn floats(values: impl Iterator<Item = f64>) -> Values {
    Values::Floats(values.map(|value| if value.is_finite() { value } else { f64::NAN }).collect())
}

fn find(name: &str, channels: usize) -> Result<(Need, Read), Mistake> {
    if let Some(&(_, need, read)) = OF_SHAPE.iter().find(|(known, ..)| *known == name) {
        return Ok((need, read));
    }
    let numbered = name.split_once('_').and_then(|(word, number)| {
        Some((OF_CHANNEL.iter().find(|(known, _)| *known == word)?.1, number.parse().ok()?))
    });
    match numbered {
        Some((read, channel)) if channel < channels => {
            Ok((Need::Channel(channel), Read::Value(channel, read)))
        }
        Some((_, channel)) => {
            Err(Mistake(format!("`columns` has {name}, but `image` gives no channel {channel}")))
        }
        None => {
            let plain = OF_SHAPE.iter().map(|&(name, ..)| name.to_owned());
            let known: Vec<_> =
                plain.chain(OF_CHANNEL.map(|(name, _)| format!("{name}_N"))).collect();
            Err(Mistake(format!("`columns` has {name:?}, which is none of {}", known.join(", "))))
        }
    }
}
