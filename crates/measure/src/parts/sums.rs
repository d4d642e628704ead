//! Sums over some of a volume's voxels, which add up to those of the whole.

use bytemuck::{Pod, Zeroable, cast_slice, pod_collect_to_vec};
use gpuvision_regions::{Brightness, Moments};
use rayon::prelude::*;

use crate::contact::Wall;
use crate::merging::merge_sorted;
use crate::surface::LINES;

/// What a chunk or a seam adds to the tables. A list that no column needs stays empty.
#[derive(Default)]
pub struct Sums {
    pub(super) labels: Vec<u32>,
    pub(super) shapes: Vec<Shape>,
    pub(super) entries: Vec<Entries>,
    pub(super) values: Vec<Values>,
    pub(super) walls: Vec<Wall>,
}

/// [`Sums`] as bytes, for another process of the same build.
pub type Packed<Bytes> = [Bytes; 5];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Shape {
    pub(super) moments: Moments,
    pub(super) lower: [u32; 3],
    pub(super) upper: [u32; 3],
    pub(super) label: u64,
}

/// Those of a seam are negative: a chunk counts each line as entering where it crosses one.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entries {
    pub(super) label: u64,
    pub(super) counts: [i64; LINES],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Values {
    pub(super) channel: u32,
    pub(super) label: u32,
    pub(super) brightness: Brightness,
}

impl Sums {
    pub fn packed(&self) -> Packed<&[u8]> {
        let Self { labels, shapes, entries, values, walls } = self;
        [
            cast_slice(labels),
            cast_slice(shapes),
            cast_slice(entries),
            cast_slice(values),
            cast_slice(walls),
        ]
    }

    pub fn total<'a>(parts: impl IntoIterator<Item = Packed<&'a [u8]>>) -> Self {
        let mut all = Self::default();
        for [labels, shapes, entries, values, walls] in parts {
            all.labels.append(&mut pod_collect_to_vec(labels));
            all.shapes.append(&mut pod_collect_to_vec(shapes));
            all.entries.append(&mut pod_collect_to_vec(entries));
            all.values.append(&mut pod_collect_to_vec(values));
            all.walls.append(&mut pod_collect_to_vec(walls));
        }
        all.merged()
    }

    /// With each label or pair once, rising.
    pub(super) fn merged(mut self) -> Self {
        merge(&mut self.labels, |&label| label, |_, _| ());
        merge(&mut self.shapes, |it| it.label, Shape::add);
        merge(&mut self.entries, |it| it.label, Entries::add);
        merge(&mut self.values, |it| (it.channel, it.label), Values::add);
        merge(&mut self.walls, |it| it.labels, Wall::add);
        self
    }
}

impl Shape {
    fn add(&mut self, other: &Self) {
        self.moments.add(&other.moments);
        self.lower = [0, 1, 2].map(|axis| self.lower[axis].min(other.lower[axis]));
        self.upper = [0, 1, 2].map(|axis| self.upper[axis].max(other.upper[axis]));
    }
}

impl Entries {
    fn add(&mut self, other: &Self) {
        self.counts.iter_mut().zip(other.counts).for_each(|(count, more)| *count += more);
    }
}

impl Values {
    fn add(&mut self, other: &Self) {
        self.brightness.add(&other.brightness);
    }
}

/// The sort is stable, so floats are added in the order of the chunks.
fn merge<T: Send, Key: Ord>(parts: &mut Vec<T>, key: fn(&T) -> Key, add: fn(&mut T, &T)) {
    parts.par_sort_by_key(key);
    merge_sorted(parts, key, add);
}
