//! The pages of a TIFF file and their samples.

use std::fmt;
use std::io::{Read, Seek};

use gpuvision_samples::Samples;
use image::metadata::Orientation;
use tiff::decoder::{Decoder, Limits};
use tiff::tags::{CompressionMethod, PhotometricInterpretation as Photometric, Tag};
use tiff::{TiffError, TiffUnsupportedError};

use super::patched::Patched;
use super::{chunks, colour};
use crate::error::{Error, Result, contain_panics, invalid};
use crate::model::Image;
use crate::raster::{self, Kind, SampleType};
use crate::source::{DEFLATE_RATIO, Source};

const IMAGE_DEPTH: Tag = Tag::Unknown(32997);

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
    pub(super) has_reversed_bits: bool,
    tile_width: Option<u32>,
    orientation: Orientation,
    pub(super) palette: Option<Vec<[u8; 4]>>,
}

impl From<TiffError> for Error {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::IoError(error) => error.into(),
            TiffError::LimitsExceeded => invalid!("a TIFF field is larger than the file"),
            TiffError::UnsupportedError(TiffUnsupportedError::UnsupportedCompressionMethod(
                method,
            )) => invalid!(
                "TIFF compressed with {} is not supported: save it with deflate or LZW",
                compression_name(method.to_u16())
            ),
            error => Self::undecodable("TIFF", error),
        }
    }
}

fn compression_name(code: u16) -> String {
    let name = match code {
        2 | 3 => "CCITT group 3",
        6 => "old-style JPEG",
        33003 | 33005 | 34712 => "JPEG 2000",
        34887 => "LERC",
        34925 => "LZMA",
        34933 => "PNG",
        50000 => "Zstandard",
        50001 => "WebP",
        50002 | 52546 => "JPEG XL",
        _ => return format!("method {code}"),
    };
    name.to_owned()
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
        let mut decoder = decoder(source.reader()?, source).map_err(|error| {
            match Patched::first_page(source).and_then(|mut file| file.find(IMAGE_DEPTH)) {
                Ok(Some(_)) => volume_in_one_page(),
                _ => error,
            }
        })?;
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

fn volume_in_one_page() -> Error {
    invalid!("a volume in one TIFF page (ImageDepth) is not supported: save a page a slice")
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
        if first(IMAGE_DEPTH)? > 1 {
            return Err(volume_in_one_page());
        }
        let photometric = Photometric::from_u16(first(Tag::PhotometricInterpretation)?);
        let compression = CompressionMethod::from_u16_exhaustive(first(Tag::Compression)?);
        let mut page = Self {
            layout,
            photometric: photometric.unwrap_or(Photometric::BlackIsZero),
            compression,
            planar: first(Tag::PlanarConfiguration)? == 2,
            orientation: Orientation::from_exif(first(Tag::Orientation)? as u8)
                .unwrap_or(Orientation::NoTransforms),
            directory: decoder.ifd_pointer().map_or(0, |pointer| pointer.0),
            has_alpha: (decoder.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples)?)
                .is_some_and(|extras| matches!(extras[..], [1 | 2])),
            // JPEG has an order of bits of its own.
            has_reversed_bits: decoder.find_tag_unsigned(Tag::FillOrder)? == Some(2_u16)
                && compression != CompressionMethod::ModernJPEG,
            tile_width: decoder.find_tag_unsigned(Tag::TileWidth)?,
            palette: None,
        };
        raster::check_points(&[layout.width, layout.height])?;
        raster::check_fits(page.least_stored_len(), file_len)?;
        let has_indices = layout.channels == 1
            || layout.channels == 2 && page.photometric == Photometric::RGBPalette;
        if has_indices && layout.bits <= 8 && layout.kind == Kind::Unsigned {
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
        let (samples, palette) = match (samples, &self.palette) {
            (Samples::U8(pixels), Some(palette)) if channels == 2 => {
                (colour::from_indices_and_alpha(&pixels, palette)?, None)
            }
            (samples, palette) => (samples, palette.clone()),
        };
        let image = Image {
            samples,
            is_negative: self.photometric == Photometric::WhiteIsZero && bits > 8,
            palette,
            full_scale: if bits < 8 { ((1 << bits) - 1).into() } else { sample_type.full_scale() },
            lossy: self.compression == CompressionMethod::ModernJPEG,
        };
        image.upright(self.orientation)
    }

    /// Fills `samples` in the order `(y, x, channel)`, with whole bytes for each.
    pub(super) fn decode(&self, source: &Source, samples: &mut [u8]) -> Result<()> {
        self.check_supported()?;
        let Layout { width, height, bits, .. } = self.layout;
        if bits < 8 {
            let row_len = (width * bits).div_ceil(8);
            let mut packed = raster::zeroed(raster::product(&[row_len, height]))?;
            contain_panics(|| self.read_stored(source, &mut packed))?;
            (samples.chunks_mut(width).zip(packed.chunks(row_len)))
                .for_each(|(row, packed)| raster::unpack_bits(packed, bits, row));
            return Ok(());
        }
        contain_panics(|| self.read_stored(source, samples))?;
        match self.photometric {
            Photometric::YCbCr => colour::convert(samples, colour::from_ycbcr),
            Photometric::CMYK => colour::convert(samples, colour::from_cmyk),
            _ => {}
        }
        Ok(())
    }

    fn check_supported(&self) -> Result<()> {
        let Layout { channels, bits, kind, .. } = self.layout;
        match (self.photometric, channels, bits, kind) {
            (Photometric::BlackIsZero | Photometric::WhiteIsZero, ..) => {}
            (Photometric::RGB | Photometric::RGBPalette | Photometric::TransparencyMask, ..) => {}
            (Photometric::YCbCr, 3, 8, Kind::Unsigned) => {}
            (Photometric::CMYK, 4, 8, Kind::Unsigned) => {}
            (other, ..) => {
                return Err(invalid!(
                    "{other:?} colour in {channels} x {bits} bits is not supported: save it as RGB"
                ));
            }
        }
        if !matches!((bits, channels), (1 | 2 | 4, 1) | (8 | 16 | 32 | 64, _)) {
            return Err(invalid!("TIFF with {channels} x {bits} bits a pixel is not supported"));
        }
        Ok(())
    }

    fn read_stored(&self, source: &Source, stored: &mut [u8]) -> Result<()> {
        let mut file = Patched::new(source, self.directory)?;
        if self.photometric != Photometric::YCbCr {
            file.set(Tag::PhotometricInterpretation, Photometric::BlackIsZero.to_u16().into())?;
        }
        // The crate reads a tile by rows unless it is asked for alone and at its full width, and
        // its LZW decoder may then stop short of the last rows.
        let lzw_tile_width = self.tile_width.filter(|_| self.compression == CompressionMethod::LZW);
        let widened = lzw_tile_width
            .and_then(|tile_width| (self.layout.width as u32).checked_next_multiple_of(tile_width));
        if let Some(width) = widened {
            file.set(Tag::ImageWidth, width)?;
        }
        let mut decoder = decoder(file, source)?;
        decoder.inner().reverses_bits = self.has_reversed_bits;
        // Reading whole planes, the crate overruns all but the first.
        let planes = if self.planar { self.layout.channels } else { 1 };
        if planes > 1 || widened.is_some() {
            return chunks::read(&mut decoder, self.layout, planes, stored);
        }
        Ok(decoder.read_image_bytes(stored)?)
    }
}
