//! The faces that two regions share, and their table.

use bytemuck::{Pod, Zeroable};
use gpuvision_regions::Frame;
use rayon::prelude::*;

use crate::columns::floats;
use crate::{Columns, Values};

/// `Contact` in `kernels/measure/contacts.cu`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Contact {
    /// The lower region's number in the high half, and the other's in the low.
    pub(crate) pair: u64,
    /// The sum of the positions of each face's later voxel.
    positions: [u64; 3],
    /// The square of its radius.
    throat: f64,
    /// Those across x, y and z.
    faces: [u32; 3],
    padding: u32,
}

impl Contact {
    #[inline]
    pub(crate) fn pair_of(a: u32, b: u32) -> u64 {
        u64::from(a.min(b)) << 32 | u64::from(a.max(b))
    }

    /// The face before a voxel along an axis.
    #[inline]
    pub(crate) fn of_face(pair: u64, position: [u32; 3], axis: usize, throat: f64) -> Self {
        let faces = [0, 1, 2].map(|across| u32::from(across == axis));
        Self { pair, positions: position.map(u64::from), throat, faces, padding: 0 }
    }

    #[inline]
    pub(crate) fn add(&mut self, other: &Self) {
        for axis in 0..3 {
            self.positions[axis] += other.positions[axis];
            self.faces[axis] += other.faces[axis];
        }
        self.throat = self.throat.max(other.throat);
    }

    fn numbers(&self) -> [usize; 2] {
        [self.pair >> 32, self.pair & u64::from(u32::MAX)].map(|number| number as usize)
    }
}

/// A contact between two labels, in a volume of any size.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Wall {
    pub(crate) labels: [u32; 2],
    positions: [u64; 3],
    faces: [u64; 3],
    throat: f64,
}

impl Wall {
    /// `name` gives a region's label by its number.
    pub(crate) fn new(contact: &Contact, name: impl Fn(usize) -> u32) -> Self {
        let Contact { positions, throat, faces, .. } = *contact;
        Self { labels: contact.numbers().map(name), positions, faces: faces.map(u64::from), throat }
    }

    pub(crate) fn moved(self, by: [u32; 3]) -> Self {
        let position = |axis: usize| self.positions[axis] + u64::from(by[axis]) * self.count();
        Self { positions: [0, 1, 2].map(position), ..self }
    }

    /// Its throat is not known in parts.
    pub(crate) fn add(&mut self, other: &Self) {
        for axis in 0..3 {
            self.positions[axis] += other.positions[axis];
            self.faces[axis] += other.faces[axis];
        }
    }

    fn count(&self) -> u64 {
        self.faces.iter().sum()
    }

    fn area(&self, frame: Frame) -> f64 {
        (0..3).map(|axis| self.faces[axis] as f64 * (frame.voxel() / frame.spacing[axis])).sum()
    }

    fn centroid(&self, axis: usize) -> f64 {
        (self.positions[axis] as f64 - self.faces[axis] as f64 / 2.0) / self.count() as f64
    }
}

/// How many contacts each of so many regions has.
pub(crate) fn neighbors(contacts: &[Contact], regions: u32) -> Vec<u32> {
    let mut counts = vec![0; regions as usize];
    contacts.iter().flat_map(Contact::numbers).for_each(|number| counts[number - 1] += 1);
    counts
}

pub(crate) fn table(walls: &[Wall], frame: Frame, has_throats: bool) -> Columns {
    let all = || walls.iter();
    let labels = |side: usize| Values::Integers(all().map(|it| it.labels[side].into()).collect());
    let centroids = |axis| floats(all().map(|it| it.centroid(axis)));
    let columns: [(&str, &(dyn Fn() -> Values + Sync)); 8] = [
        ("label", &|| labels(0)),
        ("neighbor", &|| labels(1)),
        ("faces", &|| Values::Integers(all().map(|it| it.count() as i64).collect())),
        ("area", &|| floats(all().map(|it| it.area(frame)))),
        ("centroid_x", &|| centroids(0)),
        ("centroid_y", &|| centroids(1)),
        ("centroid_z", &|| centroids(2)),
        ("throat_radius", &|| floats(all().map(|it| it.throat.sqrt()))),
    ];
    let wanted = columns[..columns.len() - usize::from(!has_throats)].par_iter();
    Columns::new(wanted.map(|(name, values)| ((*name).to_owned(), values())).collect())
}
