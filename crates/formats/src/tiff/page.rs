//! The pages of a TIFF file, and how each stores its samples.

use std::fmt;

use image::metadata::Orientation;
use tiff::tags::{PhotometricInterpretation as Photometric, Predictor, Tag};

use super::compression::Compression;
use super::directory::Directory;
use crate::error::{Result, invalid};
use crate::raster::{self, Kind, SampleType};
use crate::source::Source;

/// The bits of `NewSubfileType` for a smaller copy of another page, and for its transparency.
const REDUCED_OR_MASK: u32 = 0b101;
const IMAGE_DEPTH: Tag = Tag::Unknown(32997);

/// What the pages of a stack must have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Layout {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) channels: usize,
    pub(super) bits: usize,
    pub(super) kind: Kind,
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

/// One directory of the file, of a kind that can be read.
pub(super) struct Page {
    pub(super) directory: Directory,
    pub(super) layout: Layout,
    pub(super) photometric: Photometric,
    pub(super) compression: Compression,
    pub(super) predictor: Predictor,
    /// The width and height of a strip or tile.
    pub(super) chunk_size: (usize, usize),
    pub(super) planar: bool,
    pub(super) has_reversed_bits: bool,
    pub(super) orientation: Orientation,
    has_alpha: bool,
}

/// The file's pages without its thumbnails, pyramid levels and masks. There is at least one.
pub(super) fn list(source: &Source) -> Result<Vec<Page>> {
    let (mut main, mut others) = (Vec::new(), Vec::new());
    for directory in Directory::list(source)? {
        let subfile_type: u32 = directory.number(Tag::NewSubfileType)?.unwrap_or(0);
        if subfile_type & REDUCED_OR_MASK == 0 { &mut main } else { &mut others }.push(directory);
    }
    if main.is_empty() { others } else { main }.into_iter().map(Page::new).collect()
}

fn read_layout(directory: &Directory) -> Result<Layout> {
    let side = |tag| match directory.number::<u32>(tag)? {
        Some(side) => Ok(side as usize),
        None => Err(invalid!("a TIFF page has no {tag:?} field")),
    };
    let of_every_channel = |tag| match &directory.numbers(tag)?[..] {
        [] => Ok(1),
        [first, others @ ..] if others.iter().all(|other| other == first) => Ok(*first),
        _ => Err(invalid!("TIFF whose channels differ in {tag:?} is not supported")),
    };
    let layout = Layout {
        width: side(Tag::ImageWidth)?,
        height: side(Tag::ImageLength)?,
        channels: directory.number::<u16>(Tag::SamplesPerPixel)?.unwrap_or(1).into(),
        bits: of_every_channel(Tag::BitsPerSample)? as usize,
        kind: match of_every_channel(Tag::SampleFormat)? {
            1 | 4 => Kind::Unsigned,
            2 => Kind::Signed,
            3 => Kind::Float,
            _ => return Err(invalid!("complex samples are not supported")),
        },
    };
    let Layout { width, height, channels, bits, kind } = layout;
    raster::check_points(&[width, height])?;
    if directory.number::<u64>(IMAGE_DEPTH)?.is_some_and(|depth| depth > 1) {
        return Err(invalid!(
            "a volume in one TIFF page (ImageDepth) is not supported: save a page a slice"
        ));
    }
    match (bits, channels, kind) {
        (1 | 2 | 4, 1, Kind::Unsigned) | (8 | 16 | 32 | 64, 1.., _) => Ok(layout),
        _ => Err(invalid!("TIFF with {channels} x {bits} bits a pixel is not supported")),
    }
}

impl Page {
    fn new(directory: Directory) -> Result<Self> {
        let layout = read_layout(&directory)?;
        let code = |tag| directory.number::<u16>(tag).map(|code| code.unwrap_or(1));
        let side = |tag| directory.number::<u32>(tag).map(|side| side.map(|side| side as usize));
        let compression = Compression::from_code(code(Tag::Compression)?)?;
        let photometric = match directory.number(Tag::PhotometricInterpretation)? {
            Some(code) => Photometric::from_u16(code)
                .ok_or_else(|| invalid!("TIFF's kind of colour {code} is not supported"))?,
            None if compression == Compression::Fax => Photometric::WhiteIsZero,
            None => Photometric::BlackIsZero,
        };
        let predictor = match (code(Tag::Predictor)?, layout.bits, layout.kind) {
            (1, ..) => Predictor::None,
            (2, 8.., _) => Predictor::Horizontal,
            (3, _, Kind::Float) => Predictor::FloatingPoint,
            (code, ..) => return Err(invalid!("predictor {code} is not supported for {layout}")),
        };
        let strip_height = side(Tag::RowsPerStrip)?.unwrap_or(layout.height);
        let tile_size = side(Tag::TileWidth)?.zip(side(Tag::TileLength)?);
        let page = Self {
            layout,
            photometric,
            compression,
            predictor,
            chunk_size: tile_size.unwrap_or((layout.width, strip_height)),
            planar: code(Tag::PlanarConfiguration)? == 2 && layout.channels > 1,
            // JPEG has an order of bits of its own.
            has_reversed_bits: code(Tag::FillOrder)? == 2 && compression != Compression::Jpeg,
            orientation: Orientation::from_exif(code(Tag::Orientation)? as u8)
                .unwrap_or(Orientation::NoTransforms),
            has_alpha: matches!(directory.numbers(Tag::ExtraSamples)?[..], [1 | 2]),
            directory,
        };
        if page.chunk_size.0 == 0 || page.chunk_size.1 == 0 {
            return Err(invalid!("a TIFF page has strips or tiles of no size"));
        }
        if compression == Compression::Fax && layout.bits != 1 {
            return Err(invalid!("CCITT compression is for 1 bit a pixel, not {}", layout.bits));
        }
        page.check_colour()?;
        raster::check_fits(page.least_stored_len(), page.directory.source.len())?;
        Ok(page)
    }

    fn check_colour(&self) -> Result<()> {
        let Layout { channels, bits, kind, .. } = self.layout;
        match (self.photometric, channels, bits, kind) {
            (Photometric::BlackIsZero | Photometric::WhiteIsZero, ..) => Ok(()),
            (Photometric::RGB | Photometric::RGBPalette | Photometric::TransparencyMask, ..) => {
                Ok(())
            }
            (Photometric::CMYK, 4, 8, Kind::Unsigned) => Ok(()),
            (Photometric::YCbCr, 3, 8, Kind::Unsigned) => {
                let is_whole = self.directory.numbers(Tag::ChromaSubsampling)? == [1, 1];
                if is_whole || self.compression == Compression::Jpeg {
                    return Ok(());
                }
                Err(invalid!("subsampled YCbCr is supported in JPEG only: save it as RGB"))
            }
            (other, ..) => Err(invalid!(
                "{other:?} colour in {channels} x {bits} bits is not supported: save it as RGB"
            )),
        }
    }

    /// Whether the samples of a pixel are the parts of a colour, or a grey and its alpha.
    pub(super) fn is_colour(&self) -> bool {
        match self.photometric {
            Photometric::RGB | Photometric::YCbCr | Photometric::CMYK => true,
            other => {
                self.layout.channels == 2 && (self.has_alpha || other == Photometric::RGBPalette)
            }
        }
    }

    /// Whether the file's bytes are the samples, in whole rows.
    pub(super) fn is_stored_bare(&self) -> bool {
        self.compression == Compression::None
            && self.predictor == Predictor::None
            && self.layout.bits >= 8
            && self.chunk_size.0 == self.layout.width
            && !matches!(self.photometric, Photometric::YCbCr | Photometric::CMYK)
            && !self.has_reversed_bits
            && !self.planar
    }

    /// The fewest bytes that the compression could store this page in.
    pub(super) fn least_stored_len(&self) -> u64 {
        let Layout { width, height, channels, bits, .. } = self.layout;
        let padded_width = width.next_multiple_of(self.chunk_size.0);
        raster::product(&[padded_width, height, channels, bits]) / 8 / self.compression.max_ratio()
    }
}
