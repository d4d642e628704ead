//! Voxels and their neighbours.
//!
//! Direction `9 (dz + 1) + 3 (dy + 1) + dx + 1` is one bit of a mask, so the bits are in raster
//! order.

use bytemuck::{Pod, Zeroable};

/// The directions toward voxels that come earlier in raster order.
pub const EARLIER: u32 = (1 << 13) - 1;
pub(crate) const TOWARD_LOW_X: u32 = 0x124_9249;
pub(crate) const TOWARD_LOW_Y: u32 = 0x01c_0e07;
const TOWARD_LOW_Z: u32 = 0x000_01ff;

/// Which voxels are neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Connectivity {
    /// The 6 that share a face; 4 in a picture.
    Faces,
    /// The 18 that share a face or an edge; 8 in a picture.
    Edges,
    /// All 26; 8 in a picture.
    #[default]
    Corners,
}

/// `Lattice` in `kernels/regions/lattice.cuh`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Lattice {
    /// Along x.
    pub width: u32,
    /// Along y.
    pub height: u32,
    /// Along z; 1 in a picture.
    pub depth: u32,
    pub(crate) neighbours: u32,
}

/// `Axis` in `kernels/regions/lattice.cuh`: the lines of a volume in one direction.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Axis {
    /// The length of a step.
    pub spacing: f64,
    /// The voxels of a line.
    pub length: u32,
    /// What a step adds to a voxel's index.
    pub stride: u32,
}

/// The `[dx, dy, dz]` of a direction.
pub fn step(direction: u32) -> [isize; 3] {
    [direction % 3, direction / 3 % 3, direction / 9].map(|digit| digit as isize - 1)
}

/// The set bits of a mask, from the lowest. Directions and columns thus come in raster order.
#[inline]
pub fn each(mask: impl Into<u64>) -> impl Iterator<Item = u32> {
    let mut mask = mask.into();
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros())?;
        mask &= mask - 1;
        Some(bit)
    })
}

impl Lattice {
    /// For an array of this shape, indexed `(z, y, x)`.
    pub fn new((depth, height, width): (usize, usize, usize), connectivity: Connectivity) -> Self {
        Self { width: width as u32, height: height as u32, depth: depth as u32, neighbours: 0 }
            .with(connectivity)
    }

    /// The same voxels with other neighbours.
    pub fn with(self, connectivity: Connectivity) -> Self {
        let most_axes = match connectivity {
            Connectivity::Faces => 1,
            Connectivity::Edges => 2,
            Connectivity::Corners => 3,
        };
        let is_neighbour = |&direction: &u32| {
            (1..=most_axes).contains(&step(direction).map(isize::abs).iter().sum::<isize>())
        };
        Self {
            neighbours: (0..27).filter(is_neighbour).map(|direction| 1 << direction).sum(),
            ..self
        }
    }

    /// The same voxels as frames, each of which touches no other.
    pub fn with_planes_apart(self) -> Self {
        Self { neighbours: self.neighbours & TOWARD_LOW_Z << 9, ..self }
    }

    /// The number of its frames; a volume is one.
    pub fn frames(&self) -> usize {
        if self.neighbours & TOWARD_LOW_Z == 0 { self.depth as usize } else { 1 }
    }

    /// The lengths of z, y and x.
    pub fn dim(&self) -> (usize, usize, usize) {
        (self.depth as usize, self.height as usize, self.width as usize)
    }

    /// 2 in a picture, and else 3.
    pub fn dimensions(&self) -> usize {
        if self.depth == 1 { 2 } else { 3 }
    }

    /// Whether voxels of one plane touch at their corners.
    pub(crate) fn has_diagonals(&self) -> bool {
        self.neighbours >> 9 & 1 == 1
    }

    /// The rows of all planes.
    pub fn rows(&self) -> usize {
        self.height as usize * self.depth as usize
    }

    /// The number of voxels.
    pub fn count(&self) -> usize {
        self.width as usize * self.rows()
    }

    /// The axes z, y and x, given the spacing along x, y and z.
    pub fn axes(&self, [x, y, z]: [f64; 3]) -> [Axis; 3] {
        [
            (z, self.depth, self.width * self.height),
            (y, self.height, self.width),
            (x, self.width, 1),
        ]
        .map(|(spacing, length, stride)| Axis { spacing, length, stride })
    }

    /// Whether a whole row lies in one of the volume's faces. A picture has no faces in z.
    pub fn row_on_border(&self, row: usize) -> bool {
        let (y, z) = (row as u32 % self.height, row as u32 / self.height);
        y == 0 || y == self.height - 1 || (self.depth > 1 && (z == 0 || z == self.depth - 1))
    }

    /// The directions in which the voxels in the middle of a row have a neighbour.
    #[inline]
    pub fn row_directions(&self, row: usize) -> u32 {
        let (y, z) = (row as u32 % self.height, row as u32 / self.height);
        self.neighbours
            & !outside(y, self.height, TOWARD_LOW_Y, 6)
            & !outside(z, self.depth, TOWARD_LOW_Z, 18)
    }

    /// The directions in which a voxel has a neighbour.
    #[inline]
    pub fn directions(&self, voxel: u32) -> u32 {
        self.row_directions((voxel / self.width) as usize)
            & !outside(voxel % self.width, self.width, TOWARD_LOW_X, 2)
    }

    /// A voxel's `[x, y, z]`.
    #[inline]
    pub fn position(&self, voxel: u32) -> [u32; 3] {
        [voxel % self.width, voxel / self.width % self.height, voxel / self.width / self.height]
    }

    /// Whether two voxels touch.
    #[inline]
    pub fn are_neighbours(&self, a: u32, b: u32) -> bool {
        let (from, to) = (self.position(a), self.position(b));
        let [dx, dy, dz] = [0, 1, 2].map(|axis| (to[axis] + 1).wrapping_sub(from[axis]));
        dx < 3 && dy < 3 && dz < 3 && self.neighbours >> (9 * dz + 3 * dy + dx) & 1 == 1
    }

    /// What each direction adds to a voxel's index, wrapping.
    pub fn offsets(&self) -> [u32; 27] {
        std::array::from_fn(|direction| {
            let [dx, dy, dz] = step(direction as u32);
            ((dz * self.height as isize + dy) * self.width as isize + dx) as u32
        })
    }
}

/// The directions that leave an axis from this position.
#[inline]
fn outside(position: u32, length: u32, toward_low: u32, shift_to_high: u32) -> u32 {
    (u32::from(position == 0) * toward_low)
        | (u32::from(position == length - 1) * (toward_low << shift_to_high))
}
