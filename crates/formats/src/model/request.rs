//! Reduces frames, channels and colours to the one value a voxel that was asked for.

use gpuvision_samples::{Sample, Samples, luma_of, raster_order, with_samples};
use ndarray::{Array3, s};

use super::geometry::Geometry;
use super::image::Image;
use super::volume::{Unmixed, Volume};
use crate::error::{Error, Result, invalid};
use crate::raster::{self, Dim};

/// Which part of a file with more than three axes to read, counting from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// The point in time.
    pub frame: Option<usize>,
    /// The channel, or the component of a colour.
    pub channel: Option<usize>,
}

/// What an axis of a file runs over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Axis {
    X,
    Y,
    Z,
    Frame,
    Channel,
}

#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub(crate) selection: Selection,
    pub(crate) purpose: Purpose,
}

/// What a volume is read as.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// One value a voxel: colours are mixed.
    Intensities,
    /// Measurements, of which a colour has three.
    Channels,
    /// Names, which must stay distinct.
    Labels,
    /// Names that are measured.
    Regions,
    /// Names, from a file that no option picks from.
    Overlay,
}

impl Request {
    pub(crate) fn wants_names(self) -> bool {
        matches!(self.purpose, Purpose::Labels | Purpose::Regions | Purpose::Overlay)
    }

    pub(crate) fn frame(self, count: usize) -> Result<usize> {
        // Labels that do not move serve every frame of an image, and the reverse.
        let serves_all = count == 1 && matches!(self.purpose, Purpose::Regions | Purpose::Channels);
        self.pick("frame", self.selection.frame.filter(|_| !serves_all), count)
    }

    pub(crate) fn channel(self, count: usize) -> Result<usize> {
        self.pick("channel", self.selection.channel, count)
    }

    fn pick(self, axis: &str, selected: Option<usize>, count: usize) -> Result<usize> {
        let last = count.checked_sub(1).ok_or_else(|| invalid!("it has no {axis}s"))?;
        match selected {
            Some(index) if index <= last => Ok(index),
            Some(index) if last == 0 => Err(invalid!("--{axis} is {index}, but it has one {axis}")),
            Some(index) => Err(invalid!("--{axis} is {index}, but its {axis}s are 0 to {last}")),
            None if last == 0 => Ok(0),
            None if self.purpose == Purpose::Overlay => {
                Err(invalid!("it has {count} {axis}s, but a mask or markers must have one"))
            }
            None if axis == "channel" => Err(Error::Channels(count)),
            None => Err(invalid!("it has {count} {axis}s: pick one with --{axis} (0 to {last})")),
        }
    }

    /// Checks the selection against `axes` (slowest first), has `read` load them all as one row,
    /// and returns the selected part as `(z, y, x)`.
    pub(crate) fn read_selected(
        self,
        axes: &[(Axis, usize)],
        read: impl FnOnce(Dim) -> Result<Samples>,
    ) -> Result<Samples> {
        let len = |wanted| axes.iter().find(|(axis, _)| *axis == wanted).map_or(1, |&(_, len)| len);
        let dim = (len(Axis::Z), len(Axis::Y), len(Axis::X));
        raster::check_points(&[dim.2, dim.1, dim.0])?;
        let (frame, channel) = (self.frame(len(Axis::Frame))?, self.channel(len(Axis::Channel))?);
        let shape: Vec<_> = axes.iter().map(|&(_, len)| len).collect();
        let total = usize::try_from(raster::product(&shape)).unwrap_or(usize::MAX);
        with_samples!(read((1, 1, total))?, row => {
            let mut all = row.into_shape_with_order(shape).expect("the row has the shape's product");
            if total == dim.0 * dim.1 * dim.2 {
                return raster::into_raster_order(all, dim);
            }
            for (position, (axis, _)) in axes.iter().enumerate() {
                match axis {
                    Axis::Frame => all.collapse_axis(ndarray::Axis(position), frame),
                    Axis::Channel => all.collapse_axis(ndarray::Axis(position), channel),
                    Axis::X | Axis::Y | Axis::Z => {}
                }
            }
            Ok(raster::collect(dim, all.iter().copied())?.into())
        })
    }

    /// A picture as a volume of one slice.
    pub(crate) fn slice_of(self, picture: Image, geometry: Geometry) -> Result<Unmixed> {
        self.frame(1)?;
        let pixels = if self.wants_names() { picture } else { picture.into_colours() }.samples;
        let (height, width, _) = pixels.dim();
        let pixels = self.pick_channel(pixels, true)?;
        Ok(Unmixed { pixels, dim: (1, height, width), scale: None, geometry })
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
