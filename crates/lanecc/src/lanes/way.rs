//! The two ways in which a lane grows.

use super::fit::Section;

#[derive(Clone, Copy)]
pub(super) enum Way {
    Up,
    Down,
}

impl Way {
    pub(super) fn step(self, y: u32, rows: u32) -> Option<u32> {
        match self {
            Self::Up => y.checked_sub(rows),
            Self::Down => y.checked_add(rows),
        }
    }

    /// A piece's sections from row `y` on, nearest first.
    pub(super) fn onward(
        self,
        sections: &[Section],
        y: u32,
    ) -> impl ExactSizeIterator<Item = &Section> {
        let at = (y - sections[0].y) as usize;
        let count = match self {
            Self::Up => at + 1,
            Self::Down => sections.len() - at,
        };
        (0..count).map(move |rows| match self {
            Self::Up => &sections[at - rows],
            Self::Down => &sections[at + rows],
        })
    }
}
