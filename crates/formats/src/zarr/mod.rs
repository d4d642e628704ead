//! Zarr arrays and OME-Zarr images in folders.

mod chunks;
mod node;
mod pyramid;
mod write;

use std::path::{Path, PathBuf};

use gpuvision_samples::{Samples, with_samples};
use ndarray::s;
use serde_json::Value;

use self::chunks::Chunks;
use self::node::Node;
pub use self::node::is_zarr;
use self::pyramid::{Level, Pyramid};
pub(crate) use self::write::caveat;
pub use self::write::{is_our_zarr, write_zarr};
use crate::error::{Result, invalid};
use crate::model::{Axis, Geometry, Image, Part, Request, Unmixed, check_picture};
use crate::npy;
use crate::raster::{self, Dim, SampleType};

/// One array, with the meaning of its axes. No chunk has been read.
pub(crate) struct Store {
    chunks: Chunks,
    /// Slowest first.
    axes: Vec<(Axis, usize)>,
    /// OME's. An array that has none is read as NPY is.
    geometry: Option<Geometry>,
}

impl Store {
    /// Opens an array, the requested level of an image, or the only one of those in a group.
    pub(crate) fn open(folder: &Path, request: Request) -> Result<Self> {
        let node = Node::open(folder)?;
        if node.array.is_some() {
            request.level(1)?;
            return match Self::parent_of(folder) {
                Some((axes, geometry)) => Self::of_image(node, axes, geometry, request),
                None => Self::plain(node, request),
            };
        }
        let Some(pyramid) = Pyramid::find(node.ome()) else {
            let name = node.only_member()?;
            return Self::open(&folder.join(&name), request).map_err(|error| error.in_member(name));
        };
        let Level { path, axes, geometry } = pyramid.level(request.level(pyramid.levels())?)?;
        let level = Node::open(&folder.join(path));
        let level = level.map_err(|error| error.in_member(path.display()))?;
        if level.array.is_none() {
            return Err(invalid!("its level {:?} is missing, or is no array", path.display()));
        }
        Self::of_image(level, axes, geometry, request)
    }

    /// What the group around an array says of it, if it is a level that is named by its own folder.
    fn parent_of(folder: &Path) -> Option<(Vec<Axis>, Geometry)> {
        let folder = folder.canonicalize().ok()?;
        enclosing(&folder).iter().find_map(|group| {
            let node = Node::open(group).ok()?;
            let pyramid = Pyramid::find(node.ome())?;
            let mut levels = (0..pyramid.levels()).filter_map(|index| pyramid.level(index).ok());
            levels.find(|level| group.join(level.path) == folder).map(|it| (it.axes, it.geometry))
        })
    }

    fn of_image(node: Node, axes: Vec<Axis>, geometry: Geometry, request: Request) -> Result<Self> {
        let chunks = Chunks::open(&node.folder, node.array.unwrap_or_default())?;
        let shape = chunks.shape();
        if shape.len() != axes.len() {
            return Err(invalid!(
                "it lists {} axes, but its array has {}",
                axes.len(),
                shape.len()
            ));
        }
        let axes: Vec<_> = axes.into_iter().zip(shape).collect();
        request.check_own_axes(&axes)?;
        Ok(Self { chunks, axes, geometry: Some(geometry) })
    }

    fn plain(Node { folder, array, attributes }: Node, request: Request) -> Result<Self> {
        let array = array.unwrap_or_default();
        // Version 2 has no names but those that xarray writes.
        let names = [&array["dimension_names"], &attributes["_ARRAY_DIMENSIONS"]];
        let named = names.into_iter().find_map(named_axes);
        let chunks = Chunks::open(&folder, array)?;
        let shape = chunks.shape();
        let named = named.filter(|axes| axes.len() == shape.len());
        let axes = match (request.axes(&[shape.len()])?, named) {
            (Some(given), _) => given.to_vec(),
            (None, Some(named)) => named,
            (None, None) => npy::guess_axes(&shape, request)?.to_vec(),
        };
        Ok(Self { chunks, axes: axes.into_iter().zip(shape).collect(), geometry: None })
    }

    fn position(&self, wanted: Axis) -> Option<usize> {
        self.axes.iter().position(|&(axis, _)| axis == wanted)
    }

    pub(crate) fn len(&self, axis: Axis) -> usize {
        self.position(axis).map_or(1, |at| self.axes[at].1)
    }

    pub(crate) fn part(&self, request: Request) -> Result<Part> {
        let whole: Dim = (self.len(Axis::Z), self.len(Axis::Y), self.len(Axis::X));
        Part::new(whole, request.selection.roi)
    }

    /// The value of white.
    pub(crate) fn full_scale(&self) -> f64 {
        if self.chunks.is_boolean { 1.0 } else { self.chunks.sample_type.full_scale() }
    }

    /// Whether a mask is a picture. The channels of an OME image are no colour.
    pub(crate) fn is_picture(&self) -> bool {
        self.geometry.is_none() && check_picture(self.len(Axis::Z), self.len(Axis::Channel)).is_ok()
    }

    /// Whether nothing says that its several slices are not frames.
    pub(crate) fn may_be_film(&self) -> bool {
        self.geometry.is_none() && self.len(Axis::Z) > 1
    }

    pub(crate) fn picture(&self, request: Request) -> Result<(Image, Part)> {
        let (frame, channels) = (request.frame(self.len(Axis::Frame))?, self.len(Axis::Channel));
        check_picture(self.len(Axis::Z), channels)?;
        let part = self.part(request)?;
        let (_, height, width) = part.dim();
        let planes: Vec<_> =
            (0..channels).map(|channel| self.read(part, frame, channel)).collect::<Result<_>>()?;
        let samples = SampleType::of(&planes[0]).filled((height, width, channels), |bytes| {
            for (channel, plane) in planes.iter().enumerate() {
                with_samples!(plane, plane => {
                    let pixels = ndarray::aview_mut1(bytemuck::cast_slice_mut(bytes));
                    let slots = pixels.slice_move(s![channel..;channels]);
                    slots.into_iter().zip(plane).for_each(|(slot, value)| *slot = *value);
                });
            }
            Ok(())
        })?;
        Ok((Image { full_scale: self.full_scale(), ..Image::new(samples) }, part))
    }

    pub(crate) fn unmixed(&self, request: Request) -> Result<Unmixed> {
        let frame = request.frame(self.len(Axis::Frame))?;
        let (channel, part) = (request.channel(self.len(Axis::Channel))?, self.part(request)?);
        let (depth, height, width) = part.dim();
        let pixels = with_samples!(self.read(part, frame, channel)?, array => {
            raster::into_raster_order(array, (depth, height * width, 1))?
        });
        let plain = || Geometry::new([1.0; 3], None, self.position(Axis::Z).is_none());
        Ok(part.holding(pixels, self.geometry.clone().unwrap_or_else(plain)))
    }

    fn read(&self, part: Part, frame: usize, channel: usize) -> Result<Samples> {
        let first = |&(axis, _): &(Axis, usize)| match part.range(axis) {
            Some(range) => range.start,
            None if axis == Axis::Frame => frame,
            None => channel,
        };
        let start: Vec<_> = self.axes.iter().map(first).collect();
        let positions = [Axis::Z, Axis::Y, Axis::X].map(|axis| self.position(axis));
        self.chunks.read(&start, positions, part.dim())
    }
}

fn named_axes(names: &Value) -> Option<Vec<Axis>> {
    let axes = names.as_array()?.iter().map(|name| pyramid::axis_named(name.as_str()?));
    axes.collect::<Option<Vec<_>>>().filter(|axes| pyramid::are_of_an_image(axes))
}

/// The groups that an array or a group lies in, from the nearest on.
pub(crate) fn enclosing(folder: &Path) -> Vec<PathBuf> {
    let folder = folder.canonicalize().unwrap_or_default();
    folder.ancestors().skip(1).take_while(|group| is_zarr(group)).map(Path::to_owned).collect()
}
