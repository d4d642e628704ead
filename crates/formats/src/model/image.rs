//! A picture's samples and how they look.

use gpuvision_samples::{Sample, Samples, with_samples};
use image::metadata::Orientation;
use ndarray::{Array3, Axis};

use crate::error::Result;
use crate::raster::{self, SampleType};

/// A picture, upright and at its stored depth.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// Indexed `(y, x, channel)`: grey or palette indices, grey and alpha, RGB or RGBA.
    pub samples: Samples,
    /// The RGBA colour of each index, if the samples are indices. They are then `u8` or `u16`, and
    /// the colours span that type's range.
    pub palette: Option<Vec<[u16; 4]>>,
    /// The value of white: 1 in a 1-bit file, 65535 in a 16-bit one, 1.0 for floats.
    pub full_scale: f64,
    /// Whether the compression changed the values, as JPEG's does.
    pub lossy: bool,
    /// Whether 0 is white, in a grey picture that has no palette to say so.
    pub is_negative: bool,
}

impl Image {
    /// A lossless picture that uses its sample type's whole range.
    pub(crate) fn new(samples: Samples) -> Self {
        let full_scale = SampleType::of(&samples).full_scale();
        Self { samples, palette: None, full_scale, lossy: false, is_negative: false }
    }

    /// Replaces palette indices by RGB, or by RGBA if the palette has transparency, and a negative
    /// by its positive.
    pub fn into_colours(self) -> Self {
        if self.is_negative {
            let mut levels = with_samples!(&self.samples, array => array.mapv(Sample::to_f64));
            levels.index_axis_mut(Axis(2), 0).mapv_inplace(|grey| self.full_scale - grey);
            return Self { samples: levels.into(), is_negative: false, ..self };
        }
        let colours = match (&self.palette, &self.samples) {
            (Some(palette), Samples::U8(indices)) => look_up(indices, palette, u8::MAX.into()),
            (Some(palette), Samples::U16(indices)) => look_up(indices, palette, u16::MAX),
            _ => return self,
        };
        Self { lossy: self.lossy, ..Self::new(colours) }
    }

    /// Turns the picture as its EXIF orientation asks.
    pub(crate) fn upright(self, orientation: Orientation) -> Result<Self> {
        let (transposed, flipped): (bool, &[usize]) = match orientation {
            Orientation::NoTransforms => return Ok(self),
            Orientation::FlipHorizontal => (false, &[1]),
            Orientation::FlipVertical => (false, &[0]),
            Orientation::Rotate180 => (false, &[0, 1]),
            Orientation::Rotate90FlipH => (true, &[]),
            Orientation::Rotate90 => (true, &[1]),
            Orientation::Rotate270 => (true, &[0]),
            Orientation::Rotate270FlipH => (true, &[0, 1]),
        };
        let samples = with_samples!(self.samples, mut array => {
            if transposed {
                array.swap_axes(0, 1);
            }
            flipped.iter().for_each(|&axis| array.invert_axis(Axis(axis)));
            let dim = array.dim();
            raster::into_raster_order(array, dim)?
        });
        Ok(Self { samples, ..self })
    }
}

fn look_up<T: Sample + Into<usize> + TryFrom<u16>>(
    indices: &Array3<T>,
    palette: &[[u16; 4]],
    opaque: u16,
) -> Samples {
    let channels = if palette.iter().all(|colour| colour[3] == opaque) { 3 } else { 4 };
    let (height, width, _) = indices.dim();
    T::wrap(Array3::from_shape_fn((height, width, channels), |(y, x, channel)| {
        colour_of(indices[(y, x, 0)], palette)[channel]
    }))
}

/// The colour of an index, which is opaque black past the palette's end.
pub(crate) fn colour_of<T: Sample + Into<usize> + TryFrom<u16>>(
    index: T,
    palette: &[[u16; 4]],
) -> [T; 4] {
    let opaque = u16::MAX >> (16 - 8 * size_of::<T>());
    let colour = palette.get(index.into()).copied().unwrap_or([0, 0, 0, opaque]);
    colour.map(|part| T::try_from(part).unwrap_or_default())
}
