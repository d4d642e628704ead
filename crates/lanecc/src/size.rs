//! Which components are large enough to be kept.

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};
use gpuvision_regions::Shape;

use crate::{Component, Options};

/// `Size` in `kernels/lanecc/filter.cu`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Size {
    area: u32,
    /// The longest side of its box.
    extent: u32,
}

impl Size {
    pub(crate) fn of(component: Component) -> Self {
        let bounds = component.bounds();
        Self { area: component.area(), extent: bounds.width.max(bounds.height) }
    }

    pub(crate) fn of_body(shape: &Shape) -> Self {
        let spans =
            shape.upper().into_iter().zip(shape.lower()).map(|(upper, lower)| upper - lower);
        Self { area: shape.voxels(), extent: spans.fold(0, u32::max) + 1 }
    }
}

/// `Least` there: what a component needs to be kept.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Least {
    size: Size,
    /// The index of the last component that may have just that area.
    last_equal: u32,
}

impl Least {
    /// `None` if the options keep every component.
    pub(crate) fn of(options: &Options) -> Option<Self> {
        let size = Size { area: options.min_area, extent: options.min_extent };
        (size.area.max(size.extent) > 1 || options.largest.is_some())
            .then_some(Self { size, last_equal: u32::MAX })
    }

    /// Raised until no more than `most` of these meet it.
    pub(crate) fn raised(self, sizes: &[Size], most: u32) -> Self {
        let meeting = sizes.iter().zip(0..).filter(|&(&size, index)| self.is_met_by(size, index));
        let mut ranks: Vec<_> = meeting.map(|(size, index)| (Reverse(size.area), index)).collect();
        if ranks.len() <= most as usize {
            return self;
        }
        // Just enough to leave out the first that is too many.
        let (area, last_equal) = match *ranks.select_nth_unstable(most as usize).1 {
            (Reverse(area), 0) => (area.saturating_add(1), u32::MAX),
            (Reverse(area), index) => (area, index - 1),
        };
        Self { size: Size { area, ..self.size }, last_equal }
    }

    pub(crate) fn is_met_by(self, other: Size, index: u32) -> bool {
        other.extent >= self.size.extent && (other.area, self.last_equal) >= (self.size.area, index)
    }
}
