//! Reduces frames, channels and colours to the one value a voxel that was asked for.

use gpuvision_samples::{Sample, Samples, luma_of, raster_order, with_samples};
use ndarray::{Array3, s};

use super::image::Image;
use crate::error::{Result, invalid};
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
    /// The values are names, which must stay distinct, rather than intensities.
    pub(crate) labels: bool,
}

impl Request {
    pub(crate) fn frame(self, count: usize) -> Result<usize> {
        self.pick("frame", self.selection.frame, count)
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
            None if self.labels => {
                Err(invalid!("it has {count} {axis}s, but a mask or markers must have one"))
            }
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
    pub(crate) fn slice_of(self, picture: Image) -> Result<Samples> {
        self.frame(1)?;
        let pixels = if self.labels { picture } else { picture.into_colours() }.samples;
        let (height, width, _) = pixels.dim();
        self.one_channel(pixels, true, (1, height, width))
    }

    /// Reduces the last axis of `pixels`, which is a colour (or grey and alpha) if `is_colour`.
    pub(crate) fn one_channel(self, pixels: Samples, is_colour: bool, dim: Dim) -> Result<Samples> {
        let channels = pixels.dim().2;
        let channel = match (self.selection.channel, channels) {
            (None, 2) if is_colour => 0,
            (None, 3 | 4) if is_colour && with_samples!(&pixels, array => is_grey(array)) => 0,
            (None, 3 | 4) if is_colour && self.labels => return colour_codes(&pixels, dim),
            (None, 3 | 4) if is_colour => return luma(&pixels, dim),
            _ => self.channel(channels)?,
        };
        with_samples!(pixels, array => match channels {
            1 => raster::into_raster_order(array, dim),
            _ => Ok(raster::collect(dim, array.slice(s![.., .., channel]).iter().copied())?.into()),
        })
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
        return Err(invalid!("a mask or markers in colour must have 8 bits a channel"));
    };
    map_colours(array, dim, |[r, g, b]| u32::from_be_bytes([0, r, g, b]))
}
