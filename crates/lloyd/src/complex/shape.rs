//! One cell's loops of vertices.

/// What lies beyond a loop: the rank of the cell that has it too, or one of the constants.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Across(pub(super) u32);

impl Across {
    /// A neighbour's image in a periodic box.
    pub(super) const IMAGE: Self = Self(u32::MAX - 1);
    pub(super) const SURFACE: Self = Self(u32::MAX);

    pub(super) fn is_shared(self) -> bool {
        self.0 < Self::IMAGE.0
    }
}

/// The loops turn anticlockwise as seen from outside, but around a hole. Those of one wall are
/// together.
#[derive(Default)]
pub(super) struct Shape {
    pub(super) corners: Vec<u32>,
    /// With each one's number of corners.
    loops: Vec<(Across, u32)>,
    /// Whether it may be anything but one convex piece with a loop for each face.
    pub(super) is_irregular: bool,
}

impl Shape {
    pub(super) fn with_room_for(corners: usize) -> Self {
        Self {
            corners: Vec::with_capacity(corners),
            loops: Vec::with_capacity(corners / 3),
            is_irregular: false,
        }
    }

    pub(super) fn push(&mut self, across: Across, corners: &[u32]) {
        self.corners.extend(corners);
        self.loops.push((across, corners.len() as u32));
    }

    /// A copy with no room to spare, since there may be millions.
    pub(super) fn compact(&self) -> Self {
        Self { corners: self.corners.clone(), loops: self.loops.clone(), ..*self }
    }

    pub(super) fn loops(&self) -> impl ExactSizeIterator<Item = (Across, &[u32])> {
        let mut start = 0;
        self.loops.iter().map(move |&(across, len)| {
            start += len as usize;
            (across, &self.corners[start - len as usize..start])
        })
    }
}

/// The segments around a loop.
pub(super) fn sides(corners: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    (0..corners.len()).map(|at| [corners[at], *corners.get(at + 1).unwrap_or(&corners[0])])
}
