//! Writes unsigned volumes as deflated pages with a description that makes them a calibrated stack.

use std::io::{self, Cursor, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use rayon::prelude::*;
use tiff::TiffResult;
use tiff::encoder::{Rational, TiffEncoder, TiffKind, TiffKindBig, TiffKindStandard};
use tiff::tags::{CompressionMethod, PhotometricInterpretation, ResolutionUnit, SampleFormat, Tag};

use crate::model::Geometry;
use crate::raster::Voxels;

/// Small enough that one picture keeps all threads busy.
const STRIP_LEN: usize = 1 << 18;

struct Stack<'a> {
    width: usize,
    height: usize,
    bits: u16,
    rows_per_strip: usize,
    /// The compressed strips of each page.
    pages: Vec<Vec<Vec<u8>>>,
    geometry: &'a Geometry,
}

pub(crate) fn write(
    mut out: impl Write,
    voxels: &Voxels,
    geometry: &Geometry,
    description: String,
) -> io::Result<()> {
    let stack = Stack::compress(voxels, geometry)?;
    // The encoder seeks, so the compressed file is put together in memory.
    let file = match u32::try_from(stack.max_file_len(&description)) {
        Ok(_) => stack.encode::<TiffKindStandard>(description),
        Err(_) => stack.encode::<TiffKindBig>(description),
    };
    out.write_all(&file.map_err(io::Error::other)?)
}

impl<'a> Stack<'a> {
    fn compress(voxels: &Voxels, geometry: &'a Geometry) -> io::Result<Self> {
        let (_, height, width) = voxels.dim();
        let row_len = width * voxels.sample_type.bytes;
        let rows_per_strip = (STRIP_LEN / row_len).clamp(1, height);
        let deflate = |strip: &[u8]| {
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(2));
            encoder.write_all(strip)?;
            encoder.finish()
        };
        let pages = (voxels.bytes.whole()?.par_chunks(row_len * height))
            .map(|page| page.par_chunks(row_len * rows_per_strip).map(deflate).collect())
            .collect::<io::Result<_>>()?;
        let bits = 8 * voxels.sample_type.bytes as u16;
        Ok(Self { width, height, bits, rows_per_strip, pages, geometry })
    }

    fn max_file_len(&self, description: &str) -> usize {
        let strips: usize = self.pages.iter().flatten().map(|strip| strip.len() + 16).sum();
        strips + 512 * self.pages.len() + description.len()
    }

    fn encode<K: TiffKind>(self, description: String) -> TiffResult<Vec<u8>> {
        let mut file = Cursor::new(Vec::new());
        let len = self.max_file_len(&description);
        gpuvision_memory::attempt(|| file.get_mut().try_reserve_exact(len))
            .map_err(io::Error::from)?;
        let mut encoder = TiffEncoder::<_, K>::new_generic(&mut file)?;
        let mut description = Some(description);
        for strips in self.pages {
            let mut page = encoder.image_directory()?;
            let (mut offsets, mut lens) = (Vec::new(), Vec::new());
            for strip in strips {
                offsets.push(K::convert_offset(page.write_data(&strip[..])?)?);
                lens.push(K::convert_offset(strip.len() as u64)?);
                if strip.len() % 2 == 1 {
                    // Fields and directories must start at even offsets.
                    page.write_data(0_u8)?;
                }
            }
            page.write_tag(Tag::ImageWidth, self.width as u32)?;
            page.write_tag(Tag::ImageLength, self.height as u32)?;
            page.write_tag(Tag::BitsPerSample, self.bits)?;
            page.write_tag(Tag::SamplesPerPixel, 1_u16)?;
            page.write_tag(Tag::SampleFormat, SampleFormat::Uint.to_u16())?;
            page.write_tag(Tag::Compression, CompressionMethod::Deflate.to_u16())?;
            let grey = PhotometricInterpretation::BlackIsZero;
            page.write_tag(Tag::PhotometricInterpretation, grey.to_u16())?;
            page.write_tag(Tag::RowsPerStrip, self.rows_per_strip as u32)?;
            page.write_tag(Tag::StripOffsets, K::convert_slice(&offsets))?;
            page.write_tag(Tag::StripByteCounts, K::convert_slice(&lens))?;
            page.write_tag(Tag::XResolution, resolution(self.geometry.spacing[0]))?;
            page.write_tag(Tag::YResolution, resolution(self.geometry.spacing[1]))?;
            page.write_tag(Tag::ResolutionUnit, ResolutionUnit::None.to_u16())?;
            if let Some(mut text) = description.take() {
                if text.len() % 2 == 0 {
                    // With its closing NUL, the text then ends at an even offset.
                    text.push('\n');
                }
                page.write_tag(Tag::ImageDescription, text.as_str())?;
            }
            page.finish()?;
        }
        Ok(file.into_inner())
    }
}

/// Pixels a unit, as the last convergent of `spacing` whose terms fit in ImageJ's signed integers.
fn resolution(spacing: f64) -> Rational {
    let max = f64::from(i32::MAX);
    let mut rest = spacing.clamp(2.0 / max, max);
    let (mut before, mut best) = ([0.0, 1.0], [1.0, 0.0]);
    loop {
        let next = [0, 1].map(|term| rest.floor() * best[term] + before[term]);
        if !next.iter().all(|&term| term <= max) {
            return Rational { n: best[1] as u32, d: best[0] as u32 };
        }
        (before, best, rest) = (best, next, rest.fract().recip());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::{Kind, SampleType};
    use crate::tiff::imagej;

    #[test]
    fn the_layout_for_files_over_4_gb_reads_back() {
        let sample_type = SampleType::new(Kind::Unsigned, 1);
        let bytes = crate::raster::Bytes::Whole(vec![1, 2, 3, 4].into());
        let voxels = Voxels { bytes, sample_type, shape: vec![2, 1, 2] };
        let geometry = Geometry::from_spacing([0.26, 0.26, 0.29]);
        let stack = Stack::compress(&voxels, &geometry).unwrap();
        let file = stack.encode::<TiffKindBig>(imagej::describe(&voxels, &geometry)).unwrap();
        assert_eq!(file[2] + file[3], 43);
        let saved = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&saved, file).unwrap();
        let volume = crate::read_volume(saved.path(), Default::default()).unwrap();
        assert_eq!(volume.samples, ndarray::array![[[1_u8, 2]], [[3, 4]]].into());
        assert_eq!(volume.geometry, geometry);
    }
}
