//! Reduces frames, channels and colours to the one value a voxel that was asked for.

use gpuvision_samples::{Axes, Axis, Sample, Samples, luma_of, raster_order, with_samples};
use ndarray::{Array3, s};

use super::geometry::Geometry;
use super::image::Image;
use super::part::Roi;
use super::volume::{Unmixed, Volume};
use crate::error::{Error, Result, invalid};
use crate::raster::{self, Dim};

/// Which part of a file to read, counting from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// The point in time.
    pub frame: Option<usize>,
    /// The channel, or the component of a colour.
    pub channel: Option<usize>,
    /// What the axes of a TIFF, an NPY, a plain Zarr or a folder are, whatever it says or suggests.
    pub axes: Option<Axes>,
    /// The level of a pyramid.
    pub level: usize,
    /// Whether a file that is no pyramid serves for any level, as it does beside one.
    pub is_level_optional: bool,
    /// Whether a video whose colours would not be read is refused.
    pub needs_colour: bool,
    /// The only voxels to read.
    pub roi: Option<Roi>,
}

/// What is wanted of a file.
#[derive(Clone, Copy)]
pub struct Request {
    /// Which part.
    pub selection: Selection,
    /// What for.
    pub purpose: Purpose,
}

/// What a file is read as.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// One slice with all its channels.
    Picture,
    /// One value a voxel: colours are mixed.
    Intensities,
    /// Measurements beside another file, of which a colour has three.
    Channels,
    /// A picture if it is one, and else names, which must stay distinct.
    Mask,
    /// Names that are measured.
    Regions,
    /// Names beside another file.
    Overlay,
}

impl Purpose {
    /// The whole of a file, for this purpose.
    pub fn of_whole(self) -> Request {
        Request { selection: Selection::default(), purpose: self }
    }
}

impl Request {
    pub(crate) fn wants_names(self) -> bool {
        matches!(self.purpose, Purpose::Mask | Purpose::Regions | Purpose::Overlay)
    }

    /// Whether a file that can be a picture is read as one.
    pub(crate) fn prefers_picture(self) -> bool {
        matches!(self.purpose, Purpose::Picture | Purpose::Mask) && self.selection.channel.is_none()
    }

    /// What pages, or a first axis, run over if nothing says.
    pub(crate) fn unnamed_axis(self) -> Axis {
        match (self.purpose, self.selection.frame) {
            (Purpose::Picture, _) | (Purpose::Mask, Some(_)) => Axis::Frame,
            _ => Axis::Z,
        }
    }

    /// The user's axes, if they are for an array of one of these ranks. They must be, unless the
    /// array lies beside another.
    pub(crate) fn axes(self, ranks: &[usize]) -> Result<Option<Axes>> {
        match self.selection.axes {
            Some(axes) if ranks.contains(&axes.len()) => Ok(Some(axes)),
            Some(axes) if !self.is_beside_another() => {
                Err(invalid!("--axes {axes} names {} axes, but it has {}", axes.len(), ranks[0]))
            }
            _ => Ok(None),
        }
    }

    /// Refuses the user's axes if a header has named others, and has given them a place in space.
    pub(crate) fn check_own_axes(self, own: &[(Axis, usize)]) -> Result<()> {
        let long = own.iter().filter(|(_, len)| *len > 1).map(|(axis, _)| axis);
        let is_long = |axis: &&Axis| long.clone().any(|it| it == *axis);
        match self.selection.axes.filter(|_| !self.is_beside_another()) {
            Some(given) if !long.clone().eq(given.iter().filter(is_long)) => Err(invalid!(
                "its header names other axes than --axes {given}, which is for TIFF and NPY"
            )),
            _ => Ok(()),
        }
    }

    pub(crate) fn level(self, count: usize) -> Result<usize> {
        let serves_all = count == 1 && self.selection.is_level_optional;
        pick("level", (!serves_all).then_some(self.selection.level), count)
    }

    pub(crate) fn is_beside_another(self) -> bool {
        matches!(self.purpose, Purpose::Channels | Purpose::Overlay)
    }

    pub(crate) fn at_frame(mut self, frame: Option<usize>) -> Self {
        self.selection.frame = frame;
        self
    }

    pub(crate) fn frame(self, count: usize) -> Result<usize> {
        // What does not move serves every frame of a file beside it.
        let serves_all = self.is_beside_another() || self.purpose == Purpose::Regions;
        match self.selection.frame.filter(|_| count != 1 || !serves_all) {
            None if count > 1 => Err(self.too_many_frames(Some(count))),
            selected => pick("frame", selected, count),
        }
    }

    /// The error for a file of several frames of which none was picked.
    pub(crate) fn too_many_frames(self, count: Option<usize>) -> Error {
        let range = count.map(|count| format!(" (0 to {})", count - 1)).unwrap_or_default();
        let count = count.map_or("several".to_owned(), |count| count.to_string());
        match self.purpose {
            Purpose::Overlay => invalid!("it has {count} frames, but the input is read as one"),
            _ => invalid!(
                "it has {count} frames: give --frames all, or pick one with --frame{range}"
            ),
        }
    }

    pub(crate) fn channel(self, count: usize) -> Result<usize> {
        match self.selection.channel {
            None if count > 1 && self.purpose == Purpose::Overlay => {
                Err(invalid!("it has {count} channels, but a mask or markers must have one"))
            }
            None if count > 1 => Err(Error::Channels(count)),
            selected => pick("channel", selected, count),
        }
    }

    /// A picture as a volume of one slice.
    pub(crate) fn slice_of(self, picture: Image, geometry: Geometry) -> Result<Unmixed> {
        let pixels = if self.wants_names() { picture } else { picture.into_colours() }.samples;
        let (height, width, _) = pixels.dim();
        let pixels = self.pick_channel(pixels, true)?;
        Unmixed { pixels, dim: (1, height, width), scale: None, geometry }
            .cut_to(self.selection.roi)
    }

    /// Leaves one value on the last axis of `pixels`, or a colour that is still to be mixed. If
    /// `is_colour`, that axis has a colour or a grey, and perhaps alpha.
    pub(crate) fn pick_channel(self, pixels: Samples, is_colour: bool) -> Result<Samples> {
        let is_colour = is_colour && self.purpose != Purpose::Channels;
        match (self.selection.channel, pixels.dim().2) {
            (None, 2) if is_colour => take_channel(pixels, 0),
            (None, 3 | 4) if is_colour => Ok(pixels),
            (_, channels) => take_channel(pixels, self.channel(channels)?),
        }
    }

    /// Gives each voxel one value, once a channel has had its chance to be picked.
    pub(crate) fn mix(self, volume: Unmixed) -> Result<Volume> {
        let Unmixed { pixels, dim, scale, geometry } = volume;
        let samples = if pixels.dim().2 == 1 || with_samples!(&pixels, array => is_grey(array)) {
            with_samples!(take_channel(pixels, 0)?, array => raster::into_raster_order(array, dim))
        } else if self.wants_names() {
            colour_codes(&pixels, dim)
        } else {
            luma(&pixels, dim)
        }?;
        Ok(Volume { samples, scale, geometry })
    }
}

fn pick(axis: &str, selected: Option<usize>, count: usize) -> Result<usize> {
    match (selected.unwrap_or(0), count) {
        (_, 0) => Err(invalid!("it has no {axis}s")),
        (index, _) if index < count => Ok(index),
        (index, 1) => Err(invalid!("--{axis} is {index}, but it has one {axis}")),
        (index, _) => Err(invalid!("--{axis} is {index}, but its {axis}s are 0 to {}", count - 1)),
    }
}

/// Refuses as a picture what has several slices, or more channels than a colour and its alpha.
pub(crate) fn check_picture(slices: usize, channels: usize) -> Result<()> {
    match (slices, channels) {
        (..=1, 1..=4) => Ok(()),
        (..=1, _) => Err(invalid!("a picture has 1 to 4 channels, not {channels}")),
        _ => Err(invalid!(
            "a volume of {slices} slices is not a picture; to take a TIFF's or an NPY's slices as \
             frames, give --axes tyx --frames all"
        )),
    }
}

fn take_channel(pixels: Samples, channel: usize) -> Result<Samples> {
    match pixels.dim() {
        (_, _, 1) => Ok(pixels),
        (outer, inner, _) => with_samples!(pixels, array => {
            let values = array.slice(s![.., .., channel]).into_iter().copied();
            Ok(raster::collect((outer, inner, 1), values)?.into())
        }),
    }
}

fn is_grey<T: Sample>(pixels: &Array3<T>) -> bool {
    (raster_order(pixels).chunks(pixels.dim().2)).all(|rgb| rgb[0] == rgb[1] && rgb[1] == rgb[2])
}

fn map_colours<T: Sample, U: Sample>(
    pixels: &Array3<T>,
    dim: Dim,
    map: impl Fn([T; 3]) -> U,
) -> Result<Samples> {
    let values = raster_order(pixels);
    let mapped = values.chunks(pixels.dim().2).map(|rgb| map([rgb[0], rgb[1], rgb[2]]));
    Ok(raster::collect(dim, mapped)?.into())
}

/// In the stored type where that is usual for pictures.
fn luma(pixels: &Samples, dim: Dim) -> Result<Samples> {
    match pixels {
        Samples::U8(array) => map_colours(array, dim, |rgb| (luma_of(rgb) + 0.5) as u8),
        Samples::U16(array) => map_colours(array, dim, |rgb| (luma_of(rgb) + 0.5) as u16),
        Samples::F32(array) => map_colours(array, dim, |rgb| luma_of(rgb) as f32),
        _ => with_samples!(pixels, array => map_colours(array, dim, luma_of)),
    }
}

/// Luma would give different colours the same label.
fn colour_codes(pixels: &Samples, dim: Dim) -> Result<Samples> {
    let Samples::U8(array) = pixels else {
        return Err(invalid!("labels in colour must have 8 bits a channel"));
    };
    map_colours(array, dim, |[r, g, b]| u32::from_be_bytes([0, r, g, b]))
}
