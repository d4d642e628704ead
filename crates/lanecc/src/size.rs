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

    /// What a component must reach, unless the options keep every one.
    pub(crate) fn least(options: &Options) -> Option<Self> {
        let least = Self { area: options.min_area.max(1), extent: options.min_extent };
        (least.area.max(least.extent) > 1 || options.largest.is_some()).then_some(least)
    }

    pub(crate) fn reaches(self, least: Self) -> bool {
        self.area >= least.area && self.extent >= least.extent
    }
}

/// Of those that reach `least`, leaves their areas to the `most` largest; among equals, the first.
pub(crate) fn keep_largest(sizes: &mut [Size], least: Size, most: u32) {
    let reaching = sizes.iter().zip(0_u32..).filter(|(size, _)| size.reaches(least));
    let mut ranks: Vec<_> = reaching.map(|(size, index)| (Reverse(size.area), index)).collect();
    if ranks.len() > most as usize {
        ranks.select_nth_unstable(most as usize);
        ranks[most as usize..].iter().for_each(|&(_, index)| sizes[index as usize].area = 0);
    }
}
