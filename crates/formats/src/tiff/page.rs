//! The pages of a TIFF file and their samples.

use std::fmt;
use std::io::{Read, Seek};

use image::metadata::Orientation;
use tiff::TiffError;
use tiff::decoder::{Decoder, Limits};
use tiff::tags::{CompressionMethod, PhotometricInterpretation as Photometric, Tag};

use super::patched::Patched;
use crate::error::{Error, Result, contain_panics, invalid};
use crate::image::Image;
use crate::raster::{self, Kind, SampleType};
use crate::source::{DEFLATE_RATIO, Source};

/// What the pages of a stack must have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Layout {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) channels: usize,
    pub(super) bits: usize,
    kind: Kind,
}

impl Layout {
    pub(super) fn sample_type(&self) -> SampleType {
        SampleType::new(self.kind, self.bits.div_ceil(8))
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { width, height, channels, bits, kind } = self;
        write!(formatter, "{width} x {height} with {channels} x {bits} bits ({kind:?}) a pixel")
    }
}

/// One directory of the file.
pub(super) struct Page {
    pub(super) layout: Layout,
    pub(super) photometric: Photometric,
    pub(super) compression: CompressionMethod,
    pub(super) directory: u64,
    pub(super) planar: bool,
    pub(super) has_alpha: bool,
    orientation: Orientation,
    pub(super) palette: Option<Vec<[u8; 4]>>,
}

impl From<TiffError> for Error {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::IoError(error) => error.into(),
            TiffError::LimitsExceeded => invalid!("a TIFF field is larger than the file"),
            error => Self::undecodable("TIFF", error),
        }
    }
}

/// A decoder that is limited by the file's size, not by the crate's low defaults.
pub(super) fn decoder<R: Read + Seek>(reader: R, source: &Source) -> Result<Decoder<R>> {
    let len = usize::try_from(source.len()).unwrap_or(usize::MAX);
    let mut limits = Limits::default();
    limits.ifd_value_size = len;
    limits.intermediate_buffer_size = len;
    Ok(Decoder::new(reader)?.with_limits(limits))
}

/// The file's pages without its thumbnails and pyramid levels. There is at least one.
pub(super) fn list(source: &Source) -> Result<Vec<Page>> {
    contain_panics(|| {
        let mut decoder = decoder(source.reader()?, source)?;
        let mut pages = Vec::new();
        let mut reduced = Vec::new();
        loop {
            let subfile_type: u32 = decoder.find_tag_unsigned(Tag::NewSubfileType)?.unwrap_or(0);
            let list = if subfile_type & 1 == 0 { &mut pages } else { &mut reduced };
            list.push(Page::describe(&mut decoder, source.len())?);
            if !decoder.more_images() {
                return Ok(if pages.is_empty() { reduced } else { pages });
            }
            decoder.next_image()?;
        }
    })
}

impl Page {
    fn describe(decoder: &mut Decoder<impl Read + Seek>, file_len: u64) -> Result<Self> {
        let (width, height) = decoder.dimensions()?;
        let mut first = |tag| -> Result<u16> {
            // Each of these tags defaults to 1.
            Ok(decoder
                .find_tag_unsigned_vec(tag)?
                .and_then(|all| all.first().copied())
                .unwrap_or(1))
        };
        let layout = Layout {
            width: width as usize,
            height: height as usize,
            channels: first(Tag::SamplesPerPixel)?.into(),
            bits: first(Tag::BitsPerSample)?.into(),
            kind: match first(Tag::SampleFormat)? {
                1 | 4 => Kind::Unsigned,
                2 => Kind::Signed,
                3 => Kind::Float,
                _ => return Err(invalid!("complex samples are not supported")),
            },
        };
        let photometric = Photometric::from_u16(first(Tag::PhotometricInterpretation)?);
        let mut page = Self {
            layout,
            photometric: photometric.unwrap_or(Photometric::BlackIsZero),
            compression: CompressionMethod::from_u16_exhaustive(first(Tag::Compression)?),
            planar: first(Tag::PlanarConfiguration)? == 2,
            orientation: Orientation::from_exif(first(Tag::Orientation)? as u8)
                .unwrap_or(Orientation::NoTransforms),
            directory: decoder.ifd_pointer().map_or(0, |pointer| pointer.0),
            has_alpha: (decoder.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples)?)
                .is_some_and(|extras| matches!(extras[..], [1 | 2])),
            palette: None,
        };
        if decoder.find_tag_unsigned(Tag::FillOrder)? == Some(2_u16) {
            return Err(invalid!("TIFF with reversed bits (FillOrder 2) is not supported"));
        }
        raster::check_points(&[layout.width, layout.height])?;
        raster::check_fits(page.least_stored_len(), file_len)?;
        if layout.bits <= 8 && layout.channels == 1 && layout.kind == Kind::Unsigned {
            page.palette = page.read_palette(decoder)?;
        }
        Ok(page)
    }

    fn read_palette(
        &self,
        decoder: &mut Decoder<impl Read + Seek>,
    ) -> Result<Option<Vec<[u8; 4]>>> {
        Ok(match self.photometric {
            Photometric::RGBPalette => {
                let map = decoder.get_tag_u16_vec(Tag::ColorMap)?;
                // Some writers store 8-bit colours in these 16-bit fields.
                let shift = if map.iter().all(|&value| value < 256) { 0 } else { 8 };
                let len = map.len() / 3;
                let part = |index: usize| (map[index] >> shift) as u8;
                Some((0..len).map(|i| [part(i), part(len + i), part(2 * len + i), 255]).collect())
            }
            // As a falling ramp, so that masks keep their values and pictures their look.
            Photometric::WhiteIsZero => {
                let last = (1 << self.layout.bits) - 1;
                let greys = (0..=last).map(|index: u32| (255 - index * 255 / last) as u8);
                Some(greys.map(|grey| [grey, grey, grey, 255]).collect())
            }
            _ => None,
        })
    }

    /// The fewest bytes that the compression could store this page in.
    pub(super) fn least_stored_len(&self) -> u64 {
        let Layout { width, height, channels, bits, .. } = self.layout;
        let len = raster::product(&[width, height, channels, bits]) / 8;
        match self.compression {
            CompressionMethod::None => len,
            CompressionMethod::PackBits => len / 64,
            CompressionMethod::Deflate | CompressionMethod::OldDeflate => len / DEFLATE_RATIO,
            CompressionMethod::LZW | CompressionMethod::ModernJPEG => len / 4096,
            _ => 0,
        }
    }

    pub(super) fn to_image(&self, source: &Source) -> Result<Image> {
        let Layout { width, height, channels, bits, .. } = self.layout;
        let sample_type = self.layout.sample_type();
        let samples =
            sample_type.filled((height, width, channels), |bytes| self.decode(source, bytes))?;
        let image = Image {
            samples,
            palette: self.palette.clone(),
            full_scale: if bits < 8 { ((1 << bits) - 1).into() } else { sample_type.full_scale() },
            lossy: self.compression == CompressionMethod::ModernJPEG,
        };
        image.upright(self.orientation)
    }

    /// Fills `samples` in the order `(y, x, channel)`, with whole bytes for each.
    pub(super) fn decode(&self, source: &Source, samples: &mut [u8]) -> Result<()> {
        let Layout { width, height, channels, bits, .. } = self.layout;
        let is_ycbcr = self.photometric == Photometric::YCbCr && (channels, bits) == (3, 8);
        match self.photometric {
            Photometric::BlackIsZero | Photometric::WhiteIsZero => {}
            Photometric::RGB | Photometric::RGBPalette | Photometric::TransparencyMask => {}
            _ if is_ycbcr => {}
            other => return Err(invalid!("{other:?} colour is not supported: save it as RGB")),
        }
        if !matches!((bits, channels), (1 | 2 | 4, 1) | (8 | 16 | 32 | 64, _)) {
            return Err(invalid!("TIFF with {channels} x {bits} bits a pixel is not supported"));
        }
        contain_panics(|| {
            let mut decoder = decoder(Patched::new(source, self.directory, !is_ycbcr)?, source)?;
            if bits < 8 {
                let row_len = (width * bits).div_ceil(8);
                let mut packed = raster::zeroed(raster::product(&[row_len, height]))?;
                decoder.read_image_bytes(&mut packed)?;
                (samples.chunks_mut(width).zip(packed.chunks(row_len)))
                    .for_each(|(row, packed)| raster::unpack_bits(packed, bits, row));
                Ok(())
            } else if self.planar && channels > 1 {
                interleave_planes(&mut decoder, self.layout, samples)
            } else {
                Ok(decoder.read_image_bytes(samples)?)
            }
        })?;
        if is_ycbcr {
            samples.as_chunks_mut().0.iter_mut().for_each(|pixel| *pixel = ycbcr_to_rgb(*pixel));
        }
        Ok(())
    }
}

/// Goes a strip or tile at a time: reading whole planes, the crate overruns all but the first.
fn interleave_planes(
    decoder: &mut Decoder<impl Read + Seek>,
    Layout { width, height, channels, bits, .. }: Layout,
    samples: &mut [u8],
) -> Result<()> {
    let sample_len = bits / 8;
    let (chunk_width, chunk_height) = decoder.chunk_dimensions();
    let mut index = 0;
    for channel in 0..channels {
        for top in (0..height).step_by(chunk_height as usize) {
            for left in (0..width).step_by(chunk_width as usize) {
                let (columns, rows) = decoder.chunk_data_dimensions(index);
                let row_len = columns as usize * sample_len;
                let mut chunk = raster::zeroed(raster::product(&[row_len, rows as usize]))?;
                decoder.read_chunk_bytes(index, &mut chunk)?;
                index += 1;
                for (row, y) in chunk.chunks(row_len).zip(top..height) {
                    let start = ((y * width + left) * channels + channel) * sample_len;
                    let slots = samples[start..].chunks_mut(sample_len).step_by(channels);
                    slots
                        .zip(row.chunks(sample_len))
                        .for_each(|(to, from)| to.copy_from_slice(from));
                }
            }
        }
    }
    Ok(())
}

/// With BT.601's weights over the full range, which are TIFF's default and JPEG's.
fn ycbcr_to_rgb([y, cb, cr]: [u8; 3]) -> [u8; 3] {
    let (y, cb, cr) = (f32::from(y), f32::from(cb) - 128.0, f32::from(cr) - 128.0);
    [y + 1.402 * cr, y - 0.344_136 * cb - 0.714_136 * cr, y + 1.772 * cb].map(|c| c.round() as u8)
}
