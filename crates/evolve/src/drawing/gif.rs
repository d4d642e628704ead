//! A film of the shapes appearing, from the bottom up.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use rayon::prelude::*;

use super::raster::straight;
use super::{Drawing, Look};

const MAX_STEPS: usize = 40;
const USUAL_SIZE: u32 = 640;
/// In hundredths of a second.
const DELAY: u16 = 10;
const LAST_DELAY: u16 = 300;
/// The palette is learnt from about this many pixels.
const PALETTE_SAMPLES: usize = 50_000;

impl Drawing {
    /// Writes a GIF that loops. It has no blur, which 256 colours would turn into bands.
    pub fn write_gif(&self, mut out: impl Write, look: Look) -> io::Result<()> {
        let usual = self.size[0].max(self.size[1]).min(USUAL_SIZE);
        let size = self.size_with(look.size.map_or(usual, |longer| longer.get().into()));
        // The first shapes are large, so they come slowly.
        let mut counts: Vec<usize> = (0..=MAX_STEPS)
            .map(|step| (self.shapes.len() * step * step).div_ceil(MAX_STEPS * MAX_STEPS))
            .collect();
        counts.dedup();
        let frames: Vec<Frame> = counts
            .par_iter()
            .map(|&count| self.frame_of(count, size))
            .collect::<io::Result<_>>()?;

        // Through a buffer, since the encoder would hide the kind of a write error.
        let encode = || {
            let mut encoder = Encoder::new(Vec::new(), size[0] as u16, size[1] as u16, &[])?;
            encoder.set_repeat(Repeat::Infinite)?;
            frames.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))?;
            encoder.into_inner()
        };
        out.write_all(&encode().map_err(io::Error::other)?)
    }

    fn frame_of(&self, count: usize, size: [u32; 2]) -> io::Result<Frame<'static>> {
        let mut svg = self.svg(size, 0.0);
        svg.shapes = &self.shapes[..count];
        // A GIF's pixel is opaque or clear.
        let shown = |pixel| Some(straight(pixel)).filter(|rgba| rgba[3] >= 128).unwrap_or([0; 4]);
        let pixmap = svg.render()?;
        let mut pixels: Vec<[u8; 4]> = pixmap.pixels().iter().map(shown).collect();
        let speed = (pixels.len() / PALETTE_SAMPLES).clamp(1, 30) as i32;
        let mut frame = Frame::from_rgba_speed(
            size[0] as u16,
            size[1] as u16,
            pixels.as_flattened_mut(),
            speed,
        );
        frame.delay = if count == self.shapes.len() { LAST_DELAY } else { DELAY };
        frame.dispose = DisposalMethod::Background;
        frame.make_lzw_pre_encoded();
        Ok(frame)
    }
}
