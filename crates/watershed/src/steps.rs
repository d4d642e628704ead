//! What a device does. Each step is defined by its result, and its data stays on the device.

use bytemuck::Pod;
use gpuvision_cuda::{DeviceArray, Gpu, Result, View};
use gpuvision_regions::{Axis, Lattice, Numbered, Regions, Scale, Shape, Span, Totals};

use crate::gaussian::Gaussian;
use crate::keys::Encoding;
use crate::otsu::Bins;

/// Where water is poured into a relief, and up to what level.
pub(crate) enum Sources<'a, Labels> {
    /// On each marker, to its own height.
    Markers(&'a Labels),
    /// Into each basin, to this far above its floor.
    AboveFloors(f64),
    /// On the floors of this many of the deepest basins, and of the lowest in each piece of
    /// foreground.
    Deepest(u32),
}

/// What is summed of each region, from label 1.
pub(crate) struct Sums<S: Steps + ?Sized> {
    pub(crate) shapes: S::Array<Shape>,
    pub(crate) brightness: (S::Array<Span>, S::Array<Totals>),
}

/// The values around a voxel, less its own, by direction.
pub(crate) type Patch = [f32; 27];

/// The size of the table in which a flood remembers comparisons. It need only hold the pairs of one
/// level, and the more levels a chain crosses, the fewer those are.
pub(crate) fn verdict_slots(pending_voxels: usize) -> usize {
    pending_voxels / 32 + 1024
}

pub(crate) type Labels<S> = <S as Steps>::Array<u32>;
/// 1 in the foreground and 0 elsewhere.
pub(crate) type Foreground<S> = <S as Steps>::Array<u8>;
pub(crate) type Heights<S> = <S as Steps>::Array<f32>;
/// For each label, the voxel that it keeps if lines would leave it none, in the low half; all ones
/// if it has no marker.
pub(crate) type Anchors<S> = <S as Steps>::Array<u64>;

/// Arrays of voxels are in raster order, and must all have the lattice's shape. The GPU checks
/// neither this nor what a step says it must be given, and its memory safety rests on both.
pub(crate) trait Steps {
    type Samples<'a>;
    type Array<T>;
    /// A key for each voxel.
    type Relief;
    type Basins;

    fn gpu(&self) -> Option<&Gpu>;

    fn load<'a>(&self, view: &'a View) -> Result<Self::Samples<'a>>;

    fn number_markers(&self, samples: Self::Samples<'_>) -> Result<Numbered<Labels<Self>>>;

    fn deliver(&self, lattice: Lattice, labels: Labels<Self>) -> DeviceArray<u32>;

    fn download<T: Pod>(&self, array: Self::Array<T>) -> Result<Vec<T>>;

    /// The values as `f64`, filtered along one axis. NaN and infinities stay and do not spread.
    fn smooth<'a>(
        &self,
        samples: &Self::Samples<'_>,
        scale: Scale,
        gaussian: &Gaussian,
    ) -> Result<Self::Samples<'a>>;

    /// The patch of each of these voxels. A direction that leaves the volume has 0.
    fn patches(
        &self,
        lattice: Lattice,
        heights: &Heights<Self>,
        voxels: &[u32],
    ) -> Result<Vec<Patch>>;

    /// The values as `f32`, and NaN where they are not `inside`.
    fn heights(
        &self,
        samples: &Self::Samples<'_>,
        scale: Scale,
        inside: &Foreground<Self>,
    ) -> Result<Heights<Self>>;

    /// Each height brought into the range of its neighbours', which removes a hot or a dead pixel.
    /// NaN stays, and is no neighbour.
    fn despeckle(&self, lattice: Lattice, heights: &Heights<Self>) -> Result<Heights<Self>>;

    fn borrow<'a>(&self, lattice: Lattice, heights: &'a Heights<Self>) -> Self::Samples<'a>;

    /// The least or the greatest of each height and the two that are `step` away along an axis, or
    /// at its ends. NaN counts for neither.
    fn widen(
        &self,
        lattice: Lattice,
        heights: &Heights<Self>,
        axis: Axis,
        step: u32,
        takes_greatest: bool,
    ) -> Result<Heights<Self>>;

    /// Takes a share of other heights from these.
    fn subtract(
        &self,
        heights: &mut Heights<Self>,
        other: &Heights<Self>,
        share: f32,
    ) -> Result<()>;

    /// The voxels where the mask, if any, is neither 0 nor NaN.
    fn mask(&self, lattice: Lattice, mask: Option<&Self::Samples<'_>>) -> Result<Foreground<Self>>;

    /// The least and the greatest ordered sample that is finite and in the foreground.
    fn extent(
        &self,
        samples: &Self::Samples<'_>,
        foreground: Option<&Foreground<Self>>,
    ) -> Result<Option<[u64; 2]>>;

    /// How many of those samples each bin has.
    fn histogram(
        &self,
        samples: &Self::Samples<'_>,
        foreground: &Foreground<Self>,
        bins: Bins,
    ) -> Result<Vec<u32>>;

    /// Keeps the foreground whose value is above the threshold; with `dark`, at or below it.
    fn threshold(
        &self,
        samples: &Self::Samples<'_>,
        scale: Scale,
        threshold: f64,
        dark: bool,
        foreground: &mut Foreground<Self>,
    ) -> Result<()>;

    /// Adds the pieces of background that reach neither the border nor a voxel of the `drains`.
    fn fill_holes(
        &self,
        lattice: Lattice,
        foreground: &mut Foreground<Self>,
        drains: Option<&Foreground<Self>>,
    ) -> Result<()>;

    /// The gradient's magnitude as `f32`.
    fn gradient<'a>(
        &self,
        samples: &Self::Samples<'_>,
        scale: Scale,
        axes: [Axis; 3],
    ) -> Result<Self::Samples<'a>>;

    /// Minus the distance to the nearest background voxel, as `f32`.
    fn distance<'a>(
        &self,
        foreground: &Foreground<Self>,
        axes: [Axis; 3],
    ) -> Result<Self::Samples<'a>>;

    /// The samples' keys; the background's outside the foreground and at NaN.
    fn keys(
        &self,
        samples: &Self::Samples<'_>,
        foreground: Option<&Foreground<Self>>,
        encoding: Encoding,
    ) -> Result<Self::Relief>;

    /// The basins of steepest descent, and the lowest passes that join them.
    fn basins(&self, lattice: Lattice, relief: &Self::Relief) -> Result<Self::Basins>;

    /// For each voxel, the lowest level at which water from a source reaches it; else the
    /// background.
    fn levels(
        &self,
        relief: &Self::Relief,
        basins: &Self::Basins,
        sources: Sources<Labels<Self>>,
    ) -> Result<Self::Relief>;

    /// The regional minima, numbered by their first voxels.
    fn minima(&self, lattice: Lattice, relief: &Self::Relief) -> Result<Regions<Labels<Self>>>;

    /// Each voxel's marker. Every regional minimum of `levels` must hold one.
    fn flood(
        &self,
        lattice: Lattice,
        levels: &Self::Relief,
        markers: Labels<Self>,
    ) -> Result<Labels<Self>>;

    /// Joins each region under `min_voxels` to the one across its lowest pass, and says if any had
    /// one. Among equal passes the lower label wins; of two that choose each other the larger
    /// stays.
    fn merge_small(
        &self,
        lattice: Lattice,
        relief: &Self::Relief,
        regions: &mut Regions<Labels<Self>>,
        min_voxels: u32,
    ) -> Result<bool>;

    /// Sets to 0 the regions under `min_voxels`, and with `clear_border` those on the border.
    fn drop_regions(
        &self,
        lattice: Lattice,
        regions: &mut Regions<Labels<Self>>,
        min_voxels: u32,
        clear_border: bool,
    ) -> Result<()>;

    /// Each marker's first voxel in the foreground that touches no other marker, or else its first.
    fn anchors(
        &self,
        lattice: Lattice,
        levels: &Self::Relief,
        markers: &Regions<Labels<Self>>,
    ) -> Result<Anchors<Self>>;

    /// Sets a label to 0 wherever a neighbour's is higher. A region that this would erase keeps its
    /// anchor, whose neighbours become 0 instead, which may in turn leave another only its anchor.
    fn lines(
        &self,
        lattice: Lattice,
        regions: &mut Regions<Labels<Self>>,
        anchors: &Anchors<Self>,
    ) -> Result<()>;

    /// Closes the gaps in the labels, and returns the old label of each new one, 0 included.
    fn renumber(
        &self,
        lattice: Lattice,
        regions: &mut Regions<Labels<Self>>,
    ) -> Result<Labels<Self>>;

    /// The sums of each region, from label 1.
    fn measure(
        &self,
        lattice: Lattice,
        regions: &Regions<Labels<Self>>,
        samples: &Self::Samples<'_>,
        scale: Scale,
    ) -> Result<Sums<Self>>;

    /// Replaces each index by the table's entry, which must exist.
    fn look_up(&self, indices: &mut Labels<Self>, table: &Labels<Self>) -> Result<()>;
}
